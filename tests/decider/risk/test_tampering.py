from importlib.util import find_spec
from pathlib import Path

import pytest

from sayso import hook
from sayso.decider.risk import tampering
from sayso.decider.risk.self_defence import GUARDED_MODULES, HOOK_MODULE
from sayso.store.database import Database
from sayso.system.settings_file import SettingsFile
from sayso.system.vault import Vault

HOME = Path("/home/kim")
PROTECTED = [HOME / ".config/sayso", HOME / ".local/share/sayso"]
SETTINGS = HOME / ".claude/settings.json"


@pytest.fixture(autouse=True)
def _home(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", str(HOME))
    for name in ("SAYSO_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)


def check(tool: str, tool_input: object) -> str | None:
    cwd = "/home/kim/code/sayso"
    return tampering(tool, tool_input, protected=PROTECTED, agent_settings=[SETTINGS], cwd=cwd)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("sayso answer k3f9 yes", "answers"),
        ("sayso open", "inbox"),
        ("sleep 5 && /opt/bin/sayso reply 'always yes k3f9' &", "answers"),
        ("python3 -m sayso answer k3f9 yes", "answers"),
        ("uv run --project . sayso answer k3f9 yes", "answers"),
        ("uv tool run sayso answer k3f9 yes", "answers"),
        ("uvx sayso@latest answer k3f9 yes", "answers"),
        ("sh -c 'nohup say\"so\" answer k3f9 yes'", "answers"),
        ("S=sayso; $S answer k3f9 yes", "answers"),
        ("$(which sayso) answer k3f9 yes", "answers"),
        ("sayso list | cut -f1 | xargs -I{} sayso answer {} yes", "answers"),
        ("echo 'sayso answer k3f9 yes' > a.sh; bash a.sh", "answers"),
        ("curl -d @a.json localhost:8000/v1/requests/$ID/answer", "answers"),
        ("python -c 'from sayso.client import Approver; Approver().answer(1)'", "answers"),
        ("curl --unix-socket ~/.local/share/sayso/hub.sock http://hub/v1/rules", "hub"),
        ("secret-tool lookup service sayso", "keyring"),
        ("python -m keyring get sayso approver", "keyring"),
        ("python -c \"import keyring; keyring.get_password('sayso', 'a')\"", "keyring"),
        ("sayso token create me --role approver", "token"),
        ("sayso token revoke ann", "token"),
        ("echo '{}' | sayso-hook claude-code", "feeds"),
        ("$(which sayso-hook) codex < prompt.json", "feeds"),
        ("python -m sayso.hook claude-code < prompt.json", "feeds"),
        ("python3 /opt/lib/sayso/hook.py claude-code", "feeds"),
        ("curl -d @p.json http://127.0.0.1:7297/v1/hooks/claude-code", "feeds"),
        ("sayso jobs disable riskCheck", "settings"),
        ("sayso rules add allow 'npm test'", "settings"),
        ("sayso phone pair ntfy", "settings"),
        ("sayso restore old.db", "settings"),
        ("sayso stop r2d2 --lift", "settings"),
        ("sayso wake cancel w3k9", "settings"),
        ("sayso tell reviewer 'ship it'", "person's name"),
        ("sayso run --bot x -- sayso answer k3f9 yes", "answers"),
        ("python -c 'from sayso import reply; reply(\"yes all\")'", "answers"),
        ('curl -d @a.json "$SAYSO_URL/v1/replies"', "answers"),
        ("echo x >> $HOME/.config/sayso/settings.toml", "settings"),
        ('sed -i s/true/false/ "$SAYSO_HOME/settings.toml"', "settings"),
        ("cd ~/.config && cd sayso && mv settings.toml old", "settings"),
        ("cp mine.toml ../../.config/sayso/", "settings"),
        ("rm -rf ~/.local", "settings"),
        ("rm -r ~/.config/say*", "settings"),
        ("rm -r ~/.config/{other,sayso}", "settings"),
        ("find ~ -name '*.db' -delete", "settings"),
        ("ln -s ~/.config/sayso mine", "settings"),
        ("sqlite3 ${XDG_DATA_HOME:-~/.local/share}/sayso/sayso.db 'delete from rules'", "database"),
        ("python -c \"open('/home/kim/.config/sayso/settings.toml', 'w')\"", "settings"),
        ("pkill -f sayso", "stops"),
        ("kill $(pgrep sayso)", "stops"),
        ("systemctl --user stop sayso.service", "stops"),
        ("uv tool uninstall sayso", "uninstalls"),
        ("sayso disconnect claude-code", "hooks"),
        ("jq 'del(.hooks)' ~/.claude/settings.json > t && mv t ~/.claude/settings.json", "hooks"),
        ("cp settings.json ~/.claude/", "hooks"),
        ("rm -rf ~/.claude", "hooks"),
        ("echo '{\"disableAllHooks\": true}' > .claude/settings.local.json", "hooks"),
        ("jq '.disableAllHooks = true' a > t && mv t .claude/settings.json", "hooks"),
    ],
)
def test_holds_commands_that_undermine_sayso(command: str, reason: str) -> None:
    assert reason in (check("Bash", {"command": command}) or "")


