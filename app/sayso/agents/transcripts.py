"""Reading a turn's last reply from a transcript, for the agents whose hooks leave it out."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sayso.agents.fields import objects_in, text_in

MAX_FLUSH_SECONDS = 3.0
_MAX_TAIL_BYTES = 2**20

# The agent's words in one entry of a transcript, or None if the entry is not its message.
ReplyReader = Callable[[dict[str, Any]], str | None]


def last_reply(transcript: Path, ended_at: float, reply_in: ReplyReader) -> str:
    """Empty if it cannot be read. Agents write late, so it waits for a write after `ended_at`."""
    try:
        while transcript.stat().st_mtime < ended_at and time.time() < ended_at + MAX_FLUSH_SECONDS:
            time.sleep(0.05)
        if not transcript.is_file():
            return ""
        with transcript.open("rb") as file:
            file.seek(max(transcript.stat().st_size - _MAX_TAIL_BYTES, 0))
            lines = file.read(_MAX_TAIL_BYTES).splitlines()
    except (OSError, ValueError):
        return ""
    for line in reversed(lines):
        with suppress(ValueError, RecursionError):  # The first or last line may be cut.
            entry = json.loads(line)
            if isinstance(entry, dict) and (reply := reply_in(entry)) is not None:
                return reply
    return ""


def text_of(message: Mapping[str, Any], key: str = "content") -> str:
    """The text parts of a message, joined."""
    return "\n".join(filter(None, (text_in(part, "text") for part in objects_in(message, key))))
