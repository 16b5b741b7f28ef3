"""A run: one conversation or execution of a bot."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from sayso.core.notices import Outcome
from sayso.core.values import Name, Text, Value
from sayso.core.wakes import TaskName


class RunStatus(StrEnum):
    WORKING = "working"
    WAITING = "waiting"  # It yielded to its task's wake.
    COMPLETED = "completed"
    FAILED = "failed"


class Run(Value):
    id: str
    bot: str
    task: str | None = None  # What it was asked to do, in words.
    task_name: str | None = None
    team: str | None = None
    waiting_until: datetime | None = None  # The time of the wake that was set during it.
    status: RunStatus
    outcome: Outcome | None = None
    updated_at: datetime


class Launch(Value):
    """What a launcher sends to start a run."""

    bot: Name
    task: Text | None = None
    task_name: TaskName | None = None
    team: Name | None = None  # It owns the run, and so every request of the run.
    claim: Name | None = None  # Of a wake, which the run's start consumes.
    key: Name | None = None  # Makes a retry safe: it gets the same run, with a new token.


class Launched(Value):
    id: str
    token: str  # Good for this run alone, until it ends.


class Exit(Value):
    """How a launched run ended, with the end of what it printed."""

    code: Annotated[int, Field(strict=True)]
    output: Text = ""
