"""Connecting Codex, Gemini CLI and OpenCode, and how each agent then stands."""

import codecs
import json
import re
import tomllib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from sayso.agents import AGENTS, jsonc
from sayso.agents.connection_status import State, connect, statuses
from sayso.agents.installing import Installation
from sayso.core.agents import Heard
from sayso.core.errors import InvalidInput
from tests.support.homes import ROOT

TOML = """\
# Mine
model = "é"  # The best

[mcp_servers.other]
command = 'x'

# About the profile
[profiles.fast]
"""
JSONC = '// Mine\n{\n  "url": "http://é", /* The best */\n  "list": [1, 2]\n  // The end\n}\n'
FILES = {
    "codex": (".codex/config.toml", TOML),
    "gemini-cli": (".gemini/settings.json", JSONC),
    "opencode": (".config/opencode/opencode.jsonc", JSONC.replace("2]", "2,],")),
}
LAYOUTS = {
    "usual": str.encode,
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "unended": lambda text: text.rstrip().encode(),
    "empty": lambda _: b"",
}


@pytest.fixture
def here(home):
    return Installation.here(home.paths)


def put(home, name, content):
    (path := home.user / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def apply(changes):
    for change in changes:
        change.apply()


def server_in(path):
    text = path.read_text("utf-8-sig")
    data = tomllib.loads(text) if path.suffix == ".toml" else json.loads(jsonc.plain(text))
    return (data.get("mcp_servers") or data.get("mcpServers") or data.get("mcp") or {}).get("sayso")


def status(home, name, heard=()):
    return next(each for each in statuses(home.paths, heard) if each.agent.name == name)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", FILES)
def test_comments_stay_and_disconnecting_gives_back_the_very_same_file(home, here, name, layout):
    agent, (file, text) = AGENTS[name], FILES[name]
    path = put(home, file, before := LAYOUTS[layout](text))
    apply(agent.connect(here))
    assert agent.is_installed()
    assert "mcp" in str(server_in(path))
    assert (b"The best" in path.read_bytes()) == bool(before)
    assert agent.connect(here) == []
    apply(agent.disconnect(here))
    assert not agent.is_installed()
    assert path.read_bytes() == before
    assert agent.disconnect(here) == []


@pytest.mark.parametrize(
    ("name", "later"),
    [("codex", "\n# Added later\n[tui]\n"), ("gemini-cli", "// Added later\n")],
)
def test_a_comment_added_meanwhile_outlives_a_move_and_a_disconnect(home, here, name, later):
    agent, (file, text) = AGENTS[name], FILES[name]
    path = put(home, file, text.encode())
    apply(agent.connect(here))
    path.write_text(path.read_text() + later)
    apply(agent.connect(replace(here, sayso=Path("/moved/sayso"))))
    assert server_in(path)["command"] == "/moved/sayso"
    apply(agent.disconnect(here))
    assert path.read_text().split() == (text + later).split()


@pytest.mark.parametrize(
    ("name", "file", "content", "cause"),
    [
        ("codex", ".codex/config.toml", b"a = \n", "not valid TOML.*line 1"),
        ("codex", ".codex/config.toml", b"mcp_servers = 1", "not a table"),
        ("codex", ".codex/config.toml", b"mcp_servers = {a = {}}", "sections"),
        ("codex", ".codex/config.toml", "a = 1".encode("utf-16"), "UTF-8"),
        ("codex", ".codex/hooks.json", b"// Mine\n{}", "not valid JSON"),
        ("gemini-cli", ".gemini/settings.json", b'/* a\nb */ {"a" 1}', "line 2"),
        ("opencode", ".config/opencode/opencode.json", b'{"mcp": []}', "not an object"),
        ("opencode", ".config/opencode/plugins/sayso.js", b"// Mine", "did not write"),
    ],
)
def test_a_file_that_cannot_be_kept_whole_is_left_alone(home, here, name, file, content, cause):
    put(home, file, content)
    with pytest.raises(InvalidInput, match=f"left alone.*{cause}"):
        AGENTS[name].connect(here)


@pytest.mark.parametrize(
    ("name", "variable"),
    [("codex", "CODEX_HOME"), ("gemini-cli", "GEMINI_CLI_HOME"), ("opencode", "XDG_CONFIG_HOME")],
)
def test_a_moved_settings_folder_is_honoured(home, here, monkeypatch, name, variable):
    monkeypatch.setenv(variable, str(home.folder / "elsewhere"))
    apply(AGENTS[name].connect(here))
    assert AGENTS[name].is_installed()
    assert list(home.user.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "grace"),
    [("#:schema x.json\n[tui]\n", 10_000), ("mcp_optional_startup_grace_ms = 0\n", 0)],
)
def test_codex_waits_for_saysos_tools_unless_the_person_has_said_how_long(home, here, text, grace):
    path = put(home, FILES["codex"][0], text.encode())
    apply(AGENTS["codex"].connect(here))
    assert tomllib.loads(path.read_text())["mcp_optional_startup_grace_ms"] == grace
    assert path.read_text().startswith(text.splitlines()[0])
    apply(AGENTS["codex"].disconnect(here))
    assert path.read_text() == text


