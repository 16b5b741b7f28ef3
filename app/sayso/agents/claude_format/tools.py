"""Giving an agent's tools the names that Claude Code uses, so that one rule serves all agents."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from sayso.agents import patches
from sayso.agents.fields import text_in
from sayso.agents.own_tools import OUR_TOOLS, as_written
from sayso.core.agents import harmless_tools

_FILE_TOOLS = ("Read", "Write", "Edit")
_SHELL_TOOLS = ("Bash", "run_shell_command", "monitor")


@dataclass(frozen=True)
class Tools:
    # They read, or only arrange the conversation. A fetch does not: a URL can carry data away.
    read_only: Collection[str]
    names: Mapping[str, str] = field(default_factory=dict)
    file_arguments: Mapping[str, str] = field(default_factory=dict)  # Of Read, Write and Edit.
    folder_argument: str = ""  # Where a command runs, if not in the agent's own folder.
    mcp_separator: str = ""  # Between server and tool, where it does not write `mcp__a__b`.

    def usual(self, tool: str, arguments: object) -> tuple[str, object]:
        """The call under its usual names."""
        tool = self.names.get(tool, tool)
        if self.mcp_separator and self.mcp_separator in tool:
            server, _, name = tool.rpartition(self.mcp_separator)
            tool = f"mcp__{server}__{name}"
        match arguments:
            case str(patch) | {"input": str(patch)} if tool == "Edit" and patches.files_in(patch):
                return "apply_patch", patches.as_input(patch)
            case dict() if tool in _FILE_TOOLS:
                return tool, renamed(arguments, self.file_arguments)
        return tool, as_written(tool, arguments)

    def folder_of(self, tool: str, arguments: Mapping[str, object]) -> str:
        """The folder that a command names. Any other tool stays in the agent's own."""
        is_command = self.names.get(tool, tool) in _SHELL_TOOLS
        return text_in(arguments, self.folder_argument) if is_command else ""

    def only_reads(self, tool: str) -> bool:
        return tool in self.read_only or is_harmless_own(tool)


def is_harmless_own(tool: str) -> bool:
    return tool in harmless_tools(OUR_TOOLS)


def renamed(arguments: Mapping[str, object], names: Mapping[str, str]) -> dict[str, object]:
    """A stray `file_path`, which the agent would ignore, must not stand for the real one."""
    kept = {key: value for key, value in arguments.items() if key not in names}
    return kept | {new: arguments[old] for old, new in names.items() if old in arguments}
