"""Sayso's entries in the settings of an agent with hooks and MCP servers in JSON files."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sayso.agents.agent import Agent
from sayso.agents.installing import (
    WAITING_SECONDS,
    WATCHING_SECONDS,
    FileChange,
    Installation,
    Receipt,
    folder_named_by,
)
from sayso.agents.json_settings import Hooks, JsonFiles, JsonSettings

_WAITING_EVENTS = ("pretooluse", "permissionrequest")


class JsonInstaller(Agent):
    folder: str  # Of its settings, in the home folder.
    folder_variable = ""  # Names another.
    hooks_file: str
    servers_file = "mcp.json"
    hook_events: tuple[str, ...]
    hook_timeout = WAITING_SECONDS  # For the events at which a call can be held.
    waiting_options: Mapping[str, object] = {}  # More for those events' entries.
    server_options: Mapping[str, object] = {}
    # Its entries stand in no groups, and the file has a `version`.
    has_flat_hooks = False
    # What follows the command on POSIX, if the agent would deny every call once Sayso is removed.
    if_missing = ""

    def settings_files(self, home: Path | None = None) -> list[Path]:
        folder = folder_named_by(self.folder_variable, home) or (home or Path.home()) / self.folder
        return [folder / name for name in dict.fromkeys((self.hooks_file, self.servers_file))]

    def connect(self, installation: Installation) -> list[FileChange]:
        paths, receipt, files = self._open(installation)
        is_unversioned = self.has_flat_hooks and "version" not in files[paths[0]].data
        if is_unversioned:
            files[paths[0]].data["version"] = 1
        changes = self.set_hooks(files, installation, self._hooks(installation))
        if installation.sayso:
            server: dict[str, object] = {"command": str(installation.sayso), "args": ["mcp"]}
            server |= {"env": installation.environment, **self.server_options}
            files[self._servers_path(paths)].at(dict, "mcpServers")["sayso"] = server
        added = receipt.added.union(["version"] * is_unversioned)
        receipt = Receipt(added=added, found_empty=files.found_empty)
        return installation.with_receipt(paths[0], receipt, changes + files.changes())

    def disconnect(self, installation: Installation) -> list[FileChange]:
        paths, receipt, files = self._open(installation)
        changes = self.set_hooks(files, installation, {})
        if receipt.added and not files[paths[0]].get("hooks"):  # Other hooks need the version.
            files[paths[0]].data.pop("version", None)
        files[self._servers_path(paths)].remove("mcpServers", "sayso")
        return installation.without_receipt(paths[0], changes + files.changes())

    def set_hooks(
        self, files: JsonFiles, installation: Installation, hooks: Hooks
    ) -> list[FileChange]:
        """Make these Sayso's only hooks. Returns the changes to any file that is not JSON."""
        path = self.settings_files(installation.remote_home)[0]
        files[path].set_hooks(hooks, is_flat=self.has_flat_hooks)
        return []

    def is_installed(self) -> bool:
        return JsonSettings(self.settings_files()[0], commented=True).has_our_hooks()

    def obstacle(self) -> str | None:
        settings = JsonSettings(self.settings_files()[0], commented=True)
        if settings.get("disableAllHooks"):
            return f"its hooks are switched off; remove disableAllHooks from {settings.path}"
        return None

    def _hooks(self, installation: Installation) -> Hooks:
        command = installation.hook_command(self.name, powershell=True)
        if self.if_missing and (sys.platform != "win32" or installation.remote_home):
            command += f" || {self.if_missing}"
        entry: dict[str, Any] = {"type": "command", "command": command, "timeout": WATCHING_SECONDS}
        waiting = entry | {"timeout": self.hook_timeout, **self.waiting_options}
        return {
            event: [waiting if event.lower() in _WAITING_EVENTS else entry]
            for event in self.hook_events
        }

    def _open(self, installation: Installation) -> tuple[list[Path], Receipt, JsonFiles]:
        paths = self.settings_files(installation.remote_home)
        receipt = installation.receipt(paths[0])
        return paths, receipt, JsonFiles(receipt.found_empty)

    def _servers_path(self, paths: list[Path]) -> Path:
        return next(path for path in paths if path.name == self.servers_file)
