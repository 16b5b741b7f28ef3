"""Calls of Sayso's own MCP tools, into which a hook writes the run that makes them."""

from typing import Any

from sayso.core.actions import ToolCall
from sayso.core.agents import RUN_ARGUMENT

OUR_TOOLS = "mcp__sayso__"


def naming_run(call: ToolCall, run: str) -> dict[str, Any] | None:
    """The arguments to stand in place of the model's. None for any other tool."""
    is_ours = call.tool.startswith(OUR_TOOLS)
    return call.input | {RUN_ARGUMENT: run} if is_ours and isinstance(call.input, dict) else None


def as_written(tool: str, arguments: object) -> object:
    """Without the run, so that a call is the same in each event that tells of it."""
    if tool.startswith(OUR_TOOLS) and isinstance(arguments, dict):
        return {key: value for key, value in arguments.items() if key != RUN_ARGUMENT}
    return arguments
