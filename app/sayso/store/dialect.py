"""What each kind of database does in its own way. `sqlite` and `postgres` are the two."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import Protocol

import sqlalchemy as sa

from sayso.core.errors import SaysoError

# How long a writer waits for its turn.
BUSY_SECONDS = 5
LOCKED = "it is locked by another program; try again when that has finished"
FULL = "its disk is full; free some space, and try again"
FAILING = "its disk is full or failing"
DAMAGED = "it is damaged or not a database; put a backup in its place with `sayso restore`"

# Told the subjects that another process changed, or None if any may have changed.
Hear = Callable[[Collection[str] | None], None]


class Dialect(Protocol):
    engine: sa.Engine

    def adopt(self, db: sa.Connection) -> None:
        """Ready a database that is known to be ours to change."""

    def begin_reading(self, db: sa.Connection) -> None: ...

    def begin_writing(self, db: sa.Connection, timeout: int) -> None:
        """Wait until no other process writes."""

    def begin_unlocked(self, db: sa.Connection) -> None:
        """Begin to write without the writers' lock, if the database can."""

    def try_lock(self, db: sa.Connection) -> bool: ...

    def signal(self, db: sa.Connection, subjects: Collection[str]) -> None:
        """Have the other processes told of these, if and when this transaction commits."""

    def listening(self, hear: Hear) -> AbstractContextManager[object]: ...

    def explain(self, error: BaseException) -> str | SaysoError | None:
        """What is wrong with the database, or with the value given; None for a fault of ours."""
