"""A notice: something the person is told. It takes no answer."""

from datetime import datetime
from enum import StrEnum
from typing import Literal, Self

from pydantic import field_validator

from sayso.core.actions import Step
from sayso.core.credentials import mask_text
from sayso.core.kinds import Kind
from sayso.core.values import Name, Text, Value

NOTICE_KINDS = tuple(kind for kind in Kind if not kind.takes_answer)


class Loudness(StrEnum):
    NORMAL = "normal"
    QUIET = "quiet"  # Shown with no sound.
    UNSHOWN = "unshown"  # Only listed.


class Outcome(Value):
    """The decision model's finding that a finished run did not get its task done."""

    kind: Literal["blocked"] = "blocked"
    probability: float
    claim: str | None = None  # The words of the reply that the turn's steps contradict.


class Report(Value):
    """What a bot sends to post a notice."""

    bot: Name
    kind: Kind = Kind.DONE
    body: Text
    run: Name | None = None
    task: Text | None = None
    key: Name | None = None  # Makes a retry safe.

    @field_validator("kind", mode="before")
    @classmethod
    def _check_kind(cls, kind: object) -> object:
        if kind not in NOTICE_KINDS:
            raise ValueError(f"must be one of {', '.join(NOTICE_KINDS)}")
        return kind

    def masked(self) -> Self:
        task = self.task and mask_text(self.task)
        return self.model_copy(update={"body": mask_text(self.body), "task": task})


class Notice(Report):
    """A notice as the hub holds it."""

    id: str
    seq: int  # Of the event that posted it.
    created_at: datetime
    opened_at: datetime | None = None  # When it was dismissed, replied to or overtaken.
    read_at: datetime | None = None
    loudness: Loudness = Loudness.NORMAL
    outcome: Outcome | None = None
    steps: tuple[Step, ...] = ()
    question: str | None = None  # The question or offer that a finished turn's reply ends with.

    @property
    def is_open(self) -> bool:
        """Whether it still counts as waiting for the person."""
        return self.kind.blocked and self.opened_at is None

    @property
    def notifies(self) -> bool:
        return self.loudness is not Loudness.UNSHOWN

    @property
    def gist(self) -> str:
        return self.question or self.body
