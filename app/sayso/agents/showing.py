"""Turning a tool call into what the person is shown. No argument is left out."""

from collections.abc import Mapping
from typing import Any

from sayso.agents.agent import Shown
from sayso.agents.diffs import unified_diff
from sayso.core.actions import Action, ToolCall, as_text
from sayso.core.text import clip, one_line, storable

# These change how long a command may take, not what it does.
_HARMLESS = ("description", "timeout")
_SHELLS = ("bash", "shell", "powershell")


def command(call: ToolCall, folder: str, key: str = "command") -> Shown:
    purpose = call.input.get("description")
    action = Action(
        tool=call.tool,
        text=as_text(call.input[key]),
        options=_other_arguments(call.input, key, *_HARMLESS),
        folder=folder or None,
        purpose=clip(as_text(purpose), 500) or None,
    )
    return Shown("Run a command", action)


def file_edit(
    call: ToolCall, folder: str, title: str, path: str, before: str, after: str, *shown: str
) -> Shown:
    """`shown` names the arguments that the path and the diff stand for."""
    action = Action(
        tool=call.tool,
        text=storable(path),
        diff=storable(unified_diff(one_line(path, 500), before, after)),
        options=_other_arguments(call.input, *shown),
        folder=folder,
    )
    return Shown(title, action)


def any_call(call: ToolCall, folder: str) -> Shown:
    match call.input:
        case {"command": str()} if call.tool.lower() in _SHELLS:
            return command(call, folder)
    action = Action(tool=call.tool, text=as_text(call.input, indent=2), folder=folder or None)
    server, _, tool = call.tool.removeprefix("mcp__").partition("__")
    return Shown(f"Use {tool} of {server}" if tool else f"Use {call.tool}", action)


def _other_arguments(arguments: Mapping[str, Any], *shown: str) -> str | None:
    others = {name: value for name, value in arguments.items() if name not in shown}
    return as_text(others) if others else None
