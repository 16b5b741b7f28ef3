"""The list of live runs."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from sayso.core.bots.steps import MAX_STEPS
from sayso.store.schema.journal import audit, events
from sayso.store.schema.roster import presences
from tests.support.rosters import Talk, detail, live, states
from tests.support.waiting import eventually

SUBAGENT = {"agent_id": "sub-1", "agent_type": "Explore"}


@pytest.fixture
def claude(hub):
    return Talk(hub)


def test_a_conversation_is_listed_from_its_start_to_its_end(hub, claude):
    claude.send("SessionStart")
    assert states(hub) == {"conversation": "finished"}
    claude.prompt("Fix the test")
    run = live(hub)["conversation"]
    assert (run["bot"], run["project"]) == ("Claude Code · shop-api", "/home/user/shop-api")
    assert (run["state"], run["task"], run["origin"]["machine"]) == (
        "working",
        "Fix the test",
        None,
    )

    request = hub.ask(run="conversation")
    run = live(hub)["conversation"]
    assert (run["state"], run["item"]) == ("waiting-for-you", request["id"])
    hub.answer(request)
    assert states(hub) == {"conversation": "working"}
    claude.end_turn()
    assert states(hub) == {"conversation": "finished"}
    claude.send("SessionEnd")
    assert states(hub) == {}


def test_steps_are_few_masked_and_without_output_and_make_no_event(hub, claude):
    def journal():
        with hub.database.read() as db:
            return [db.scalar(sa.select(sa.func.count()).select_from(t)) for t in (events, audit)]

    claude.prompt("Deploy with token=hunter2hunter2")
    before = journal()
    for number in range(MAX_STEPS):
        claude.step(f"echo {number} " + "x" * 5_000)
    claude.step("login --password hunter2hunter2", error="the tool's own output")
    claude.propose("pytest")
    assert journal() == before

    steps = detail(hub)["steps"]
    assert len(steps) == MAX_STEPS
    assert [step["status"] for step in steps[-3:]] == ["ok", "failed", "running"]
    assert steps[-2]["gist"] == "login --password [masked]"
    with hub.database.read() as db:
        stored = str(db.execute(sa.select(presences)).all())
    assert "hunter2" not in stored
    assert "own output" not in stored
    assert len(stored) < 5_000


def test_whoever_watches_a_run_is_woken_by_its_next_step(hub, claude):
    seen = detail(hub, claude.prompt().run)["digest"]
    with ThreadPoolExecutor() as pool:
        watching = pool.submit(detail, hub, seen=seen, wait=25)
        claude.propose("ls")
        assert [step["gist"] for step in watching.result(20)["steps"]] == ["ls"]


def test_subagents_stand_under_their_parent_with_their_own_steps(hub, claude):
    claude.prompt().send("SubagentStart", **SUBAGENT)
    claude.step("rg checkout", **SUBAGENT)
    (run,) = live(hub).values()
    assert [(each["name"], each["state"]) for each in run["subagents"]] == [("Explore", "working")]
    assert [step["subagent"] for step in detail(hub)["steps"]] == ["sub-1"]
    claude.send("SubagentStop", **SUBAGENT)
    assert live(hub)["conversation"]["subagents"] == []
    assert states(hub) == {"conversation": "working"}


def test_a_run_is_stuck_until_it_does_something_else(hub, claude):
    claude.prompt().circle()
    assert live(hub)["conversation"]["item"] == hub.posted()["id"]
    claude.circle()
    assert states(hub) == {"conversation": "stuck"}
    for name in "abcd":
        claude.step(f"cat {name}.txt")
    hub.event("roster.changed", 2)
    assert states(hub) == {"conversation": "working"}


def test_an_interrupt_is_not_stuck(hub, claude):
    claude.prompt().circle().propose("npm test")
    assert states(hub) == {"conversation": "stuck"}
    claude.send("PostToolUseFailure", is_interrupt=True)
    assert states(hub) == {"conversation": "finished"}


def test_a_failed_turn_needs_attention_until_the_person_has_seen_it(hub, claude):
    claude.prompt().send("StopFailure")
    assert states(hub) == {"conversation": "needs-attention"}
    hub.person.post(f"/v1/notices/{hub.posted()['id']}/open")
    assert states(hub) == {"conversation": "finished"}


def test_a_run_whose_process_was_killed_leaves_with_nobody_looking(hub, home):
    process = home.start("cat")
    Talk(hub, pid=process.pid).prompt()
    assert states(hub) == {"conversation": "working"}
    process.kill()  # Nobody has collected it, so it is still there as a zombie.
    hub.event("roster.changed", 2)
    assert states(hub) == {}


@pytest.mark.sqlite_only
def test_a_python_bot_that_exits_without_a_word_leaves(hub, home):
    bots = (
        "import sayso; sayso.Client(bot='a').messages.begin('Train');"
        "sayso.Client(bot='b').messages.step('ls', {}, ''); sayso.Client(bot='c').messages.next();"
        "print(flush=True); input()"
    )
    process = home.start(sys.executable, "-c", bots)
    assert process.stdout.readline() == "\n"
    assert states(hub) == {"a": "working", "b": "working", "c": "finished"}
    process.kill()
    eventually(lambda: not states(hub))
    hub.bot.post("/v1/messages/begin", json={"bot": "a", "task": "Train again"})
    assert states(hub) == {"a": "working"}


def test_a_silent_run_stays_only_if_its_process_is_seen(hub, home):
    Talk(hub, "here", pid=home.start("cat").pid).prompt()
    far = Talk(hub, "far", remote=1, machine="build-box", pid=2**30).prompt()
    assert live(hub)["far"]["origin"]["machine"] == "build-box"
    hub.notify("Going nowhere.", "stuck", run="other")
    hub.clock.skip(hours=2)
    assert states(hub) == {"here": "working"}
    far.step("ls")
    assert states(hub) == {"here": "working", "far": "working"}


def test_a_launched_run_is_listed_until_its_process_ends(hub):
    run = hub.bot.post("/v1/runs", json={"bot": "nightly", "task": "Train"}).json()["id"]
    assert (live(hub)[run]["task"], states(hub)) == ("Train", {run: "working"})
    hub.notify("Half way.", run=run)
    assert states(hub) == {run: "working"}
    hub.bot.post(f"/v1/runs/{run}/exit", json={"code": 0})
    assert states(hub) == {}


def test_a_bot_with_no_hooks_finishes_by_a_notice_and_leaves_soon_after(hub):
    hub.bot.post("/v1/messages/begin", json={"bot": "nightly", "task": "Train"})
    hub.notify("Going nowhere.", "stuck", run="other")
    assert states(hub) == {"other": "stuck", "nightly": "working"}
    hub.notify()
    hub.notify(run="other")
    assert states(hub) == {"nightly": "finished", "other": "finished"}
    hub.clock.skip(minutes=11)
    assert states(hub) == {}


def test_a_run_that_yielded_waits_until_its_wake(hub):
    bot_of = {"bot": "nightly", "run": "night-1"}
    hub.bot.post("/v1/messages/begin", json=bot_of | {"task": "Train"})
    wake = hub.bot.put("/v1/tasks/train/wake", json=bot_of | {"at": "in 2h", "notes": "Look."})
    assert hub.bot.post("/v1/tasks/train/yield", json=bot_of).is_success
    hub.clock.skip(minutes=90)
    run = live(hub)["night-1"]
    assert (run["state"], run["until"]) == ("waiting-until", wake.json()["at"])


def test_one_person_neither_sees_nor_reaches_the_runs_of_another(hub, home):
    ann, bob = (hub.client(home.token("approver", name)) for name in ("ann", "bob"))
    hub.client(home.token("agent", "ann")).post("/v1/messages/begin", json={"task": "Mine"})
    assert [run["id"] for run in ann.get("/v1/roster").json()] == ["ann"]
    assert bob.get("/v1/roster").json() == []
    for refused in (
        bob.get("/v1/roster/detail", params={"run": "ann"}),
        bob.put("/v1/stops", json={"run": "ann"}),
        bob.post("/v1/messages", json={"to": "ann", "text": "Hello"}),
        hub.bot.post("/v1/messages", json={"to": "ann", "text": "Hello"}),
    ):
        assert refused.status_code == 404
