"""How a coding agent's turn is judged at its end, through its hooks and on the embedded model."""

import itertools
import sys
import threading

import pytest

from sayso.decider.language import LanguageModel
from tests.support.homes import reply_of
from tests.support.hubs import Conversation
from tests.support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.sqlite_only

BLOCKED = "I could not deploy: permission denied. I need you to give me access before I can go on."
FINISHED = "Renamed the helper and updated its callers."
EDIT = {"tool_name": "Edit", "tool_input": {"file_path": "cart.py"}, "tool_response": {}}
TICK = "Check the deploy."
TIMERS = [{"id": "1", "schedule": "*/5 * * * *", "recurring": True, "prompt": TICK}]

ids = (f"id-{number}" for number in itertools.count())


@pytest.fixture
def claude(hub, home):
    home.switch("taskOutcome", True)
    home.switch("notifyUrgency", True)
    return Conversation(hub)


def notices(hub):
    hub.settle()
    return hub.person.get("/v1/inbox").json()["notices"]


def stop(claude, reply, **fields):
    claude.send("Stop", last_assistant_message=reply, prompt_id=next(ids), **fields)


def fail(claude, command, error):
    claude.send("PostToolUseFailure", command, next(ids), error=error)


def end_batch(claude):
    call = {"tool_name": "Read", "tool_input": {"file_path": "a"}, "tool_use_id": next(ids)}
    claude.send("PostToolBatch", tool_calls=[call])


def test_an_offer_is_a_done_that_shows_its_question_and_is_never_silent(hub, claude):
    claude.send("UserPromptSubmit", prompt="Rename the helper")
    claude.send("PostToolUse", **EDIT)
    stop(claude, f"{FINISHED}\n\nWant me to commit this?")
    (notice,) = notices(hub)
    assert (notice["kind"], notice["loudness"], notice["read_at"]) == ("done", "normal", None)
    assert notice["question"] == "Want me to commit this?"
    assert notice["body"].startswith(FINISHED)


def test_the_first_turn_waits_for_the_download(hub, claude, monkeypatch):
    is_here, found = threading.Event(), LanguageModel._files
    monkeypatch.setattr(LanguageModel, "_files", lambda m: found(m) if is_here.is_set() else None)
    monkeypatch.setattr(LanguageModel, "fetch", lambda *_: is_here.wait(PATIENCE))
    reply_of(claude.start("Stop", last_assistant_message=BLOCKED))
    eventually(lambda: hub.person.get("/v1/model").json()["download_percent"] == 0, "a download")
    is_here.set()
    assert hub.posted()["kind"] == "needs-attention"


def test_a_claim_that_the_last_test_run_contradicts_shows_that_run(hub, claude):
    claude.send("UserPromptSubmit", prompt="Fix the cart")
    fail(claude, "pytest -q", "Exit code 1\n2 failed, 40 passed")
    claude.send("PostToolUse", **EDIT)
    stop(claude, "Fixed the rounding. All tests pass.")
    (notice,) = notices(hub)
    assert (notice["kind"], notice["outcome"]["claim"]) == ("needs-attention", "All tests pass.")
    assert [(step["input"], step["exit_code"]) for step in notice["steps"]] == [("pytest -q", 1)]


@pytest.mark.parametrize(("saw_prompt", "kind"), [(True, "needs-attention"), (False, "done")])
def test_a_claim_with_no_test_run_counts_if_the_whole_turn_was_seen(hub, claude, saw_prompt, kind):
    if saw_prompt:
        claude.send("UserPromptSubmit", prompt="Fix the cart")
    claude.send("PostToolUse", **EDIT)
    stop(claude, "Fixed the rounding. All tests pass.")
    assert [notice["kind"] for notice in notices(hub)] == [kind]


