"""What agents did, in one line each."""

from datetime import datetime
from enum import StrEnum

from sayso.core.values import Value


class ActivityKind(StrEnum):
    PASSED = "passed"  # The check found nothing to hold.
    ORDERED = "ordered"
    RULE = "rule"
    COPIED = "copied"
    UNCHECKED = "unchecked"
    REQUEST = "request"
    NOTICE = "notice"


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
    reason: str = ""
    project: str | None = None
    run: str | None = None
    item: str | None = None  # The id of its request or notice.
    copy_id: str | None = None
