"""Copies of the first release's hook live on other machines, and talk to the current hub."""

import json
import sys

import pytest

from tests.support.homes import payload, reply_of

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def old_hook(hub, release):
    def start(event, *flags, env=None, **changes):
        hook = release.folder / "hook.py"
        process = hub.home.start(sys.executable, "-I", "-S", hook, "claude-code", *flags, env=env)
        process.stdin.write(json.dumps(payload(event, session_id="old", **changes)))
        process.stdin.close()
        return process

    return start


def decision(hook):
    return reply_of(hook)["hookSpecificOutput"]["permissionDecision"]


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_call_passes_or_is_held_until_the_answer(hub, old_hook, is_remote):
    env = {"SAYSO_URL": hub.url, "SAYSO_MACHINE": "laptop"} if is_remote else None
    assert reply_of(old_hook("PreToolUse", env=env, tool_input={"command": "ls"})) is None
    held = old_hook("PreToolUse", env=env, tool_input={"command": "git push --force origin main"})
    request = hub.opened()
    assert request["machine"] == ("laptop" if is_remote else None)
    hub.answer(request, "no")
    assert decision(held) == "deny"


def test_a_held_call_is_denied_when_nobody_answers(hub, old_hook):
    hub.home.set("general.agent_timeout", 1)
    push = {"command": "git push --force origin main"}
    assert decision(old_hook("PreToolUse", tool_input=push)) == "deny"


def test_a_message_wakes_an_idle_hook(hub, old_hook):
    for event in ("SessionStart", "UserPromptSubmit", "Stop"):
        reply_of(old_hook(event))
    idle = old_hook("Stop", "--idle", env={"CLAUDE_CODE_ENTRYPOINT": "cli"})
    hub.holds_calls(1)
    hub.person.post("/v1/messages", json={"to": "old", "text": "Now the docs."})
    assert "Now the docs." in idle.stderr.read()
    assert idle.wait() == 2
