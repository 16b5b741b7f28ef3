"""All that is particular to SQLite."""

import sqlite3
from collections.abc import Collection
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

import sqlalchemy as sa

from sayso.core.errors import Unavailable
from sayso.store.dialect import BUSY_SECONDS, DAMAGED, FAILING, FULL, LOCKED, Hear
from sayso.system.files import OWNER_ONLY

_CAUSES = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FAILING,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}


class Sqlite:
    def __init__(self, url: sa.URL) -> None:
        if not url.database or url.database == ":memory:":
            raise ValueError("a SQLite URL must name a file, like sqlite:///sayso.db")
        if not (path := Path(url.database)).exists():
            path.touch(OWNER_ONLY)
        self.engine = sa.create_engine(
            url, hide_parameters=True, pool_use_lifo=True, connect_args={"timeout": BUSY_SECONDS}
        )
        sa.event.listen(self.engine, "connect", _configure)

    def adopt(self, db: sa.Connection) -> None:
        db.exec_driver_sql("PRAGMA journal_mode=WAL")

    def begin_reading(self, db: sa.Connection) -> None:
        db.exec_driver_sql("BEGIN")

    def begin_writing(self, db: sa.Connection, timeout: int) -> None:
        # A plain BEGIN that reads first fails at once, instead of waiting, if another writer came.
        db.exec_driver_sql("BEGIN IMMEDIATE")

    def begin_unlocked(self, db: sa.Connection) -> None:
        self.begin_writing(db, BUSY_SECONDS)

    def try_lock(self, db: sa.Connection) -> bool:
        return True  # Every writer has it.

    def signal(self, db: sa.Connection, subjects: Collection[str]) -> None:
        """A file has one hub, so there is nobody to tell."""

    def listening(self, hear: Hear) -> AbstractContextManager[object]:
        return nullcontext()

    def explain(self, error: BaseException) -> str | None:
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            return None
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return _CAUSES.get(primary_code, str(error))


def copy_before_upgrade(file: Path) -> None:
    """Copy the database beside itself. The copy of an earlier upgrade goes once this is whole."""
    kept, partial = Path(f"{file}.before-upgrade"), Path(f"{file}.before-upgrade.partial")
    try:
        partial.unlink(missing_ok=True)  # Of a process that was killed here.
        partial.touch(OWNER_ONLY)
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(partial)) as target:
            source.backup(target)
        partial.replace(kept)
    except (OSError, sqlite3.Error) as error:
        partial.unlink(missing_ok=True)
        raise Unavailable(
            f"the database was not upgraded, since it cannot be copied to {kept} first: {error}"
        ) from None


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # The driver's own BEGIN comes too late to lock.
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=FAST")
