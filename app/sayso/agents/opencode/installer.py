"""Sayso's plugin for OpenCode, and its entry in the settings."""

from pathlib import Path

from sayso.agents import plugins
from sayso.agents.installing import (
    WAITING_SECONDS,
    FileChange,
    Installation,
    Receipt,
    folder_named_by,
)
from sayso.agents.json_settings import JsonSettings

NAME = "opencode"


def settings_files(home: Path | None = None) -> list[Path]:
    """The plugin, and the two names that the settings may have."""
    base = folder_named_by("XDG_CONFIG_HOME", home) or (home or Path.home()) / ".config"
    names = ("plugins/sayso.js", "opencode.json", "opencode.jsonc")
    return [base / "opencode" / name for name in names]


def connect(installation: Installation) -> list[FileChange]:
    plugin, plain, commented = settings_files(installation.remote_home)
    changes = plugins.installation(plugin, "opencode/plugin.js", installation.hook_words(NAME))
    found_empty = installation.receipt(plugin).found_empty
    file = commented if commented.exists() else plain
    settings = JsonSettings(file, found_empty, commented=True)
    if installation.sayso:
        settings.at(dict, "mcp")["sayso"] = {
            "type": "local",
            "command": [str(installation.sayso), "mcp"],
            "environment": installation.environment,
            "timeout": WAITING_SECONDS * 1_000,
        }
    receipt = Receipt(found_empty=frozenset(settings.found_empty))
    return installation.with_receipt(plugin, receipt, changes + settings.changes())


def disconnect(installation: Installation) -> list[FileChange]:
    plugin, *others = settings_files(installation.remote_home)
    changes = plugins.removal(plugin)
    for file in others:
        settings = JsonSettings(file, installation.receipt(plugin).found_empty, commented=True)
        settings.remove("mcp", "sayso")
        changes += settings.changes()
    return installation.without_receipt(plugin, changes)


def is_installed() -> bool:
    return plugins.is_ours(settings_files()[0])


def obstacle() -> str | None:
    return None  # No setting switches one plugin off.
