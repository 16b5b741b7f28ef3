"""Queued actions: proposed now, decided later, and executed at most once."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field

from sayso.core.permits.rules import Tier
from sayso.core.values import Flag, Line, Name, Seconds, Text, Value

OPEN_FOR = 24 * 3_600.0
CLAIM_SECONDS = 30.0


class ActionStatus(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    DENIED = "denied"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    UNKNOWN = "outcome unknown"  # Its executor went silent. It is never run again.


UNFINISHED = (ActionStatus.PENDING, ActionStatus.APPROVED, ActionStatus.RUNNING)


class Proposal(Value):
    """What a bot sends to queue an action. Its permission key is `{type}:{key}`."""

    bot: Name
    type: Annotated[Name, Field(pattern=r"^[^\s:]+$")]
    description: Line
    payload: Any = None
    key: Line | None = None
    tier: Tier = Tier.MEDIUM
    timeout: Seconds = OPEN_FOR
    once: Name | None = None  # Proposing again under this name gives the first action.
    run: Name | None = None
    project: Text | None = None
    machine: Name | None = None
    team: Name | None = None
    to_team: Flag = False


class QueuedAction(Value):
    """An action that a bot proposed, with its status and, once it has run, its result."""

    id: str
    bot: str
    type: str
    description: str
    payload: Any = None
    permission: str
    tier: Tier
    status: ActionStatus
    request: str | None = None  # The id of the request, if the person was asked.
    decided_by: str | None = None
    note: str = ""
    result: Any = None
    created_at: datetime
    updated_at: datetime


class Claim(Value):
    """`claim` is a name that the executor makes up, anew for each action."""

    bot: Name
    claim: Name
    types: tuple[Name, ...] | None = None


class Renewal(Value):
    claim: Name


class Execution(Renewal):
    """How it went."""

    ok: Flag
    result: Any = None
