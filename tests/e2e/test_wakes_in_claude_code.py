"""The real Claude Code CLI sets a wake, ends its turn, and is brought back with its notes."""

from contextlib import closing

import psutil

from tests.support.claude import BYPASS, MANUAL, Claude, output_of
from tests.support.mock_models import shell, text, tool
from tests.support.rosters import live
from tests.support.waiting import eventually

NOTES = "See whether CI passed; $(touch injected) stays text"
MENTION = ", as does @private.txt"


def waiting_run(hub, wake, turns=1):
    hub.event("run.ended", turns)
    run = hub.person.get(f"/v1/runs/{wake['task']}").json()
    assert (run["status"], run["waiting_until"]) == ("waiting", wake["at"])
    assert hub.person.get("/v1/inbox").json()["notices"] == []
    return run


def check_woken(hub, claude, run, nth=1):
    notice = hub.posted(nth)
    assert (notice["kind"], notice["body"], notice["run"]) == ("done", "CI is green.", run["id"])
    last_turn = str(claude.model.turns[-1].body)
    assert NOTES in last_turn
    assert "Not for the model" not in last_turn
    assert "I will look again later." in last_turn  # It is the same conversation.
    assert not (claude.project / "injected").exists()
    eventually(lambda: hub.person.get("/v1/wakes").json() == [])
    assert hub.person.get(f"/v1/tasks/{run['id']}").json()["attempts"] == 1


def test_an_open_terminal_is_woken_where_it_is_even_after_a_clear(home, hub):
    steps = [
        text("Ready."),
        tool("mcp__sayso__set_wake", {"at": "in 20m", "notes": NOTES + MENTION}),
        text("I will look again later."),
        text("CI is green."),
    ]
    with closing(Claude(home, *steps)) as claude:
        claude.connect()
        (claude.project / "private.txt").write_text("Not for the model")
        terminal = claude.terminal(*MANUAL)
        terminal.shows("Ready.")
        hub.person.post(f"/v1/notices/{hub.posted()['id']}/open")
        (first,) = live(hub)
        terminal.press("/clear")
        terminal.shows("/clear")
        terminal.press("Enter")
        eventually(lambda: live(hub).keys() - {first}, "the next conversation")
        terminal.press("once more")
        terminal.shows("once more")
        terminal.press("Enter")
        terminal.shows("I will look again later.")
        (wake,) = hub.person.get("/v1/wakes").json()
        assert wake["task"] != first
        run = waiting_run(hub, wake, turns=2)
        hub.person.post(f"/v1/wakes/{wake['id']}/run")
        terminal.shows("CI is green.")
        check_woken(hub, claude, run, nth=2)


def test_a_closed_conversation_is_resumed(home, hub, monkeypatch):
    steps = [
        shell(f"sayso wake set 'in 20m' '{NOTES}{MENTION}'"),
        text("I will look again later."),
        text("CI is green."),
    ]
    with closing(Claude(home, *steps)) as claude:
        claude.connect()
        (claude.project / "private.txt").write_text("Not for the model")
        output_of(claude.headless(*BYPASS))
        (wake,) = hub.person.get("/v1/wakes").json()
        run = waiting_run(hub, wake)
        claude.lend_environment(monkeypatch)
        others = set(psutil.Process().children())
        hub.person.post(f"/v1/wakes/{wake['id']}/run")
        check_woken(hub, claude, run)
        eventually(lambda: set(psutil.Process().children()) <= others, "the resumed agent's end")
