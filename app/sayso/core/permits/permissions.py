"""The permission that a tool call needs."""

import re
import shlex
from urllib.parse import urlsplit

from sayso.core.actions import Risk, ToolCall
from sayso.core.permits.bounds import normal_path
from sayso.core.permits.rules import EDIT, SHELL, Permission, Tier
from sayso.core.text import storable

_SHELL_TOOL = re.compile(r"bash|(local_|run_)?shell(_command)?|exec_command", re.IGNORECASE)
_EDIT_TOOL = re.compile(r"(multi|notebook)?edit|write(_file)?|replace|apply_patch", re.IGNORECASE)
_FETCH_TOOL = re.compile(r"(web_?)?fetch", re.IGNORECASE)


def key_of(call: ToolCall, folder: str = "") -> str:
    """`shell:COMMAND`, `edit:PATH`, `fetch:HOST`, or else `tool:NAME`."""
    if _SHELL_TOOL.fullmatch(call.tool) and (line := _command_line(call.input)).strip():
        return SHELL + storable(line.strip(" \t\n"))
    match call.input:
        case {"command": str(command)} if command.strip():
            # Not a language that prefixes are read in, but never as wide as the whole tool.
            return f"{'_'.join(call.tool.lower().split())[:200]}:{storable(command.strip())}"
        case {"file_path": str(path)} | {"notebook_path": str(path)} if _edits(call, path):
            return edit_key(path, folder)
        case {"url": str(url)} if _FETCH_TOOL.fullmatch(call.tool) and (host := _host(url)):
            return f"fetch:{storable(host)}"
    return f"tool:{storable(call.tool)}"


def has_own_keys(tool: str) -> bool:
    """Whether its calls are keyed by their command, file or host, and never as `tool:NAME`."""
    return any(kind.fullmatch(tool) for kind in (_SHELL_TOOL, _EDIT_TOOL, _FETCH_TOOL))


def raised(claimed: Tier, risk: Risk | None) -> Tier:
    """The risk check can raise a tier, and never lowers it. Only high stops a trivial call."""
    if risk and risk.level == "high":
        return Tier.HIGH
    return Tier.MEDIUM if claimed is Tier.LOW and risk and risk.level == "medium" else claimed


def permission_for(call: ToolCall, folder: str, risk: Risk | None) -> Permission | None:
    """For an agent's prompt. A call that asks to leave its sandbox is beyond any allow rule."""
    if call.leaves_sandbox:
        return None
    key = key_of(call, folder)
    if key.startswith("tool:") and _EDIT_TOOL.fullmatch(call.tool):
        return None  # A patch of several files, whose rule would cover every file.
    return Permission(key=key, tier=Tier(risk.level) if risk else Tier.MEDIUM)


def _command_line(given: object) -> str:
    """Shell tools take a line or a list of words, bare or under one of two names."""
    if isinstance(given, dict):
        given = given.get("command", given.get("cmd"))
    if isinstance(given, list) and all(isinstance(word, str) for word in given):
        return shlex.join(given)
    return given if isinstance(given, str) else ""


def edit_key(path: str, folder: str) -> str:
    return EDIT + storable(normal_path(path, folder))


def _edits(call: ToolCall, path: str) -> bool:
    return bool(path.strip() and _EDIT_TOOL.fullmatch(call.tool))


def _host(url: str) -> str | None:
    try:
        return None if "\\" in url else urlsplit(url).hostname
    except ValueError:
        return None
