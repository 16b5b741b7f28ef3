"""Turning a tool call into what the person is shown. No argument is left out."""

import os
from collections.abc import Mapping
from typing import Any

from sayso.agents import patches
from sayso.agents.agent import CallDisplay
from sayso.agents.diffs import FileReader, unified_diff
from sayso.core.actions import Action, ToolCall, as_text
from sayso.core.text import clip, one_line, storable

# These change how long a command may take, not what it does.
_HARMLESS = ("description", "timeout")
_SHELLS = ("bash", "shell", "powershell", "run_shell_command")
_WRITERS = ("write", "write_file")
_EDITORS = ("edit", "replace")
_EVERYWHERE = ("replace_all", "allow_multiple")
_MAX_INSERTED_CHARS = 2**22  # Beyond this, an edit is shown once, without its surroundings.


def command(call: ToolCall, folder: str, key: str = "command") -> CallDisplay:
    purpose = call.input.get("description")
    action = Action(
        tool=call.tool,
        text=as_text(call.input[key]),
        options=_other_arguments(call.input, key, *_HARMLESS),
        folder=folder or None,
        purpose=clip(as_text(purpose), 500) or None,
    )
    return CallDisplay("Run a command", action)


def file_edit(
    call: ToolCall, folder: str, title: str, path: str, before: str, after: str, *shown: str
) -> CallDisplay:
    """`shown` names the arguments that the path and the diff stand for."""
    action = Action(
        tool=call.tool,
        text=storable(path),
        diff=storable(unified_diff(one_line(path, 500), before, after)),
        options=_other_arguments(call.input, *shown),
        folder=folder,
    )
    return CallDisplay(title, action)


def any_call(call: ToolCall, folder: str) -> CallDisplay:
    match call.input:
        case {"command": str()} if call.tool.lower() in _SHELLS:
            return command(call, folder)
    action = Action(tool=call.tool, text=as_text(call.input, indent=2), folder=folder or None)
    server, _, tool = call.tool.removeprefix("mcp__").partition("__")
    return CallDisplay(f"Use {tool} of {server}" if tool else f"Use {call.tool}", action)


def call_or_edit(call: ToolCall, folder: str, read_file: FileReader) -> CallDisplay:
    """Like `any_call`, but the agents' own file tools are shown as a diff."""
    tool = call.tool.lower()
    match call.input:
        case {"file_path": str(path), "content": str(content)} if tool in _WRITERS:
            before = read_file(os.path.join(folder, path))
            title = "Create a file" if before == "" else "Write over a file"
            shown = ("file_path", "content")
            return file_edit(call, folder, title, path, before or "", content, *shown)
        case {"file_path": str(path), "old_string": str(), "new_string": str()} if tool in _EDITORS:
            return _replacement(call, folder, read_file(os.path.join(folder, path)) or "")
        case {"file_path": str(path), "edits": [*edits]} if tool in _EDITORS:
            before = read_file(os.path.join(folder, path)) or ""
            if (after := _edited(before, edits)) is not None:
                shown = ("file_path", "edits")
                return file_edit(call, folder, "Edit a file", path, before, after, *shown)
        case {"patch": str(patch)} if tool == "apply_patch":
            return _patch(call, folder, patch)
    return any_call(call, folder)


def _replacement(call: ToolCall, folder: str, whole: str) -> CallDisplay:
    replacing = ("file_path", "old_string", "new_string")
    path, old, new = (call.input[name] for name in replacing)
    everywhere = any(call.input.get(name) for name in _EVERYWHERE)
    times = whole.count(old) if everywhere else old in whole
    if old and times and times * len(new) <= _MAX_INSERTED_CHARS:
        old, new = whole, whole.replace(old, new, times)
    shown = replacing if everywhere else replacing + _EVERYWHERE
    return file_edit(call, folder, "Edit a file", path, old, new, *shown)


def _edited(text: str, edits: list[Any]) -> str | None:
    """None unless each edit plainly replaces one passage, so that a diff tells all."""
    for edit in edits:
        match edit:
            case {"old_string": str(old), "new_string": str(new)} if len(edit) == 2 and old in text:
                text = text.replace(old, new, 1)
            case _:
                return None
    return text


def _patch(call: ToolCall, folder: str, patch: str) -> CallDisplay:
    action = Action(
        tool=call.tool,
        text=storable("\n".join(patches.files_in(patch))),
        diff=storable(patches.with_context_masked(patch)),
        options=_other_arguments(call.input, "patch", "file_path"),
        folder=folder or None,
    )
    return CallDisplay("Apply a patch", action)


def _other_arguments(arguments: Mapping[str, Any], *shown: str) -> str | None:
    others = {name: value for name, value in arguments.items() if name not in shown}
    return as_text(others) if others else None
