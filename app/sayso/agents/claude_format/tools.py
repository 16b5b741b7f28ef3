"""Giving an agent's tools the names that Claude Code uses, so that one rule serves all agents."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from sayso.agents import patches
from sayso.agents.fields import text_in
from sayso.agents.own_tools import OUR_TOOLS, as_written
from sayso.core.agents import harmless_tools

_FILE_TOOLS = ("Read", "Write", "Edit")
_SHELL_TOOLS = ("Bash", "run_shell_command", "monitor")
# The risk check would move the call to such a folder, where the agent ignores the argument or the
# event's folder allows for it already.
_FOLDER_ARGUMENTS = ("cwd", "workdir", "dir_path")


@dataclass(frozen=True)
class Tools:
    # They read, or only arrange the conversation. A fetch does not: a URL can carry data away.
    read_only: Collection[str]
    names: Mapping[str, str] = field(default_factory=dict)
    file_arguments: Mapping[str, str] = field(default_factory=dict)  # Of Read, Write and Edit.
    folder_arguments: Collection[str] = ()  # Where a command runs, if not in the agent's folder.
    mcp_separator: str = ""  # Between server and tool, where it does not write `mcp__a__b`.

    def usual(self, tool: str, arguments: object) -> tuple[str, object]:
        """The call under its usual names."""
        tool = self._usual_name(tool)
        if isinstance(arguments, str) and arguments.startswith("{"):
            with suppress(ValueError, RecursionError):
                arguments = json.loads(arguments)
        match arguments:
            case str(patch) | {"input": str(patch)} | {"patch": str(patch)} if (
                tool == "Edit" and patches.files_in(patch)
            ):
                return "apply_patch", patches.as_input(patch)
            case dict() if tool in _FILE_TOOLS + _SHELL_TOOLS:
                kept = {k: v for k, v in arguments.items() if k.lower() not in _FOLDER_ARGUMENTS}
                if (folder := self.folder_of(tool, arguments)) and kept != arguments:
                    kept["directory"] = folder  # In another folder, it is another call.
                return tool, renamed(kept, self.file_arguments) if tool in _FILE_TOOLS else kept
        return tool, as_written(tool, arguments)

    def folder_of(self, tool: str, arguments: Mapping[str, object]) -> str:
        """The folder that a command names. Any other tool stays in the agent's own."""
        keys = self.folder_arguments if self.names.get(tool, tool) in _SHELL_TOOLS else ()
        return next(filter(None, (text_in(arguments, key) for key in keys)), "")

    def only_reads(self, tool: str) -> bool:
        return tool in self.read_only or is_harmless_own(tool)

    def _usual_name(self, tool: str) -> str:
        tool = self.names.get(tool, tool)
        if not self.mcp_separator or self.mcp_separator not in tool:
            return tool
        server, _, name = tool.rpartition(self.mcp_separator)
        if "_" not in name:  # As in `db-drop-table`, whose verb must stay with the tool.
            server, _, name = tool.partition(self.mcp_separator)
        return f"mcp__{server}__{name}"


def is_harmless_own(tool: str) -> bool:
    return tool in harmless_tools(OUR_TOOLS)


def renamed(arguments: Mapping[str, object], names: Mapping[str, str]) -> dict[str, object]:
    """A stray `file_path`, which the agent would ignore, must not stand for the real one."""
    kept = {key: value for key, value in arguments.items() if key not in names}
    return kept | {new: arguments[old] for old, new in names.items() if old in arguments}
