"""The notes that the hook leaves of calls that it could not get checked.

`sayso/hook.py` writes them, one line a call: `TIME AGENT CAUSE OUTCOME`.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from sayso.system.paths import Paths


def note_quit(paths: Paths) -> None:
    """Record that the person ended the hub, so that the calls until its next start are no news."""
    with suppress(OSError):  # At worst, they get a notice that they did not need.
        paths.quit_marker.touch()
        now = time.time()  # A file's own time lags the clock that the hook's notes go by.
        os.utime(paths.quit_marker, (now, now))


def take_quit(paths: Paths) -> datetime | None:
    """When the person ended the last hub, if they did. The record is removed."""
    with suppress(OSError):
        quit_at = paths.quit_marker.stat().st_mtime
        paths.quit_marker.unlink()
        return datetime.fromtimestamp(quit_at, UTC)
    return None


@contextmanager
def taking_notes(paths: Paths) -> Iterator[bytes]:
    """The notes so far. They are removed afterwards, unless the block raises."""
    # Hooks may append at any moment, so the file is first moved out of their way.
    taken, notes = paths.unchecked_calls.with_suffix(".taken"), b""
    with suppress(OSError):
        if not taken.exists():
            os.rename(paths.unchecked_calls, taken)
        notes = taken.read_bytes()
    yield notes
    with suppress(OSError):
        taken.unlink()