def test_codexs_trust_step_is_named_and_never_taken(home):
    assert "Hooks need review" in home.sayso("connect", "codex", "--yes").stdout
    assert "trust" not in (home.user / ".codex/config.toml").read_text()
    assert "Hooks need review" in status(home, "codex").text


@pytest.mark.parametrize("name", AGENTS)
def test_only_an_event_from_this_machine_since_the_set_up_makes_it_connected(home, here, name):
    earlier = Heard(agent=name, at=datetime.now(UTC))
    assert status(home, name, [earlier]).state in (State.NOT_SET_UP, State.NOT_FOUND)
    apply(AGENTS[name].connect(here))
    since = Heard(agent=name, at=datetime.now(UTC))
    others = [since.model_copy(update=each) for each in ({"machine": "far"}, {"agent": "other"})]
    assert status(home, name, None).state is State.UNHEARD
    assert status(home, name, [earlier, *others]).state is State.UNHEARD
    assert "heard from on far (" in status(home, name, others).text
    assert status(home, name, [since]).state is State.CONNECTED
    apply(AGENTS[name].connect(replace(here, hook=Path("/moved/sayso-hook"))))
    assert status(home, name, [since]).state is State.FAULTY


@pytest.mark.parametrize(
    ("name", "content"),
    [("codex", b"features.hooks = false"), ("gemini-cli", b'{"hooksConfig": {"enabled": false}}')],
)
def test_hooks_that_are_switched_off_are_a_fault_with_a_cure(home, here, name, content):
    path = put(home, FILES[name][0], content)
    apply(AGENTS[name].connect(here))
    found = status(home, name)
    assert (found.state, str(path) in found.text) == (State.FAULTY, True)


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_off_the_path_is_found_by_its_settings_folder(home, monkeypatch, name):
    monkeypatch.setenv("PATH", "")
    assert status(home, name).state is State.NOT_FOUND
    AGENTS[name].settings_files()[0].parent.mkdir(parents=True)
    assert status(home, name).state is State.NOT_SET_UP


def test_the_examples_in_the_manual_run(home):
    page = (ROOT / "docs" / "agents.md").read_text()
    examples = re.findall("^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    done = home.run("sh", "-ec", "".join(examples), input="y\n")
    assert done.returncode == 0, done.stderr
    assert (home.user / "gpu-box/.local/bin/sayso-hook").stat().st_mode & 0o100
    assert not AGENTS["claude-code"].is_installed()


def test_connecting_in_one_step_gives_the_next_step_or_the_cause(home):
    put(home, FILES["codex"][0], b"a = \n")
    codex, gemini = (connect(AGENTS[name], home.paths) for name in ("codex", "gemini-cli"))
    assert (codex.state, "not valid TOML" in codex.text) == (State.FAULTY, True)
    assert (gemini.state, "start `gemini`" in gemini.text) == (State.UNHEARD, True)
    assert not AGENTS["codex"].is_installed()


def test_gemini_cli_is_not_blocked_by_a_hook_that_was_removed(home, here):
    apply(AGENTS["gemini-cli"].connect(replace(here, hook=Path("/removed/sayso-hook"))))
    hooks = json.loads((home.user / ".gemini/settings.json").read_text())["hooks"]
    assert home.run("bash", "-c", hooks["BeforeTool"][0]["hooks"][0]["command"]).returncode == 0
