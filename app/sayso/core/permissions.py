"""The permission that a tool call needs."""

from sayso.core.actions import Risk, ToolCall
from sayso.core.rules import Permission


def permission_for(call: ToolCall, folder: str, risk: Risk | None) -> Permission | None:
    return None
