"""Sayso's entries in Claude Code's settings."""

from pathlib import Path

from sayso.agents.installing import (
    IDLE_SECONDS,
    WAITING_SECONDS,
    WATCHING_SECONDS,
    FileChange,
    Installation,
    Receipt,
    folder_named_by,
)
from sayso.agents.json_settings import JsonSettings, command_hooks
from sayso.core.agents import harmless_tools

NAME = "claude-code"

_HOOK_TIMEOUTS = {
    "SessionStart": WATCHING_SECONDS,
    "UserPromptSubmit": WATCHING_SECONDS,
    "PreToolUse": WAITING_SECONDS,
    "PermissionRequest": WAITING_SECONDS,
    "Elicitation": WATCHING_SECONDS,  # A form that another MCP server puts up.
    "Notification": WATCHING_SECONDS,  # The only word of the sandbox's prompt about a host.
    "PostToolUse": WATCHING_SECONDS,
    "PostToolUseFailure": WATCHING_SECONDS,
    "PostToolBatch": WATCHING_SECONDS,  # The only word of a call that was refused or invalid.
    "SubagentStart": WATCHING_SECONDS,
    "SubagentStop": WATCHING_SECONDS,
    "Stop": WATCHING_SECONDS,
    "StopFailure": WATCHING_SECONDS,
    "SessionEnd": WATCHING_SECONDS,
}
_ENVIRONMENT = {
    "MCP_TOOL_TIMEOUT": str(WAITING_SECONDS * 1_000),
    # Else the model carries on, unanswered, two minutes into a question.
    "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0",
}
_OUR_TOOLS = harmless_tools("mcp__sayso__")


def settings_files(home: Path | None = None) -> list[Path]:
    """The file with the hooks, and the one with the MCP servers."""
    if folder := folder_named_by("CLAUDE_CONFIG_DIR", home):
        return [folder / "settings.json", folder / ".claude.json"]
    home = home or Path.home()
    return [home / ".claude" / "settings.json", home / ".claude.json"]


def connect(installation: Installation) -> list[FileChange]:
    receipt, settings, servers = _open(installation)
    command = installation.hook_command(NAME)
    hooks = command_hooks(command, _HOOK_TIMEOUTS)
    idle = {"type": "command", "command": f"{command} --idle", "timeout": IDLE_SECONDS}
    for ending in ("Stop", "StopFailure"):
        hooks[ending].append(idle | {"asyncRewake": True})
    settings.set_hooks(hooks)
    added = _add_tools(installation, settings, servers) if installation.sayso else ()
    receipt = Receipt(
        added=receipt.added.union(added),
        found_empty=frozenset(settings.found_empty | servers.found_empty),
    )
    return installation.with_receipt(settings.path, receipt, settings.changes() + servers.changes())


def disconnect(installation: Installation) -> list[FileChange]:
    receipt, settings, servers = _open(installation)
    settings.set_hooks({})
    settings.exclude(_OUR_TOOLS, "permissions", "allow")
    for name in receipt.added:
        if settings.get("env", name) == _ENVIRONMENT.get(name):
            settings.remove("env", name)
    servers.remove("mcpServers", "sayso")
    return installation.without_receipt(settings.path, settings.changes() + servers.changes())


def is_installed() -> bool:
    return JsonSettings(settings_files()[0]).has_our_hooks()


def obstacle() -> str | None:
    settings = JsonSettings(settings_files()[0])
    if settings.get("disableAllHooks"):
        return f"its hooks are switched off; remove disableAllHooks from {settings.path}"
    return None


def _add_tools(
    installation: Installation, settings: JsonSettings, servers: JsonSettings
) -> list[str]:
    """Returns the names of the variables that it had to set."""
    settings.include(_OUR_TOOLS, "permissions", "allow")
    environment = settings.at(dict, "env")
    missing = {name: value for name, value in _ENVIRONMENT.items() if name not in environment}
    environment.update(missing)
    servers.at(dict, "mcpServers")["sayso"] = {
        "type": "stdio",
        "command": str(installation.sayso),
        "args": ["mcp"],
        "env": installation.environment,
        "alwaysLoad": True,
    }
    return list(missing)


def _open(installation: Installation) -> tuple[Receipt, JsonSettings, JsonSettings]:
    files = settings_files(installation.remote_home)
    receipt = installation.receipt(files[0])
    settings, servers = (JsonSettings(file, receipt.found_empty) for file in files)
    return receipt, settings, servers
