"""A run: one conversation or execution of a bot."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field

from sayso.core.actions import Risk
from sayso.core.notices import Outcome
from sayso.core.requests import DEFAULT_TIMEOUT, Request
from sayso.core.values import Name, Seconds, Text, Value


class RunStatus(StrEnum):
    WORKING = "working"
    COMPLETED = "completed"
    FAILED = "failed"


class Run(Value):
    id: str
    bot: str
    task: str | None = None
    status: RunStatus
    outcome: Outcome | None = None
    updated_at: datetime


class Launch(Value):
    """What a launcher sends to start a run."""

    bot: Name
    task: Text | None = None


class Launched(Value):
    id: str
    token: str  # Good for this run alone, until it ends.


class Exit(Value):
    """How a launched run ended, with the end of what it printed."""

    code: Annotated[int, Field(strict=True)]
    output: Text = ""


class CallCheck(Value):
    """A tool call that a bot is about to make."""

    bot: Name
    tool: Name
    input: Any = None
    run: Name | None = None
    key: Name | None = None
    task: Text | None = None
    folder: Text | None = None
    timeout: Seconds = DEFAULT_TIMEOUT


class CheckedCall(Value):
    """With no request, the call may run."""

    risk: Risk | None = None
    request: Request | None = None


class StepReport(Value):
    """A tool call that a bot has made."""

    bot: Name
    tool: Name
    input: Any = None
    result: Any = None
    run: Name | None = None
    task: Text | None = None
