"""What the hub makes of Claude Code's recorded events, sent through the real hook."""

import json

import pytest

from tests.support.homes import payload, reply_of
from tests.support.hubs import Conversation

PUSH = "git push --force origin main"


@pytest.fixture
def claude(hub):
    return Conversation(hub)


def said(hook):
    return reply_of(hook)["hookSpecificOutput"]


def prompt_for(claude, command, call="call-1", nth=1, **changes):
    """A call in manual mode, up to its prompt. Returns the waiting hook and its request."""
    claude.send("PreToolUse", command, call, permission_mode="default", **changes)
    return claude.start("PermissionRequest", command, **changes), claude.hub.opened(nth)


def notices(hub):
    return hub.person.get("/v1/inbox").json()["notices"]


def test_a_prompt_becomes_a_request_that_shows_the_call_and_its_level(hub, claude):
    hook, request = prompt_for(claude, "cat a.txt")
    assert (request["bot"], request["title"]) == ("Claude Code · project", "Run a command")
    assert (
        request["action"].items() >= {"text": "cat a.txt", "folder": "/home/user/project"}.items()
    )
    assert (request["risk"]["level"], request["risk"]["held"]) == ("low", False)
    hub.answer(request)
    assert said(hook)["decision"] == {"behavior": "allow"}


def test_a_denial_hands_the_note_to_the_model(hub, claude):
    hook, request = prompt_for(claude, "touch a.txt")
    hub.answer(request, "no", note="Use b.txt\n“please”")
    decision = said(hook)["decision"]
    assert decision["behavior"] == "deny"
    assert decision["message"].endswith("Use b.txt\n“please”")


@pytest.mark.parametrize("ending", ["PostToolUse", "PostToolUseFailure"])
def test_a_note_given_with_a_yes_reaches_the_model_with_the_result(hub, claude, ending):
    hook, request = prompt_for(claude, "touch a.txt")
    hub.answer(request, note="Then commit it.")
    reply_of(hook)
    told = claude.send(ending, "touch a.txt")["hookSpecificOutput"]
    assert told["hookEventName"] == ending
    assert told["additionalContext"].endswith("Then commit it.")


def test_on_expiry_the_agents_own_prompt_stands(hub, home, claude):
    home.set("general.agent_timeout", 0.2)
    hook, request = prompt_for(claude, "touch a.txt")
    assert reply_of(hook) is None
    assert hub.get(request)["status"] == "expired"


@pytest.mark.parametrize("second", ["touch b.txt", "touch a.txt"], ids=["other", "twin"])
@pytest.mark.parametrize("ending", ["PostToolUse", "PostToolUseFailure", "PostToolBatch", "drop"])
def test_only_the_request_settled_in_the_terminal_is_withdrawn(hub, claude, second, ending):
    _, untouched = prompt_for(claude, "touch a.txt")
    hook, request = prompt_for(claude, second, "call-2", nth=2)
    if ending == "drop":
        hook.kill()
    else:
        claude.send(ending, second, "call-2")
        assert reply_of(hook) is None
    assert hub.ended(request)["status"] == "withdrawn"
    assert hub.waiting() == [untouched]


def test_a_prompt_is_not_mistaken_for_an_earlier_call_that_was_interrupted(hub, claude):
    held = claude.start("PreToolUse", PUSH)
    interrupted = hub.opened()
    held.terminate()
    hub.ended(interrupted)
    hub.settle()
    _, request = prompt_for(claude, PUSH, "call-2", nth=2)
    claude.send("PostToolUse", PUSH, "call-2")
    assert hub.get(request)["status"] == "withdrawn"


def test_the_end_of_a_turn_withdraws_its_own_prompts_alone(hub, claude):
    _, main = prompt_for(claude, "touch a.txt")
    _, subagents = prompt_for(claude, "touch a.txt", "call-2", nth=2, agent_id="helper")
    _, elsewhere = prompt_for(Conversation(hub, "another"), "touch a.txt", nth=3)
    through_mcp = hub.ask(run=claude.run)
    claude.send("Stop")
    assert hub.waiting() == [subagents, elsewhere, through_mcp]
    claude.send("SubagentStop", agent_id="helper")
    assert hub.waiting() == [elsewhere, through_mcp]
    assert hub.get(main)["remark"] == "Answered in the terminal."


