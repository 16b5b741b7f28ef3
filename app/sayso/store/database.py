"""The database and its two kinds of transaction."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa

from sayso.core.errors import SaysoError, Unavailable
from sayso.store import migrations
from sayso.store.dialect import BUSY_SECONDS, DAMAGED, FAILING, FULL, LOCKED, Dialect, Hear
from sayso.store.location import Location
from sayso.store.sqlite import Sqlite, copy_before_upgrade
from sayso.store.sqlite_file import MAX_INLINE_CHECK_BYTES, SqliteFile

T = TypeVar("T")

_MIGRATION_SECONDS = 600
# Writes a page, and changes nothing in the end.
_PROBE = (
    "INSERT INTO alembic_version VALUES ('')",
    "DELETE FROM alembic_version WHERE version_num = ''",
)


class Database:
    """Opening it brings its schema up to date, or raises Unavailable and leaves it untouched.

    With `keep_copy`, a SQLite file is copied to `NAME.before-upgrade` before it is migrated.
    """

    def __init__(self, location: str | Path, *, keep_copy: bool = True) -> None:
        where = Location.of(location)
        self.name, self.file = where.name, where.file
        try:
            self._dialect = _dialect_for(where)
        except (OSError, ValueError, sa.exc.ArgumentError) as error:
            raise Unavailable(f"cannot open the database {self.name}: {error}") from None
        # Threads that queue here are served fairly; in the database they would back off and starve.
        self._writer = threading.Lock()
        self._watched: SqliteFile | None = None
        self._is_full = False
        try:
            self._migrate(keep_copy)
        except BaseException:
            self.close()
            raise

    @property
    def is_shared(self) -> bool:
        """Whether several hub processes can use it at once."""
        return self.file is None

    def read(self) -> AbstractContextManager[sa.Connection]:
        """One consistent view."""
        return self._transaction(self._dialect.begin_reading)

    def read_once(self, query: Callable[[sa.Connection], T]) -> T:
        """For one statement, which is consistent by itself, and so is spared BEGIN and COMMIT."""
        found: list[T] = []
        with self._transaction(lambda db: found.append(query(db))):
            return found[0]

    @contextmanager
    def write(self, *, timeout: int | None = None) -> Iterator[sa.Connection]:
        """Commits unless it raises. Writers take turns, so what one reads stays true."""
        seconds = timeout or BUSY_SECONDS
        if not self._writer.acquire(timeout=2 * seconds):
            raise self._unusable(LOCKED)
        try:
            if self._watched:
                self._watched.check_pages(MAX_INLINE_CHECK_BYTES)
            with self._transaction(lambda db: self._dialect.begin_writing(db, seconds)) as db:
                yield db
            self._is_full = False
            self._require_file()  # It may have gone during the commit.
        finally:
            self._writer.release()

    def write_unlocked(self) -> AbstractContextManager[sa.Connection]:
        """Write beside the writer whose turn it is, where the database allows that."""
        return self._transaction(self._dialect.begin_unlocked) if self.is_shared else self.write()

    def try_lock(self, db: sa.Connection) -> bool:
        """Take the writers' lock for the rest of a `write_unlocked`, if it is free."""
        return self._dialect.try_lock(db)

    def watch_file(self) -> None:
        """From now on, refuse to use a SQLite file that is deleted, replaced or damaged."""
        if self.file:
            with self.read() as db:
                migrations.revision_of(db)  # Reading is what makes the log.
                self._watched = SqliteFile(self.file)

    def check(self) -> None:
        """Raise Unavailable if what is written now could not be stored, or would be lost."""
        if self._watched:
            self._watched.check_pages()
        self._require_file()
        if self._is_full:
            with self.write() as db:
                for statement in _PROBE:
                    db.exec_driver_sql(statement)

    def signal(self, db: sa.Connection, subjects: Collection[str]) -> None:
        """Have the other processes told of these, if and when the write `db` commits."""
        self._dialect.signal(db, subjects)

    def listening(self, hear: Hear) -> AbstractContextManager[object]:
        """Meanwhile `hear` is called, on another thread, with what other processes signal."""
        return self._dialect.listening(hear)

    def close(self) -> None:
        self._dialect.engine.dispose()
        if self._watched:
            self._watched.set_stale_log_aside()

    @contextmanager
    def _transaction(self, begin: Callable[[sa.Connection], None]) -> Iterator[sa.Connection]:
        self._require_file()  # First, or a new connection would make an empty file in its place.
        try:
            with self._dialect.engine.connect() as db:
                try:
                    begin(db)
                except sa.exc.DBAPIError as error:
                    if not error.connection_invalidated:
                        raise
                    db.rollback()  # The connection dates from before a restart of the server.
                    begin(db)
                yield db
                db.commit()  # Also after reading: a rollback drops psycopg's prepared statements.
        except sa.exc.TimeoutError:
            raise self._unusable("all its connections are busy") from None
        except sa.exc.DBAPIError as error:
            if (cause := self._dialect.explain(error.orig or error)) is None:
                raise
            if self._watched and cause == DAMAGED:
                self._watched.is_damaged = True
            self._is_full |= cause in (FULL, FAILING)
            raise (cause if isinstance(cause, SaysoError) else self._unusable(cause)) from error

    def _require_file(self) -> None:
        if self._watched and (fault := self._watched.fault()):
            raise self._unusable(fault)

    def _unusable(self, cause: str) -> Unavailable:
        return Unavailable(f"the database {self.name} cannot be used: {cause}")

    def _migrate(self, keep_copy: bool) -> None:
        with self.read() as db:
            is_current = self._is_current(db)
        with self._transaction(self._dialect.adopt):
            pass
        if is_current:
            return
        with self.write(timeout=_MIGRATION_SECONDS) as db:
            if self._is_current(db):  # Another process may have come first.
                return
            if keep_copy and self.file and migrations.revision_of(db):
                copy_before_upgrade(self.file)
            migrations.upgrade(db)

    def _is_current(self, db: sa.Connection) -> bool:
        revision, known = migrations.revision_of(db), migrations.revisions()
        if revision is not None and revision not in known:
            raise Unavailable(
                f"the database {self.name} was written by a newer release of Sayso "
                f"(format {revision}; this release reads up to {known[-1]}). "
                "It was left untouched: upgrade Sayso to open it."
            )
        return revision == known[-1]


def _dialect_for(where: Location) -> Dialect:
    if where.file:
        return Sqlite(where.url)
    try:
        from sayso.store.postgres import Postgres  # Late: the driver is an extra.
    except ImportError:
        raise Unavailable("PostgreSQL needs its driver: pip install 'sayso[postgres]'") from None
    return Postgres(where.url)
