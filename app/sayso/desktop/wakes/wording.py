"""A wake, in a person's words."""

import re

from sayso.core.text import one_line
from sayso.core.times import clock_time
from sayso.core.wakes import Wake, WakeStatus

_STANDINGS = {
    WakeStatus.SCHEDULED: "Due now",
    WakeStatus.CLAIMED: "Waking now",
    WakeStatus.UNDELIVERED: "Could not be woken",
    WakeStatus.CONSUMED: "Came back",
    WakeStatus.REPLACED: "Replaced by a later wake",
    WakeStatus.CLEARED: "No longer needed",
    WakeStatus.CANCELLED: "Cancelled",
    WakeStatus.EXPIRED: "Gave up",
}
# A coding agent's task is named after its conversation.
_CONVERSATION_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}|ses_\w{20,}|[0-9a-f]{16,}")


def standing_of(wake: Wake) -> str:
    is_ahead = wake.standing().startswith("waiting")
    return f"Comes back at {clock_time(wake.at)}" if is_ahead else _STANDINGS[wake.status]


def task_name(wake: Wake) -> str:
    """Empty if its name is only an id."""
    return "" if _CONVERSATION_ID.search(wake.task) else one_line(wake.task, 200)
