"""Copies as an agent's hook meets them."""

import pytest

from sayso.copies import keeping
from tests.support.homes import reply_of
from tests.support.hubs import Conversation

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def propose(hub):
    """Starts the hook for a call, in a project with a draft that this conversation made."""
    (project := hub.home.user / "shop").mkdir()
    agent, place = Conversation(hub), {"cwd": str(project), "permission_mode": "bypassPermissions"}
    agent.send("UserPromptSubmit", **place)
    agent.send("PreToolUse", "echo x > draft.md", **place)
    (project / "draft.md").write_text("x")
    return lambda *command, **changes: agent.start("PreToolUse", *command, **place, **changes)


def test_the_copy_is_whole_when_the_call_passes_and_a_bot_cannot_read_it(hub, propose):
    assert reply_of(propose("rm draft.md")) is None
    [content] = hub.home.paths.copies.glob("contents/*")
    [copy] = hub.core.copies.listed()
    [row] = hub.person.get("/v1/activity", params={"kinds": "copied"}).json()["rows"]
    assert (content.read_text(), row["copy_id"], row["reason"]) == ("x", copy.id, "draft.md")
    propose(tool_name="Read", tool_input={"file_path": str(content)})
    assert hub.opened()["risk"]["tampers"]


@pytest.mark.parametrize("why", ["turned off", "is full"])
def test_with_no_copy_the_call_is_held_and_says_why(hub, propose, monkeypatch, why):
    if why == "turned off":
        hub.home.set("copies.enabled", False)
    else:
        monkeypatch.setattr(keeping, "MIN_FREE_BYTES", 10**18)
    hook, request = propose("rm draft.md"), hub.opened()
    assert request["preview"]["copy_status"] == "cannot-keep"
    assert why in request["preview"]["remark"]
    hub.answer(request)
    assert reply_of(hook)["hookSpecificOutput"]["permissionDecision"] == "allow"
