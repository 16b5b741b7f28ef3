"""An agent that needs the person stays in the queue until it moves on, or they dismiss it."""

import pytest

from tests.support.homes import payload, reply_of
from tests.support.hubs import Conversation
from tests.support.rosters import Talk, detail, live, tell

PUSH = "git push --force origin main"
BYPASS = {"permission_mode": "bypassPermissions"}


def expire(hub, request):
    hub.clock.skip(minutes=11)
    assert hub.get(request)["status"] == "expired"


def waiting(hub):
    hub.settle()
    return hub.person.get("/v1/inbox").json()["notices"]


def verdict(hook):
    return reply_of(hook)["hookSpecificOutput"]["permissionDecision"]


@pytest.fixture
def claude(hub):
    claude = Conversation(hub)
    claude.send("UserPromptSubmit")
    return claude


@pytest.fixture
def at_prompt(hub, claude):
    hook = claude.start("PermissionRequest", "make docs")
    expire(hub, hub.opened())
    assert reply_of(hook) is None
    return claude


@pytest.mark.parametrize("then", ["PostToolUse", "PreToolUse", "UserPromptSubmit", "Stop"])
def test_a_prompt_stands_after_its_request_expires_until_the_agent_moves_on(hub, at_prompt, then):
    run = live(hub)["conversation"]
    assert (run["state"], run["is_at_prompt"]) == ("waiting-for-you", True)
    assert run["doing"] == "make docs"
    at_prompt.send(then, "make docs" if "Tool" in then else None)
    assert live(hub)["conversation"]["state"] in ("working", "finished")


def test_a_prompt_outlasts_the_end_of_another_call_but_not_a_dismissal(hub, at_prompt):
    at_prompt.send("PostToolUse", "ls", "call-2")
    assert live(hub)["conversation"]["is_at_prompt"]
    dismissed = hub.person.delete("/v1/roster/prompt", params={"run": "conversation"})
    assert dismissed.json()["state"] == "working"


def test_a_prompt_that_is_left_to_the_terminal_stands_and_an_answered_one_does_not(hub, home):
    for nth, stands in enumerate((False, True), 1):
        hook = home.hook(payload("PermissionRequest", "codex", session_id="run"), "codex")
        request = hub.opened(nth)
        if stands:
            hub.person.post(f"/v1/requests/{request['id']}/withdraw")
        else:
            hub.answer(request)
        reply_of(hook)
        assert live(hub)["run"]["is_at_prompt"] == stands


@pytest.mark.parametrize("closing", ["dismiss", "prompt", "reply"])
def test_a_notice_that_was_read_waits_until_it_is_closed(hub, closing):
    talk = Talk(hub).prompt()
    talk.send("StopFailure", last_assistant_message="Credit balance is too low")
    (notice,) = waiting(hub)
    assert live(hub)["conversation"]["is_unread"]

    assert hub.person.post(f"/v1/notices/{notice['id']}/read").json()["read_at"]
    run = live(hub)["conversation"]
    assert (run["state"], run["is_unread"]) == ("needs-attention", False)
    assert run["doing"] == "Credit balance is too low"
    assert len(waiting(hub)) == 1

    if closing == "dismiss":
        hub.person.post(f"/v1/notices/{notice['id']}/open")
    elif closing == "prompt":
        talk.prompt("Try again")
    else:
        talk.propose("ls")
        tell(hub, "Try again")
        talk.step("ls")
    assert waiting(hub) == []


def test_an_expired_call_can_be_retried_once_and_only_as_it_was(hub, claude):
    hook = claude.start("PreToolUse", PUSH, **BYPASS)
    request = hub.opened()
    retry = f"/v1/requests/{request['id']}/retry"
    assert hub.person.post(retry).status_code == 409
    expire(hub, request)
    assert verdict(hook) == "deny"
    assert live(hub)["conversation"]["expired_hold"] == request["id"]

    assert hub.bot.post(retry).status_code == 403
    assert hub.person.post(retry).is_success
    assert live(hub)["conversation"]["expired_hold"] is None
    assert "may run once" in str(claude.send("PostToolUse", "ls", "call-2"))
    assert PUSH not in str(detail(hub)["dialogue"])

    others = [(claude, f"{PUSH} draft"), (Conversation(hub, "another"), PUSH)]
    for nth, (talk, command) in enumerate(others, 2):
        hook = talk.start("PreToolUse", command, f"other-{nth}", **BYPASS)
        assert hub.answer(hub.opened(nth), "no").is_success
        assert verdict(hook) == "deny"

    assert verdict(claude.start("PreToolUse", PUSH, "again", **BYPASS)) == "allow"
    assert hub.person.get("/v1/history").json()[0]["outcome"] == "Allowed"
    assert hub.person.get("/v1/rules").json() == []
    claude.start("PreToolUse", PUSH, "third", **BYPASS)
    assert hub.opened(5)["status"] == "open"


def test_a_subagent_at_work_does_not_end_a_prompt_that_only_the_terminal_can_answer(hub):
    talk = Talk(hub).prompt()
    talk.send("Elicitation")
    talk.step("ls", agent_id="helper")
    talk.send("SubagentStop", agent_id="helper")
    assert (live(hub)["conversation"]["is_at_prompt"], len(waiting(hub))) == (True, 1)
    talk.step("ls")
    assert (live(hub)["conversation"]["is_at_prompt"], waiting(hub)) == (False, [])


def test_a_stop_that_comes_while_the_copy_is_made_outranks_the_yes(hub, claude, monkeypatch):
    def stop_meanwhile(*_):
        assert hub.person.put("/v1/stops", json={"run": "conversation"}).is_success

    monkeypatch.setattr("sayso.hub.permits.policy.Policy.confirm", stop_meanwhile)
    hook = claude.start("PreToolUse", PUSH, **BYPASS)
    hub.answer(hub.opened())
    assert verdict(hook) == "deny"
