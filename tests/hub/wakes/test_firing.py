"""Yielding to a wake, and when and for whom it fires."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from sayso.core.callers import LOCAL_PERSON
from sayso.core.errors import Unavailable
from sayso.hub.access.admission import Admission
from sayso.hub.runs import resume
from sayso.hub.wakes import claims, delivery
from sayso.hub.wakes.lifecycle import MAX_CLAIMS
from sayso.store import wakes
from tests.support.homes import payload
from tests.support.hubs import Conversation
from tests.support.waiting import PATIENCE, eventually
from tests.support.wakes import (
    WakingBot,
    audited,
    becomes,
    notices,
    offered,
    ok,
    pass_time,
    refusal,
    stored,
)


def run_of(hub, run):
    return ok(hub.person.get(f"/v1/runs/{run}"))


def report(hub, agent, name, **changes):
    """As the hook of an agent that lives as long as this test."""
    sent = payload(name, agent, session_id="run", **changes)
    hub.bot.post(f"/v1/hooks/{agent}", json=sent, headers={"sayso-pid": str(os.getpid())})
    hub.settle()


def begin_turn(hub, agent, name):
    report(hub, agent, name)
    return WakingBot(hub, run_of(hub, "run")["bot"])


def offered_at(hub, task):
    with hub.database.read() as db:
        return wakes.open_on(db, LOCAL_PERSON, task).offered_at


def test_the_token_of_a_run_that_has_yielded_is_not_let_in_from_memory(hub, bot, monkeypatch):
    def unreadable(*_):
        raise Unavailable("the database is away")

    inside = bot.launch()
    inside.set()
    ok(inside.yield_run())
    monkeypatch.setattr(Admission, "_read", unreadable)
    assert inside.put().status_code == 503


def test_a_run_yields_only_to_a_stored_wake_and_then_waits_with_no_notice(hub, bot):
    inside = bot.launch()
    assert refusal(inside.yield_run()) == (
        409,
        "task 'deploy' has no wake to yield to; set one first",
    )
    inside.set()
    inside.clear()
    inside.set("another")
    assert inside.yield_run().status_code == inside.yield_run("another").status_code == 409

    wake = inside.set()
    request = ok(inside.client.post("/v1/requests", json={"title": "Go?"}))
    run = ok(inside.yield_run())
    assert (run["status"], run["waiting_until"]) == ("waiting", wake["at"])
    assert (inside.put().status_code, hub.get(request)["status"]) == (401, "withdrawn")
    assert (inside.exit()["status"], notices(hub)) == ("waiting", [])
    pass_time(hub, minutes=20)
    ok(bot.ack(bot.claim(task="deploy")))
    assert run_of(hub, inside.run)["status"] == "completed"


def test_a_run_that_ends_well_yields_if_its_wake_still_stands_at_that_commit(hub, bot):
    kept, cancelled, failed = (bot.launch(task) for task in "abc")
    kept.set("a")
    ok(hub.person.post(f"/v1/wakes/{cancelled.set('b')['id']}/cancel"))
    failed.set("c")
    ended = [kept.exit(), cancelled.exit(), failed.exit(1)]
    assert [run["status"] for run in ended] == ["waiting", "completed", "failed"]
    told = [(hub.posted(nth)["run"], hub.posted(nth)["kind"]) for nth in (1, 2)]
    assert told == [(cancelled.run, "done"), (failed.run, "failed")]
    assert bot.context("c")["scheduled"]


def test_a_due_wake_waits_for_its_tasks_run_and_then_reaches_the_waiting_client(hub, bot):
    inside, wake = bot.launch(), bot.set_due()
    bot.launch("another")
    offered(hub)
    pass_time(hub, minutes=5)
    offered(hub)
    assert (bot.claim(), stored(hub, wake)["status"]) == (None, "scheduled")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bot.claim, wait=PATIENCE - 1)
        inside.exit()
        assert waiting.result()["id"] == wake["id"]


def test_a_run_can_wait_for_its_own_wake(bot):
    inside = bot.launch()
    wake = inside.set(at="in 0.05s")
    assert inside.claim(wait=PATIENCE - 1)["id"] == wake["id"]


def test_a_runs_token_speaks_for_its_own_bot_whatever_name_is_sent(hub, bot):
    WakingBot(hub, "other").set("theirs")
    inside = WakingBot(hub, "other", bot.launch().client)
    assert (inside.set()["bot"], inside.put("theirs").status_code) == ("nightly", 403)


def test_a_claim_is_a_lease_and_a_wake_is_consumed_once(hub, bot):
    wake = bot.set_due()
    assert bot.ack(wake).status_code == 409
    first = bot.claim(lease="10s")
    assert bot.claim() is None
    assert refusal(hub.person.post(f"/v1/wakes/{wake['id']}/run"))[0] == 409
    pass_time(hub, seconds=11)
    second = bot.claim()
    assert refusal(bot.ack(first)) == (409, "the lease ran out, and that wake was claimed again")
    assert ok(bot.ack(second)) == ok(bot.ack(second))
    pass_time(hub, days=1)
    assert (bot.claim(), bot.context()["attempts"]) == (None, 1)
    assert audited(hub.database, wake["id"])[2:] == ["claimed", "claimed", "consumed"]


def test_a_wake_that_nobody_waits_for_becomes_one_notice_and_can_still_be_claimed(hub, bot):
    wake = bot.set_due(notes="Look at <b>CI</b>")
    offered(hub)
    pass_time(hub, seconds=31)
    notice = hub.posted()
    assert (notice["kind"], notice["bot"]) == ("needs-attention", "nightly")
    assert "No client was waiting" in notice["body"]
    assert notice["body"].endswith("Look at <b>CI</b>")
    pass_time(hub, days=1)
    offered(hub)
    assert (len(notices(hub)), bot.consume()["id"]) == (1, wake["id"])


def test_a_wake_that_kills_each_claimer_becomes_a_notice_until_the_person_runs_it(hub, bot):
    wake = bot.set_due()
    for _ in range(MAX_CLAIMS):
        assert bot.claim()
        pass_time(hub, seconds=61)
    assert "claimed 5 times" in hub.posted()["body"]
    assert bot.claim() is None
    ok(hub.person.post(f"/v1/wakes/{wake['id']}/run"))
    assert bot.consume()["id"] == wake["id"]


@pytest.mark.sqlite_only
def test_a_suspend_or_a_change_of_the_clock_is_noticed_with_no_signal(hub, bot, monkeypatch):
    for module in (claims, delivery):
        monkeypatch.setattr(module, "MAX_SLEEP_SECONDS", 0.02)
    wake, unheard = bot.set(at="in 8h"), WakingBot(hub, "other").set("b", at="in 8h")
    hub.clock.skip(hours=-24)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bot.claim, wait=PATIENCE - 1, lease="1h")
        hub.holds_calls(1)
        hub.clock.skip(hours=33)
        assert waiting.result()["id"] == wake["id"]
    eventually(lambda: offered_at(hub, "b"))
    hub.clock.skip(minutes=-30)  # Its patience begins afresh, instead of lasting half an hour.
    eventually(lambda: offered_at(hub, "b") <= hub.clock())
    hub.clock.skip(seconds=31)
    becomes(hub, unheard, "undelivered")


@pytest.fixture
def talking(hub):
    """A conversation in mid-turn, and its bot."""
    conversation = Conversation(hub)
    conversation.send("UserPromptSubmit")
    current = ok(hub.bot.get("/v1/current-task", params={"run": conversation.run}))
    assert current["task"] == conversation.run
    return conversation, WakingBot(hub, current["bot"])


@pytest.mark.parametrize("task", ["conversation", "named by the model"])
def test_a_conversations_wake_waits_for_the_turn_and_goes_back_to_it(
    hub, talking, task, monkeypatch
):
    (conversation, bot), resumed = talking, []

    async def resume(person, run, text):
        resumed.append((run, text))
        return True

    monkeypatch.setattr(hub.core.resumer, "resume", resume)
    wake = bot.set_due(task, run=conversation.run, max_attempts=3)
    offered(hub)
    assert (offered_at(hub, task), bot.claim()) == (None, None)
    conversation.send("SessionEnd")
    offered(hub)
    pass_time(hub, seconds=2)
    becomes(hub, wake, "consumed")
    ((run, text),) = resumed
    assert (run, text.endswith("Check CI")) == (conversation.run, True)
    assert "attempt 1 of 3" in text
    assert (task in text) == (task != run)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("agent", "name", "changes"),
    [
        ("claude-code", "Stop-background-task", {}),
        ("claude-code", "PostToolUseFailure", {"is_interrupt": True}),
        ("codex", "Interrupt", {}),
    ],
)
def test_a_turn_that_breaks_off_or_leaves_background_work_holds_no_wake_up(
    hub, agent, name, changes
):
    bot = begin_turn(hub, agent, "UserPromptSubmit")
    wake = bot.set_due("run")
    assert bot.claim() is None
    report(hub, agent, name, **changes)
    assert (bot.claim()["id"], notices(hub)) == (wake["id"], [])


@pytest.mark.sqlite_only
def test_a_stopped_conversation_keeps_its_wake_until_the_stop_is_lifted(hub):
    bot = begin_turn(hub, "codex", "UserPromptSubmit")
    ok(hub.person.put("/v1/stops", json={"run": "run"}))
    wake = bot.set_due("run")
    report(hub, "codex", "Stop")
    assert bot.claim() is None
    ok(hub.person.delete("/v1/stops", params={"run": "run"}))
    assert bot.claim()["id"] == wake["id"]


@pytest.mark.sqlite_only
def test_an_open_gemini_terminal_is_not_resumed_behind_its_back(hub, monkeypatch):
    started = []
    monkeypatch.setattr(resume, "HANDOVER", timedelta())
    monkeypatch.setattr(resume.shutil, "which", started.append)
    wake = begin_turn(hub, "gemini-cli", "BeforeAgent").set("run")
    report(hub, "gemini-cli", "AfterAgent")
    pass_time(hub, minutes=20)
    offered(hub)
    pass_time(hub, seconds=2)
    body = hub.posted()["body"]
    assert ("out of reach" in body, body.endswith("Check CI")) == (True, True)
    assert (stored(hub, wake)["status"], started) == ("undelivered", [])


@pytest.mark.sqlite_only
def test_a_conversation_that_cannot_be_resumed_gives_a_notice(hub, talking, monkeypatch):
    conversation, bot = talking
    wake = bot.set(conversation.run)
    conversation.send("SessionEnd")
    assert run_of(hub, conversation.run)["status"] == "waiting"
    monkeypatch.setenv("PATH", str(hub.home.folder))
    pass_time(hub, minutes=20)
    offered(hub)
    pass_time(hub, seconds=2)
    assert "could not be resumed" in hub.posted()["body"]
    assert stored(hub, wake)["status"] == "undelivered"
    assert run_of(hub, conversation.run)["status"] == "completed"
