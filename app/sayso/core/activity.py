"""What agents did, in one line each."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import AwareDatetime, Field

from sayso.core.values import Text, Value

MAX_SEARCH_CHARS = 200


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
    """Why a call ran with no question."""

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


class ActivityFilter(Value):
    words: Annotated[Text, Field(max_length=MAX_SEARCH_CHARS)] = ""  # All must occur.
    project: Text | None = None
    kinds: tuple[ActivityKind, ...] = ()  # Empty for all.
    since: AwareDatetime | None = None
    before: AwareDatetime | None = None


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
