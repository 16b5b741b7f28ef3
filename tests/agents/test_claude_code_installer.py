"""Connecting Claude Code, and disconnecting it again."""

import codecs
import json
import shlex
import stat
from dataclasses import replace
from pathlib import Path

import pytest

from sayso.agents import agent_named
from sayso.agents.installing import Installation
from sayso.core.errors import Conflict, InvalidInput
from sayso.core.settings import MAX_HOLD_SECONDS

CLAUDE = agent_named("claude-code")
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo sayso-hook"}]}
SETTINGS = {
    "name": "café",
    "permissions": {"allow": [], "deny": ["Read(.env)"]},
    "env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0"},
    "hooks": {"PreToolUse": [THEIRS], "Stop": []},
}
USUAL = json.dumps(SETTINGS, indent=2, ensure_ascii=False) + "\n"
LAYOUTS = {
    "usual": USUAL.encode(),
    "windows": codecs.BOM_UTF8 + USUAL.replace("\n", "\r\n").encode(),
    "tabs": json.dumps(SETTINGS, indent="\t").encode(),
    "one line": json.dumps(SETTINGS).encode(),
    "bare": b"{}",
    "empty": b"",
}


@pytest.fixture
def here(home):
    return Installation.here(home.paths)


@pytest.fixture
def settings(home):
    (home.user / ".claude").mkdir()
    (path := home.user / ".claude" / "settings.json").write_text(USUAL)
    return path


def apply(changes):
    return [backup for change in changes if (backup := change.apply())]


def read(path):
    return json.loads(path.read_bytes())


def test_connecting_shows_its_change_backs_up_and_keeps_other_hooks(here, settings):
    changes = CLAUDE.connect(here)
    assert "sayso-hook claude-code" in next(each.diff for each in changes if each.path == settings)
    assert settings.read_text() == USUAL
    assert [backup.read_text() for backup in apply(changes)] == [USUAL]
    theirs, ours = read(settings)["hooks"]["PreToolUse"]
    assert theirs == THEIRS
    assert ours["hooks"][0]["timeout"] >= 2 * MAX_HOLD_SECONDS
    assert CLAUDE.is_installed()
    assert CLAUDE.connect(here) == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_disconnecting_gives_back_the_very_same_file(here, settings, layout):
    settings.write_bytes(LAYOUTS[layout])
    for _ in range(2):
        apply(CLAUDE.connect(here))
        apply(CLAUDE.disconnect(here))
        assert settings.read_bytes() == LAYOUTS[layout]
    assert CLAUDE.disconnect(here) == []


@pytest.mark.parametrize(
    ("layout", "start"), [("windows", b'\xef\xbb\xbf{\r\n  "name'), ("tabs", b'{\n\t"name')]
)
def test_the_file_keeps_its_style(here, settings, layout, start):
    settings.write_bytes(LAYOUTS[layout])
    apply(CLAUDE.connect(here))
    assert settings.read_bytes().startswith(start)


def test_disconnecting_keeps_what_the_person_changed_meanwhile(home, here, settings):
    apply(CLAUDE.connect(here))
    changed = read(settings) | {"model": "other"}
    changed["hooks"]["SessionEnd"][0]["hooks"] += THEIRS["hooks"]
    settings.write_text(json.dumps(changed))
    apply(CLAUDE.disconnect(here))
    hooks = SETTINGS["hooks"] | {"SessionEnd": [{"hooks": THEIRS["hooks"]}]}
    assert read(settings) == SETTINGS | {"model": "other", "hooks": hooks}
    assert not (home.user / ".claude.json").exists()


def test_a_sayso_that_moved_replaces_its_old_entries(here, settings):
    apply(CLAUDE.connect(here))
    apply(CLAUDE.connect(replace(here, hook=Path("/it's moved/sayso-hook"))))
    ((ours, _),) = (group["hooks"] for group in read(settings)["hooks"]["Stop"])
    assert shlex.split(ours["command"])[:2] == ["/it's moved/sayso-hook", "claude-code"]


def test_a_symlink_and_its_targets_mode_are_kept(home, here, settings):
    target = settings.rename(home.user / "dotfiles.json")
    target.chmod(0o640)
    settings.symlink_to(target)
    apply(CLAUDE.connect(here))
    assert settings.is_symlink()
    assert "sayso-hook claude-code" in target.read_text()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_claude_config_dir_is_honoured(home, here, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder := home.folder / "elsewhere"))
    apply(CLAUDE.connect(here))
    assert read(folder / ".claude.json")["mcpServers"]["sayso"]["args"] == ["mcp"]
    assert "PermissionRequest" in read(folder / "settings.json")["hooks"]
    assert list(home.user.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"a": 1,\n}', "line 2"),
        (b"// Mine\n{}", "line 1"),
        (b'{"a": 1, "a": 2}', "twice"),
        (b'{"a": 1e999}', "not valid JSON"),
        (b"[]", "JSON object"),
        (b'{"hooks": []}', "hooks is not an object"),
        (b'{"hooks": {"Stop": {}}}', "hooks.Stop is not a list"),
        ("{}".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_that_cannot_be_kept_whole_is_left_alone(here, settings, content, cause):
    settings.write_bytes(content)
    with pytest.raises(InvalidInput, match=f"left alone.*{cause}"):
        CLAUDE.connect(here)
    assert settings.read_bytes() == content


def test_a_file_that_changed_since_it_was_shown_is_left_alone(here, settings):
    changes = CLAUDE.connect(here)
    settings.write_text("{}")
    with pytest.raises(Conflict):
        apply(changes)
    assert settings.read_text() == "{}"
