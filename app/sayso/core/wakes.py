"""A task is work that spans runs. A wake is a stored, one-shot timer that brings its bot back."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from sayso.core.callers import RESERVED_PREFIX
from sayso.core.times import clock_time
from sayso.core.values import Name, Seconds, Text, Value

MAX_NOTES_CHARS = 10_000
DEFAULT_LEASE_SECONDS = 60.0


def _check_task_name(name: str) -> str:
    if name.lstrip().lower().startswith(RESERVED_PREFIX):
        raise ValueError(f"names that begin with {RESERVED_PREFIX!r} are reserved")
    if "/" in name or name in (".", "..") or not name.isprintable():
        raise ValueError("must be printable, and one part of a URL's path, with no slash")
    return name


def _check_notes(notes: str) -> str:
    if not notes.strip():
        raise ValueError("must say what to do on waking")
    if len(notes) > MAX_NOTES_CHARS:
        raise ValueError(f"must be at most {MAX_NOTES_CHARS:,} characters")
    return notes


TaskName = Annotated[Name, AfterValidator(_check_task_name)]

WAKE_OPENING = "The wake that you set in Sayso"  # Of the prompt that brings a coding agent back.


class WakeStatus(StrEnum):
    SCHEDULED = "scheduled"
    CLAIMED = "claimed"
    UNDELIVERED = "undelivered"  # The person has been told. A client may still claim it.
    CONSUMED = "consumed"
    REPLACED = "replaced"
    CLEARED = "cleared"
    CANCELLED = "cancelled"
    EXPIRED = "expired"

    @property
    def is_open(self) -> bool:
        return self in (WakeStatus.SCHEDULED, WakeStatus.CLAIMED, WakeStatus.UNDELIVERED)


class BotRef(Value):
    """Who speaks, where the token does not say."""

    bot: Name | None = None
    run: Name | None = None


class TaskRef(BotRef):
    task: TaskName


class SetWake(BotRef):
    """What a bot sends to set its task's wake. A bound holds for the task, and only tightens."""

    at: Name
    notes: Annotated[Text, AfterValidator(_check_notes)]
    key: Name | None = None  # Makes a retry safe.
    max_attempts: Annotated[int, Field(strict=True, ge=1, le=1_000_000)] | None = None
    deadline: Name | None = None


class Claim(BotRef):
    task: TaskName | None = None
    lease: Seconds = DEFAULT_LEASE_SECONDS


class Ack(BotRef):
    claim: Name | None = None  # With it, a claim that has passed to another is refused.


class Handover(Value):
    """The person gives a task to `bot`."""

    bot: Name
    person: Name | None = None  # Whose task, if several people have one of that name.


class Wake(Value):
    """A one-shot timer that brings `bot` back to `task` at `at`, with its `notes`."""

    id: str
    person: str
    bot: str
    task: str
    at: datetime
    notes: str
    status: WakeStatus
    remark: str = ""  # Why it was not delivered, or how it ended.
    attempt: int
    max_attempts: int | None = None
    deadline: datetime | None = None
    created_at: datetime
    ended_at: datetime | None = None

    def standing(self, now: datetime | None = None) -> str:
        """Such as `waiting until 15:30`."""
        now = now or datetime.now(UTC)
        if self.status is not WakeStatus.SCHEDULED:
            return self.status.value
        return f"waiting until {clock_time(self.at, now)}" if self.at > now else "due"


class ClaimedWake(Wake):
    """A wake reserved for one client. Unless consumed by `leased_until`, it is offered again."""

    claim: str
    leased_until: datetime


class Task(Value):
    name: str
    person: str
    bot: str
    attempts: int = 0  # How many of its wakes were consumed.
    max_attempts: int | None = None
    deadline: datetime | None = None
    finished_at: datetime | None = None


class TaskContext(Task):
    """What a bot needs to pick a task up again."""

    scheduled: Wake | None = None
    consumed: tuple[Wake, ...] = ()  # The latest, oldest first.