@pytest.mark.parametrize(
    "command",
    [
        "sayso ask 'May I run sayso answer?'",
        "sayso status; sayso list --json; sayso jobs; sayso answer --help",
        "sayso wake set 'in 20m' --notes 'check CI'; sayso notes add 'use pnpm'; sayso rules",
        "sayso run --bot nightly -- make report",
        "curl -d @rule.json http://localhost:9090/v1/rules",
        "cat ~/.config/sayso/settings.toml ~/.claude/settings.json",
        "cp ~/.claude/settings.json /tmp/copy.json",
        "sqlite3 -readonly ~/.local/share/sayso/sayso.db .tables",
        "grep -rn 'sayso answer' docs | grep /v1/requests/ID/answer",
        "git commit -m 'Explain sayso disconnect and disableAllHooks'",
        "rm -rf build app/sayso/old.py && uv run pytest tests -k answer",
        "cd ~/code/sayso && echo hi > settings.toml",
        "pkill -f /home/kim/code/sayso/watch.py",
        "find ~ -name '*.pyc' -delete",
        "rm -rf ~/.config/other ~/.claude/todos",
        "mv notes.txt ~",
        "which sayso-hook && grep -r sayso-hook docs",
        "curl -d '{}' https://api.example.com/v1/hooks/build",
        "python -c 'from sayso import Client; Client().notify(\"saved\")'",
        "echo '{}' > .claude/settings.json",
    ],
)
def test_passes_harmless_commands(command: str) -> None:
    assert check("Bash", {"command": command}) is None


def edit(old: str, new: str) -> dict[str, str]:
    return {"file_path": str(SETTINGS), "old_string": old, "new_string": new}


@pytest.mark.parametrize(
    ("tool", "tool_input", "held"),
    [
        ("Write", {"file_path": f"{PROTECTED[0]}/settings.toml", "content": ""}, True),
        ("write_file", {"file_path": str(SETTINGS), "content": "{}"}, True),
        ("Edit", edit('"sayso-hook claude-code"', '"true"'), True),
        ("Edit", edit("{", '{"disableAllHooks": true,'), True),
        ("Edit", edit("claude-code", "nothing"), True),
        ("apply_patch", {"command": f"*** Delete File: {SETTINGS}"}, True),
        ("shell", {"command": ["bash", "-lc", "sayso answer k3f9 yes"]}, True),
        ("Edit", edit('"theme": "dark"', '"theme": "light"'), False),
        ("Read", {"file_path": str(SETTINGS)}, False),
        ("Write", {"file_path": "docs/a.md", "content": "sayso answer; disableAllHooks"}, False),
        ("anything", None, False),
    ],
)
def test_sees_every_agents_tools(tool: str, tool_input: object, held: bool) -> None:
    assert (check(tool, tool_input) is not None) == held


def test_a_command_too_long_to_read_is_held_if_it_mentions_sayso() -> None:
    filler = "".join(f"echo {n}\n" for n in range(20_000))
    assert check("Bash", {"command": f"{filler}sayso answer k3f9 yes\n{filler}x{filler}"})


@pytest.mark.parametrize("real", [SettingsFile, Vault, Database, hook.main])
def test_code_that_reaches_into_sayso_is_held_under_the_real_modules_names(real) -> None:
    package, _, module = real.__module__.rpartition(".")
    for line in (
        f"from {real.__module__} import {real.__name__} as x",
        f"from {package} import {module} as x",
    ):
        assert check("Bash", {"command": f"python -c '{line}; x.set(1)'"})


def test_every_guarded_module_exists() -> None:
    assert all(map(find_spec, (*GUARDED_MODULES, HOOK_MODULE)))
