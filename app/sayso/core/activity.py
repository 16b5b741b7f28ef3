"""What agents did, in one line each."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Annotated

from pydantic import AwareDatetime, Field

from sayso.core.text import plural
from sayso.core.values import Text, Value

KEEP_CALLS = timedelta(days=30)
MAX_SEARCH_CHARS = 200

# Nearer to the calendar's ends, a time cannot be converted to UTC.
_Time = Annotated[
    AwareDatetime, Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))
]


class ActivityKind(StrEnum):
    PASSED = "passed"  # The check found nothing to hold.
    ORDERED = "ordered"
    RULE = "rule"
    COPIED = "copied"
    UNCHECKED = "unchecked"
    DENIED = "denied"  # By a rule or a Stop, with no question.
    REQUEST = "request"
    NOTICE = "notice"


WORTH_A_LOOK = tuple(kind for kind in ActivityKind if kind is not ActivityKind.PASSED)


class Passing(Value):
    """Why a call ran, or was denied, with no question."""

    kind: ActivityKind = ActivityKind.PASSED
    reason: str = ""  # The words that ordered it, the rule, or what the check found.
    copy_id: str | None = None


class Activity(Value):
    at: datetime
    kind: ActivityKind
    bot: str
    text: str  # Masked, and in one line.
    reason: str = ""  # For a request, how it stands; for a notice, its kind.
    project: str | None = None
    run: str | None = None
    item: str | None = None  # The id of its request or notice.
    copy_id: str | None = None  # Set while the copy can be restored.
    can_retry: bool = False  # Its request held a call, expired, and has not been dealt with.


class ActivityFilter(Value):
    words: Annotated[Text, Field(max_length=MAX_SEARCH_CHARS)] = ""  # All must occur.
    project: Text | None = None
    kinds: tuple[ActivityKind, ...] = ()  # Empty for all.
    since: _Time | None = None
    before: _Time | None = None


class ActivityPage(Value):
    rows: tuple[Activity, ...]  # Newest first.
    next: datetime | None = None  # The `before` of the next page, if there may be one.


class ActivitySummary(Value):
    """What happened since some time."""

    finished: int  # Turns and runs that reported their work done.
    checked: int  # Calls, whether they passed or not.
    held: int
    unanswered: int  # Requests that expired.
    copies: int
    unchecked: int
    projects: tuple[str, ...]  # To filter by: those of the last 30 days, latest first.

    def in_words(self, needing_you: int = 0) -> str:
        parts = {
            f"{self.finished:,} finished": self.finished,
            f"{needing_you:,} {'needs' if needing_you == 1 else 'need'} you": needing_you,
            f"{plural(self.checked, 'call')} checked": self.checked,
            f"{self.held:,} held": self.held,
            f"{self.unanswered:,} unanswered": self.unanswered,
            f"{self.copies:,} {'copy' if self.copies == 1 else 'copies'} kept": self.copies,
            f"{self.unchecked:,} unchecked": self.unchecked,
        }
        return " · ".join(text for text, count in parts.items() if count) or "Nothing happened."
