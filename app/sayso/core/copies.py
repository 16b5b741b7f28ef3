"""Copies that Sayso keeps of what a call is about to destroy."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from sayso.core.values import Value


@dataclass(frozen=True)
class GitLoss:
    """Something in a repository that a call would leave unreachable."""

    repository: Path  # Its working tree.
    kind: Literal["branch", "remote-branch", "stash", "index"]
    name: str = ""  # Such as "main" or "origin/main"; a stash's message.
    commit: str = ""  # Its tip. The index has none.


@dataclass(frozen=True)
class Losses:
    """What must be copied before a call runs."""

    paths: tuple[Path, ...] = ()  # Absolute. A folder stands for all in it; links are not followed.
    git: tuple[GitLoss, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.paths or self.git)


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
