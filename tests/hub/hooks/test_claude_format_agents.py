"""What the hub does for the agents that copy Claude Code's format, where they depart from it."""

from functools import partial

import pytest

from tests.support.homes import reply_of
from tests.support.rosters import detail, live, tell

pytestmark = pytest.mark.sqlite_only

# As Cursor's documentation gives them.
CURSOR = {"conversation_id": "run", "cursor_version": "3.7.21", "workspace_roots": ["/shop"]}
OTHERS = {"session_id": "run", "cwd": "/shop"}


@pytest.fixture
def start(home, hub):
    def start(agent, event, hook=None, **fields):
        common = CURSOR if agent == "cursor" else OTHERS
        return home.hook({"hook_event_name": event, **common, **fields}, hook or agent)

    return start


@pytest.fixture
def send(hub, start):
    def send(*event, **fields):
        reply = reply_of(start(*event, **fields))
        hub.settle()
        return reply

    return send


def notices(hub):
    return [(each["kind"], each["body"]) for each in hub.person.get("/v1/inbox").json()["notices"]]


def test_cursor_is_held_steered_and_reported_once_though_it_also_runs_claude_codes_hooks(
    hub, start, send
):
    def both(event, **fields):
        assert send("cursor", event, hook="claude-code", session_id="run", **fields) is None
        return start("cursor", event, **fields)

    def shell(command):
        return {"tool_name": "Shell", "tool_input": {"command": command}, "tool_use_id": command}

    reply_of(both("beforeSubmitPrompt", prompt="Tidy up"))
    assert reply_of(both("preToolUse", **shell("ls"))) == {"permission": "allow"}
    tell(hub, "Mind the tests", to="run")
    assert "Mind the tests" in reply_of(both("postToolUse", **shell("ls")))["additional_context"]

    hook = both("preToolUse", **shell("git push --force origin main"))
    hub.answer(hub.opened(), "no", note="Not yet.")
    denial = reply_of(hook)
    assert (denial["permission"], "Not yet." in denial["agent_message"]) == ("deny", True)

    reply_of(both("afterAgentResponse", text="All tidy."))
    send("cursor", "Stop", hook="claude-code", session_id="run")
    reply_of(both("stop", status="completed", loop_count=0))
    assert hub.posted()["bot"] == "Cursor · shop"
    assert notices(hub) == [("done", "All tidy.")]


def test_droid_is_stuck_on_a_failure_that_it_never_reports(hub, send):
    for nth in range(7):
        arguments = {"command": "npm test", "summary": f"Try {nth}"}
        send("droid", "PreToolUse", tool_name="Execute", tool_input=arguments)
    assert [kind for kind, _ in notices(hub)] == ["stuck"]


def test_kimis_prompt_alerts_until_it_is_answered_and_a_hint_is_not_lost_on_it(hub, send):
    kimi, call = partial(send, "kimi"), {"tool_name": "Bash", "tool_input": {"command": "make"}}
    kimi("PreToolUse", **call)
    kimi("PermissionRequest", agent_id="main", **call)
    assert notices(hub) == [("needs-attention", "Waits for you in its terminal: make")]
    kimi("PermissionResult", agent_id="main", **call)
    assert (notices(hub), live(hub)["run"]["state"]) == ([], "working")
    tell(hub, "Mind the tests", to="run")
    assert kimi("PostToolUse", **call) is None
    assert detail(hub, "run")["messages"][0]["delivered_at"] is None
