"""Copies that Sayso keeps of what a call is about to destroy, and putting them back."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Literal

from sayso.core.errors import Conflict
from sayso.core.values import Name, Value

MAX_LISTED_STEPS = 1_000


class CannotKeep(Conflict):
    """No copy can be made. The message is a sentence that says why."""


@dataclass(frozen=True)
class GitLoss:
    """Something in a repository that a call would leave unreachable."""

    repository: Path  # Its working tree.
    kind: Literal["branch", "remote-branch", "stash", "index"]
    name: str = ""  # Such as "main" or "origin/main"; a stash's message.
    commit: str = ""  # Its tip. The index has none.
    new_commit: str = ""  # Where the call leaves a branch that it moves.
    paths: tuple[str, ...] = ()  # Of the index: entries to keep even if they match HEAD.


@dataclass(frozen=True)
class Losses:
    """What must be copied before a call runs."""

    paths: tuple[Path, ...] = ()  # Absolute. A folder stands for all in it; links are not followed.
    git: tuple[GitLoss, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.paths or self.git)


@dataclass(frozen=True)
class CallSource:
    """The call that a copy is kept for."""

    project: str
    bot: str
    run: str | None
    command: str


class Copy(Value):
    id: str
    created_at: datetime
    project: str
    bot: str
    run: str | None = None
    command: str  # Masked, and in one line.
    summary: str  # Such as "3 files in research/".
    size: int
    restored_at: datetime | None = None
    undo_of: str | None = None  # It holds what the undo of that copy overwrote.


class UndoAction(StrEnum):
    CREATE = "create"
    OVERWRITE = "overwrite"
    REMOVE = "remove"
    SKIP = "skip"


class UndoStep(Value):
    action: UndoAction
    target: str  # A path, relative to the project if it is inside, or such as "branch main".
    note: str = ""  # For a skipped step, the reason.


class UndoPlan(Value):
    """What putting a copy back would do now. What is already as it was takes no step."""

    kept: Copy
    steps: tuple[UndoStep, ...]  # The first of them: skips, then what replaces something.
    counts: dict[UndoAction, int]  # Of all of them.
    digest: str

    @property
    def changes_anything(self) -> bool:
        return any(action is not UndoAction.SKIP for action in self.counts)


class UndoOrder(Value):
    digest: Name  # Of the plan that was shown.


class UndoResult(Value):
    kept: Copy
    done: int  # Steps.
    skipped: tuple[UndoStep, ...] = ()  # The first of them.
    skipped_count: int = 0
    overwritten: Copy | None = None  # What was in the way, kept first.
