"""When an alert is repeated, and when it is held back."""

from datetime import UTC, datetime, timedelta

from pydantic import AwareDatetime

from sayso.core.values import Value

FIRST_GAP = timedelta(minutes=5)
MAX_GAP = timedelta(hours=4)
UNTIL_RESUMED = datetime(9000, 1, 1, tzinfo=UTC)
PAUSE_SUBJECT = "pause"  # Of the event that tells of a change.

_MAX_DOUBLINGS = 16


class PauseState(Value):
    """A person's alerts wait until this time, on every surface. None means that they do not."""

    until: AwareDatetime | None = None


def gap_after(alerts: int) -> timedelta:
    """How long a request that was announced so many times waits for its next reminder."""
    return min(FIRST_GAP * (1 << min(alerts - 1, _MAX_DOUBLINGS)), MAX_GAP)
