"""The platform that a hook reports decides which shell its command is read in."""

import json

import pytest

from tests.support.homes import payload

# Bash takes the quote after the backslash for part of one long message.
TWO_IN_POWERSHELL = r'git add "src\"; npm publish; echo \""'


def reply(hub, event, command, platform, agent="codex", **more):
    sent = payload(event, agent, tool_input={"command": command} | more, cwd=r"D:\shop")
    headers = {"Sayso-Remote": "1", "Sayso-Machine": "laptop", "Sayso-Platform": platform}
    with hub.bot.stream("POST", f"/v1/hooks/{agent}", json=sent, headers=headers) as response:
        word, _, rest = next(response.iter_lines()).partition(" ")
    return word if word == "hold" else json.dumps(json.loads(rest or "null"))


def add_rule(hub, effect, prefix):
    sent = {"effect": effect, "key": f"shell:{prefix}", "is_prefix": True}
    assert hub.person.post("/v1/rules", json=sent).status_code == 201


@pytest.mark.parametrize(("platform", "is_read"), [("win32", True), ("linux", False)])
def test_the_risk_check_and_deny_rules_read_powershell(hub, platform, is_read):
    assert (reply(hub, "PreToolUse", TWO_IN_POWERSHELL, platform) == "hold") is is_read
    add_rule(hub, "deny", "npm publish")
    assert ("rule against" in reply(hub, "PreToolUse", TWO_IN_POWERSHELL, platform)) is is_read


def test_claude_codes_bash_is_git_bash(hub):
    assert reply(hub, "PreToolUse", TWO_IN_POWERSHELL, "win32", "claude-code") == "null"


def test_a_prefix_allows_only_what_both_shells_read_alike(hub):
    add_rule(hub, "allow", "git add")
    assert "allow" in reply(hub, "PermissionRequest", r"git add src\a.py", "win32")
    two = "git add 'a’; npm test; echo ‘'"
    assert "allow" in reply(hub, "PermissionRequest", two, "linux")
    assert reply(hub, "PermissionRequest", two, "win32") == "hold"


def test_the_projects_own_drive_is_not_another(hub):
    assert reply(hub, "PreToolUse", r"rm -r D:\shop\src\old", "win32") == "null"
    assert reply(hub, "PreToolUse", r"rm -r D:\blog\src\old", "win32") == "hold"


def test_a_model_cannot_choose_how_its_command_is_read(hub):
    assert reply(hub, "PreToolUse", "echo `npm publish`", "linux", shell="powershell") == "hold"
    assert reply(hub, "PreToolUse", TWO_IN_POWERSHELL, "win32", shell="bash") == "hold"
