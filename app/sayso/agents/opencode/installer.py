"""Sayso's plugin for OpenCode, and its entry in the settings."""

import json
from importlib.resources import files
from pathlib import Path

from sayso.agents.installing import (
    WAITING_SECONDS,
    FileChange,
    Installation,
    Receipt,
    folder_named_by,
    left_alone,
    read_if_present,
)
from sayso.agents.json_settings import JsonSettings

NAME = "opencode"

_SIGNATURE = b"// Written by `sayso connect opencode`"
_HOOK_IN_TEMPLATE = b'["sayso-hook", "opencode"]'


def settings_files(home: Path | None = None) -> list[Path]:
    """The plugin, and the two names that the settings may have."""
    base = folder_named_by("XDG_CONFIG_HOME", home) or (home or Path.home()) / ".config"
    names = ("plugins/sayso.js", "opencode.json", "opencode.jsonc")
    return [base / "opencode" / name for name in names]


def connect(installation: Installation) -> list[FileChange]:
    plugin, plain, commented = settings_files(installation.remote_home)
    template = files("sayso").joinpath("agents", "opencode", "plugin.js").read_bytes()
    hook = json.dumps(installation.hook_words(NAME)).encode()
    changes = _plugin_changes(plugin, template.replace(_HOOK_IN_TEMPLATE, hook))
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
    changes = _plugin_changes(plugin, None) if _is_ours(plugin) else []
    for file in others:
        settings = JsonSettings(file, installation.receipt(plugin).found_empty, commented=True)
        settings.remove("mcp", "sayso")
        changes += settings.changes()
    return changes + installation.drop_receipt(plugin)


def is_installed() -> bool:
    return _is_ours(settings_files()[0])


def obstacle() -> str | None:
    return None  # No setting switches one plugin off.


def _is_ours(plugin: Path) -> bool:
    return (read_if_present(plugin) or b"").startswith(_SIGNATURE)


def _plugin_changes(plugin: Path, after: bytes | None) -> list[FileChange]:
    before = read_if_present(plugin)
    if before and not _is_ours(plugin):
        raise left_alone(plugin, "Sayso did not write it")
    return [] if before == after else [FileChange(plugin, before, after, is_program=True)]
