"""`sayso wake`."""

import json

BOT = ("--bot", "nightly")
TASK = ("--task", "deploy", *BOT)


def test_a_wake_is_set_listed_run_and_waited_for(sayso, person):
    assert "No wake is set" in person("wake", "list").stdout
    notes = "Check [bold]CI\x1b[2J"
    wake = json.loads(sayso("wake", "set", "in 20m", notes, *TASK, "--json").stdout)
    listed = person("wake", "list").stdout
    assert listed.startswith(f"{wake['id']}  nightly  deploy  waiting until ")
    assert sayso("wake", "wait", "--timeout", "0", *BOT).returncode == 3
    assert "due" in person("wake", "run", wake["id"]).stdout
    woken = sayso("wake", "wait", *BOT).stdout
    sayso("wake", "set", "15:30", "Roll back", *TASK)
    shown = sayso("wake", "show", *TASK).stdout
    assert "1. consumed\nCheck" in shown
    assert "2. waiting until" in shown
    for printed in (listed, woken, shown):
        assert ("Check [bold]CI" in printed, "\x1b" in printed) == (True, False)


def test_each_way_to_end_a_wake(sayso, person):
    def set_wake():
        return sayso("wake", "set", "in 1h", "Check CI", *TASK).stdout.split()[0]

    assert "cancelled" in person("wake", "cancel", set_wake()).stdout
    set_wake()
    assert sayso("wake", "yield", *TASK).returncode == 0
    assert "cleared" in sayso("wake", "clear", *TASK).stdout
    assert sayso("wake", "clear", *TASK).stdout == "It had no wake.\n"
    set_wake()
    assert person("wake", "give", "deploy", "heir").stdout == "deploy now belongs to heir.\n"
    assert sayso("wake", "finish", "--task", "deploy", "--bot", "heir").returncode == 0
    ended = json.loads(person("wake", "list", "--all", "--json").stdout)
    assert [wake["status"] for wake in ended] == ["cancelled", "cleared", "cancelled"]


def test_a_refusal_names_its_cause(sayso, person):
    for done, cause in [
        (sayso("wake", "set", "yesterday", "Check", *TASK), "write a time like"),
        (sayso("wake", "set", "in 1h", "", *TASK), "notes: must say"),
        (sayso("wake", "set", "in 1h", "Check", "--task", "sayso:x"), "reserved"),
        (sayso("wake", "set", "in 1h", "Check"), "task: name one"),
        (sayso("wake", "wait", "--timeout", "soon"), "--timeout: 'soon' is not a duration"),
        (person("wake", "run", "nothing"), "there is no such wake"),
    ]:
        assert (done.returncode, cause in done.stderr) == (2, True), done
    refused = sayso("wake", "yield", *TASK)
    assert (refused.returncode, "no wake to yield to" in refused.stderr) == (5, True)
