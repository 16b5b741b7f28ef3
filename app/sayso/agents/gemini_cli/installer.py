"""Sayso's entries in Gemini CLI's settings."""

import sys
from pathlib import Path

from sayso.agents.installing import (
    STATUS_MESSAGE,
    WAITING_SECONDS,
    WATCHING_SECONDS,
    FileChange,
    Installation,
    Receipt,
    folder_named_by,
)
from sayso.agents.json_settings import JsonSettings, command_hooks
from sayso.core.agents import harmless_tools

NAME = "gemini-cli"

_OUR_TOOLS = harmless_tools("mcp_sayso_")
_WAITING, _WATCHING = WAITING_SECONDS * 1_000, WATCHING_SECONDS * 1_000  # It counts in ms.
_HOOK_TIMEOUTS = {
    "SessionStart": _WATCHING,
    "BeforeAgent": _WATCHING,
    "BeforeTool": _WAITING,
    "Notification": _WATCHING,
    "AfterTool": _WATCHING,
    "AfterAgent": _WATCHING,
    "SessionEnd": _WATCHING,
}


def settings_files(home: Path | None = None) -> list[Path]:
    user = folder_named_by("GEMINI_CLI_HOME", home) or home or Path.home()
    return [user / ".gemini" / "settings.json"]


def connect(installation: Installation) -> list[FileChange]:
    settings = _open(installation)
    command = installation.hook_command(NAME, powershell=True)
    if sys.platform != "win32" or installation.remote_home:
        command += " || true"  # Else, once Sayso is removed, it would deny every call.
    hooks = command_hooks(command, _HOOK_TIMEOUTS)
    hooks["BeforeTool"][0]["name"] = STATUS_MESSAGE["statusMessage"]  # It shows a hook's name.
    settings.set_hooks(hooks)
    if installation.sayso:
        settings.at(dict, "mcpServers")["sayso"] = {
            "command": str(installation.sayso),
            "args": ["mcp"],
            # It keeps what looks like a secret from a server, unless that is named.
            "env": installation.environment | {"SAYSO_TOKEN": "$SAYSO_TOKEN"},
            "timeout": _WAITING,
        }
        settings.include(_OUR_TOOLS, "tools", "allowed")
    receipt = Receipt(found_empty=frozenset(settings.found_empty))
    return installation.with_receipt(settings.path, receipt, settings.changes())


def disconnect(installation: Installation) -> list[FileChange]:
    settings = _open(installation)
    settings.set_hooks({})
    settings.remove("mcpServers", "sayso")
    settings.exclude(_OUR_TOOLS, "tools", "allowed")
    return installation.without_receipt(settings.path, settings.changes())


def is_installed() -> bool:
    return JsonSettings(settings_files()[0], commented=True).has_our_hooks()


def obstacle() -> str | None:
    settings = JsonSettings(settings_files()[0], commented=True)
    if settings.get("hooksConfig", "enabled") is False:
        return f"its hooks are switched off; remove hooksConfig.enabled from {settings.path}"
    if "sayso" in str(settings.get("hooksConfig", "disabled")).lower():
        return f"Sayso's hook is switched off; remove it from hooksConfig in {settings.path}"
    return None


def _open(installation: Installation) -> JsonSettings:
    (file,) = settings_files(installation.remote_home)
    return JsonSettings(file, installation.receipt(file).found_empty, commented=True)
