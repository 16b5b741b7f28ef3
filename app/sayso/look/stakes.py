"""What one action of a call puts at stake."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Literal, Self

from sayso.core.copies import GitLoss
from sayso.core.harms import Harm
from sayso.core.previews import BranchChange
from sayso.decider.risk import Finding

LOCAL_HARMS = (Harm.DELETE_FILES, Harm.DISCARD_WORK)
NOT_IN_GIT = "not in git"
UNCOMMITTED = "uncommitted changes"


class Worth(IntEnum):
    """How much it matters that something has no other copy."""

    NOTHING = 0
    SLIGHT = 1
    """Most likely left by a tool. It is copied if that is cheap, and never holds a call."""
    COPY = 2
    """It may go once it is copied, as work of this conversation may."""
    ASK = 3
    """The person's older work."""


@dataclass(frozen=True)
class FileLoss:
    path: Path
    size: int
    worth: Worth
    note: str

    @property
    def is_listed(self) -> bool:
        return self.size > 0 or self.worth > Worth.SLIGHT


@dataclass(frozen=True)
class CommitLoss:
    change: BranchChange
    worth: Worth
    to_keep: GitLoss | None = None


@dataclass
class Stake:
    verb: Literal["delete", "empty", "discard", "overwrite", "push"]
    files: list[FileLoss] = field(default_factory=list)
    commits: list[CommitLoss] = field(default_factory=list)
    targets: list[Path] = field(default_factory=list)
    """All that the action removes or replaces, whether it has another copy or not."""
    index: GitLoss | None = None
    """Set if staged changes go too."""
    diff: str = ""
    """Of a stash. That of changed files is read only when it is to be shown."""
    is_complete: bool = True

    def at_most(self, worth: Worth) -> Self:
        self.files = [replace(loss, worth=min(loss.worth, worth)) for loss in self.files]
        return self

    @property
    def worth(self) -> Worth:
        worths = [loss.worth for loss in self.files] + [loss.worth for loss in self.commits]
        return max(worths, default=Worth.NOTHING) if self.is_complete else Worth.ASK


@dataclass(frozen=True)
class Step:
    """One action, judged by its text and by what the disk shows."""

    finding: Finding
    stake: Stake | None = None
    """None if there was nothing to look at, or no way to."""
    is_from_disk: bool = False
    """Whether the finding rests on more than the call's own text."""

    @property
    def depends_on_state(self) -> bool:
        """Whether the same words may be harmless at one time and grave at another."""
        return self.is_from_disk or self.finding.harm in (*LOCAL_HARMS, Harm.PUSH)
