"""A run: one conversation or execution of a bot."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from sayso.core.notices import Outcome
from sayso.core.values import Name, Text, Value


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
