"""The caps on what was said, which the jobs of a turn share."""

from typing import Any

from sayso.core.errors import InvalidInput
from sayso.core.text import clip_middle

MAX_MESSAGE_CHARS = 4_000
MAX_RECENT_MESSAGES = 8


def trimmed(state: dict[str, Any]) -> dict[str, Any]:
    """With both ends of each long text, and only the latest of the recent messages."""
    kept = {
        key: clip_middle(value, MAX_MESSAGE_CHARS) if isinstance(value, str) else value
        for key, value in state.items()
    }
    if "recent_messages" in state:
        kept["recent_messages"] = state["recent_messages"][-MAX_RECENT_MESSAGES:]
        if not all(isinstance(message, dict | str) for message in kept["recent_messages"]):
            raise InvalidInput("state.recent_messages: each is an object: role, text")
    return kept