@pytest.mark.parametrize(
    ("ending", "outcome"), [("PostToolUse", "Terminal answered first"), ("PostToolBatch", "Denied")]
)
def test_history_says_so_if_a_denied_call_ran(hub, claude, ending, outcome):
    hook, request = prompt_for(claude, "touch a.txt")
    hub.answer(request, "no")
    reply_of(hook)
    claude.send(ending, "touch a.txt")
    assert [row["outcome"] for row in hub.person.get("/v1/history").json()] == [outcome]


@pytest.mark.parametrize(("seconds", "loudness"), [(20, "unshown"), (31, "normal")])
def test_a_turn_is_one_done_notice_with_no_popup_if_it_was_short(hub, claude, seconds, loudness):
    for turn in ("first", "second"):
        claude.send("UserPromptSubmit")
        hub.clock.skip(seconds=seconds)
        claude.send("Stop", prompt_id=turn)
        claude.send("Stop-continued", prompt_id=turn)
    told = [(each["kind"], each["body"], each["task"], each["loudness"]) for each in notices(hub)]
    assert told == [("done", "All done.", "make a file", loudness)] * 2


def test_what_is_no_finished_turn_makes_no_notice(hub, claude):
    for name in (
        *("SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop"),
        *("Notification-idle_prompt", "Notification-permission_prompt"),
        *("Stop-background-task", "SessionEnd"),
    ):
        assert claude.send(name) is None
    assert (notices(hub), hub.waiting()) == ([], [])


def test_background_work_belongs_to_the_turn_that_started_it(hub, claude):
    claude.send("UserPromptSubmit")
    claude.send("Stop-background-task")
    hub.clock.skip(minutes=5)
    claude.send("UserPromptSubmit-task-finished")
    claude.send("Stop")
    assert [(each["task"], each["loudness"]) for each in notices(hub)] == [
        ("make a file", "normal")
    ]


def test_a_failed_turn_is_shown_however_short(hub, claude):
    claude.send("UserPromptSubmit")
    claude.send("StopFailure")
    assert [(each["kind"], each["loudness"]) for each in notices(hub)] == [("failed", "normal")]


def test_an_edit_is_shown_as_a_diff_of_the_real_file(hub, home, claude):
    (home.user / "a.py").write_text("one\ntwo\nthree\n")
    edit = {"file_path": "a.py", "old_string": "two", "new_string": "2"}
    claude.start("PermissionRequest", tool_name="Edit", tool_input=edit, cwd=str(home.user))
    assert hub.opened()["action"]["diff"].endswith("@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n")


def test_the_agents_own_question_is_asked_natively(hub, claude):
    hook = claude.start("PermissionRequest-AskUserQuestion")
    request = hub.opened()
    options = request["questions"][0]["options"]
    assert (options[1]["value"], options[1]["starts"]) == ("Postgres", "Server")
    hub.answer(request, {"q1": ["Postgres"]})
    assert (
        said(hook)["decision"]["updatedInput"]
        == payload("PostToolUse-AskUserQuestion")["tool_input"]
    )


@pytest.mark.parametrize(("answer", "mode"), [("yes", "default"), ("acceptEdits", "acceptEdits")])
def test_an_approved_plan_is_echoed_with_the_next_mode(hub, claude, answer, mode):
    hook = claude.start("PermissionRequest-ExitPlanMode")
    request = hub.opened()
    assert request["review"] == "1. Add a test"
    hub.answer(request, answer)
    decision = said(hook)["decision"]
    assert decision["updatedInput"]["plan"] == "1. Add a test"
    assert decision["updatedPermissions"][0]["mode"] == mode


def test_what_is_too_large_to_show_is_left_to_the_terminal(hub, claude):
    plan = {"plan": "a" * 1_000_001}
    assert claude.send("PermissionRequest-ExitPlanMode", tool_input=plan) is None
    assert hub.waiting() == []
    assert "terminal: a call of ExitPlanMode, too large" in hub.posted()["body"]


def test_a_stray_byte_does_not_get_a_call_past_the_check(hub):
    sent = payload("PreToolUse", tool_input={"command": "git push --force # STRAY"})
    hook = hub.home.start("sayso-hook", "claude-code", text=False)
    hook.stdin.write(json.dumps(sent).encode("utf-8-sig").replace(b"STRAY", b"\xff"))
    hook.stdin.close()
    assert hub.opened()["risk"]["level"] == "high"
