"""Reading a turn's last reply from a transcript, for the agents whose hooks leave it out."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sayso.agents.fields import objects_in, text_in

MAX_FLUSH_SECONDS = 3.0
_MAX_TAIL_BYTES = 2**20

# The agent's words in one entry of a transcript, or None if the entry is not its message.
ReplyReader = Callable[[dict[str, Any]], str | None]


class TurnMarks(NamedTuple):
    """The types of the entries with which a transcript begins and ends a turn."""

    begin: str
    end: str


def last_reply(
    transcript: Path, ended_at: float, reply_in: ReplyReader, marks: TurnMarks | None = None
) -> str:
    """Empty if it cannot be read. Agents write late, so it waits for a write after `ended_at`.

    That write may be of older entries, so with `marks` it also waits for the turn's end.
    """
    try:
        while time.time() < ended_at + MAX_FLUSH_SECONDS and (
            transcript.stat().st_mtime < ended_at or (marks and _is_in_turn(transcript, marks))
        ):
            time.sleep(0.05)
        replies = map(reply_in, _newest_first(transcript))
        return next((reply for reply in replies if reply is not None), "")
    except (OSError, ValueError):
        return ""


def _is_in_turn(transcript: Path, marks: TurnMarks) -> bool:
    types = (entry.get("type") for entry in _newest_first(transcript))
    return next((each for each in types if each in marks), None) != marks.end


def _newest_first(transcript: Path) -> Iterator[dict[str, Any]]:
    if not transcript.is_file():
        return
    with transcript.open("rb") as file:
        file.seek(max(transcript.stat().st_size - _MAX_TAIL_BYTES, 0))
        lines = file.read(_MAX_TAIL_BYTES).splitlines()
    for line in reversed(lines):
        with suppress(ValueError, RecursionError):  # The first or last line may be cut.
            if isinstance(entry := json.loads(line), dict):
                yield entry


def text_of(message: Mapping[str, Any], key: str = "content") -> str:
    """The text parts of a message, joined."""
    return "\n".join(filter(None, (text_in(part, "text") for part in objects_in(message, key))))