@pytest.mark.parametrize(("command", "count"), [("npm run dev", 1), ("npm run build", 0)])
def test_only_work_that_will_wake_the_agent_hides_the_end(hub, claude, command, count):
    claude.send("UserPromptSubmit")
    task = {"id": "b1", "type": "shell", "status": "running", "command": command}
    stop(claude, FINISHED, background_tasks=[task])
    assert len(notices(hub)) == count


def test_ticks_with_nothing_new_make_one_notice_and_news_makes_another(hub, claude):
    claude.send("UserPromptSubmit", prompt=f"/loop 5m {TICK}")
    stop(claude, "No change, the deploy is still in progress.", session_crons=TIMERS)
    first = notices(hub)
    for reply in ["Nothing new at 10:05.", "Still no change."] * 3:
        claude.send("UserPromptSubmit", prompt=TICK)
        claude.send("PostToolUse", "deployctl status", next(ids), tool_response="2 of 5 pods")
        stop(claude, reply, session_crons=TIMERS)
        assert notices(hub) == first
    claude.send("UserPromptSubmit", prompt=TICK)
    claude.send("PostToolUse", "deployctl status", next(ids), tool_response="5 of 5 pods")
    stop(claude, "Version 2.4 is live. No new errors.", session_crons=TIMERS)
    news = notices(hub)[-1]
    assert ("2.4" in news["body"], news["task"]) == (True, f"/loop 5m {TICK}")


def test_the_same_reply_to_the_person_is_told_again(hub, claude):
    seen = set()
    for _ in range(2):
        claude.send("UserPromptSubmit", prompt=TICK)
        stop(claude, "Nothing new.")
        seen |= {notice["id"] for notice in notices(hub)}
    assert len(seen) == 2


@pytest.mark.parametrize(
    ("prompt", "count"),
    [
        ({"prompt": "<task-notification>failed</task-notification>"}, 1),
        ({"prompt": TICK, "source": "loop_wakeup"}, 1),
        ({"prompt": "Try again", "source": "user"}, 0),
    ],
)
def test_a_loop_spans_the_turns_that_the_agent_woke_itself_for(hub, prompt, count):
    claude, stuck = Conversation(hub), set()
    for _ in range(6):
        claude.send("UserPromptSubmit", **prompt)
        fail(claude, "make deploy", "Exit code 2\nNo such bucket")
        stuck |= {notice["id"] for notice in notices(hub) if notice["kind"] == "stuck"}
        stop(claude, "I'll try again shortly.")
    assert len(stuck) == count


@pytest.mark.parametrize(("is_one_batch", "count"), [(True, 0), (False, 1)])
def test_calls_that_were_sent_together_are_one_try(hub, is_one_batch, count):
    claude = Conversation(hub)
    end_batch(claude)
    for command in ("gh pr list", "gh pr list --all", "gh pr list --all --web", "gh pr view"):
        fail(claude, command, "Exit code 4\nLog in first")
        if not is_one_batch:
            end_batch(claude)
    assert len(notices(hub)) == count


def test_a_cycle_longer_than_the_window_is_stuck(hub):
    for lap in range(3):
        for name in "abcdefghijklmn":
            step = {"tool": "Read", "input": f"{name}.py", "result": f"the text of {name}"}
            is_stuck = hub.bot.post("/v1/steps", json=step).json()["stuck"]
        assert is_stuck == (lap == 2)


def test_without_onnxruntime_the_other_checks_go_on_and_the_status_says_why(hub, home, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    home.switch("taskOutcome", True)
    assert "needs onnxruntime" in hub.person.get("/v1/model").json()["trouble"]
    assert hub.notify(BLOCKED)["kind"] == "done"
    push = {"tool": "Bash", "input": {"command": "git push --force origin main"}}
    assert hub.bot.post("/v1/calls", json=push).json()["request"]
    step = {"tool": "Bash", "input": "make", "result": "Error: no rule"}
    assert [hub.bot.post("/v1/steps", json=step).json()["stuck"] for _ in range(4)][-1]
