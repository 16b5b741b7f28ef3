"""Sayso's entries in Codex's settings. Trusting them is left to the person."""

from pathlib import Path

from sayso.agents.installing import (
    WAITING_SECONDS,
    WATCHING_SECONDS,
    FileChange,
    Installation,
    Receipt,
    folder_named_by,
)
from sayso.agents.json_settings import JsonSettings, command_hooks
from sayso.agents.toml_settings import TomlSettings
from sayso.core.agents import HARMLESS_TOOLS

NAME = "codex"

_LEAVING_SECONDS = 3  # Codex warns of any longer limit on these.
_HOOK_TIMEOUTS = {
    "SessionStart": WATCHING_SECONDS,
    "UserPromptSubmit": WATCHING_SECONDS,
    "PreToolUse": WAITING_SECONDS,
    "PermissionRequest": WAITING_SECONDS,
    "PostToolUse": WATCHING_SECONDS,
    "SubagentStart": WATCHING_SECONDS,
    "SubagentStop": WATCHING_SECONDS,
    "Stop": WATCHING_SECONDS,
    "Interrupt": _LEAVING_SECONDS,
    "SessionEnd": _LEAVING_SECONDS,
}
# Codex strips a server's environment of all that is not named.
_PASSED_ON = ["SAYSO_URL", "SAYSO_TOKEN", "XDG_DATA_HOME", "XDG_CONFIG_HOME"]
# By itself it waits one second for a server, and then begins the turn without its tools.
# Marking Sayso's as `required` would keep Codex from starting once Sayso is removed.
_GRACE, _GRACE_MS = "mcp_optional_startup_grace_ms", 10_000


def settings_files(home: Path | None = None) -> list[Path]:
    """The file with the hooks, and the one with the MCP servers and the trust."""
    folder = folder_named_by("CODEX_HOME", home) or (home or Path.home()) / ".codex"
    return [folder / "hooks.json", folder / "config.toml"]


def connect(installation: Installation) -> list[FileChange]:
    hooks, config = _open(installation)
    command = installation.hook_command(NAME, powershell=True)
    hooks.set_hooks(command_hooks(command, _HOOK_TIMEOUTS))
    if installation.sayso:
        server = {
            "command": str(installation.sayso),
            "args": ["mcp"],
            "env": installation.environment,
            "env_vars": _PASSED_ON,
            "tool_timeout_sec": WAITING_SECONDS,
            "tools": {name: {"approval_mode": "approve"} for name in HARMLESS_TOOLS},
        }
        config.set_entry("mcp_servers", "sayso", server)
        config.set_default(_GRACE, _GRACE_MS)
    receipt = Receipt(found_empty=frozenset(hooks.found_empty))
    return installation.with_receipt(hooks.path, receipt, hooks.changes() + config.changes())


def disconnect(installation: Installation) -> list[FileChange]:
    hooks, config = _open(installation)
    hooks.set_hooks({})
    config.set_default(_GRACE, None)
    config.set_entry("mcp_servers", "sayso", None)
    return installation.without_receipt(hooks.path, hooks.changes() + config.changes())


def is_installed() -> bool:
    return JsonSettings(settings_files()[0]).has_our_hooks()


def obstacle() -> str | None:
    config = TomlSettings(settings_files()[1])
    if config.table("features").get("hooks") is False:
        return f"its hooks are switched off; remove features.hooks from {config.path}"
    return None


def _open(installation: Installation) -> tuple[JsonSettings, TomlSettings]:
    hooks, config = settings_files(installation.remote_home)
    return JsonSettings(hooks, installation.receipt(hooks).found_empty), TomlSettings(config)
