"""Backups. Each is a SQLite database, whichever kind it was taken from or is restored into."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from sayso.core.errors import Conflict, InvalidInput, Unavailable
from sayso.store.database import Database
from sayso.store.location import Location
from sayso.store.schema import metadata

_BATCH = 500
_SQLITE_ENDINGS = ("", "-wal", "-shm")


def back_up(location: str | Path, file: Path) -> int:
    """Copy one moment of the database, which hubs may go on using. Returns the number of rows."""
    if (source_file := Location.of(location).file) and not source_file.exists():
        raise InvalidInput(f"there is no database at {source_file}")
    if file.exists():
        raise Conflict(f"{file} exists already; name a new file")
    with closing(Database(location)) as source, _scratch_beside(file) as scratch:
        rows = _copy(source, scratch)
        os.replace(scratch, file)
    return rows


def restore(file: Path, location: str | Path, *, replace: bool) -> tuple[int, Path | None]:
    """All or nothing. Returns the number of rows, and where a replaced SQLite file now is."""
    target_file = Location.of(location).file
    with _opened_backup(file) as source:
        if target_file is None:
            with closing(Database(location)) as target:
                return _restore_on_server(source, target, replace=replace), None
        if target_file.exists() and not replace:
            raise _holds_data(str(target_file))
        # The old file is never opened, since it may be damaged.
        with _scratch_beside(target_file) as scratch:
            rows, kept = _copy(source, scratch), _set_aside(target_file)
            os.replace(scratch, target_file)
        return rows, kept


def _restore_on_server(source: Database, target: Database, *, replace: bool) -> int:
    from sayso.store import postgres  # Late: the driver is an extra.

    with source.read() as reading, target.write() as writing:
        if postgres.has_listeners(writing):
            raise Conflict(f"a hub is using {target.name}; stop every hub process first")
        for table in reversed(metadata.sorted_tables):
            if writing.execute(sa.delete(table)).rowcount and not replace:
                raise _holds_data(target.name)
        rows = _copy_rows(reading, writing)
        for table in metadata.sorted_tables:
            postgres.resume_numbering(writing, table)
    return rows


def _copy(source: Database, file: Path) -> int:
    with closing(Database(file)) as target, source.read() as reading, target.write() as writing:
        rows = _copy_rows(reading, writing)
    # Closing moves the log into the file, and says nothing if there was no room for that.
    if Path(f"{file}-wal").exists():
        raise Unavailable(f"cannot write in {file.parents[1]}: its disk is full")
    return rows


def _copy_rows(reading: sa.Connection, writing: sa.Connection) -> int:
    count = 0
    for table in metadata.sorted_tables:
        has_files = any(isinstance(column.type, sa.LargeBinary) for column in table.c)
        query = sa.select(table).execution_options(yield_per=1 if has_files else _BATCH)
        with reading.execute(query) as result:
            for rows in result.mappings().partitions():
                writing.execute(sa.insert(table), [dict(row) for row in rows])
                count += len(rows)
    return count


@contextmanager
def _opened_backup(file: Path) -> Iterator[Database]:
    """Open a copy of the backup, which takes one from an older release through the migrations."""
    with TemporaryDirectory(prefix="sayso-") as folder:
        copy = Path(folder, "backup.db")
        try:
            shutil.copyfile(file, copy)
            with suppress(FileNotFoundError):  # A database that was in use has a log beside it.
                shutil.copyfile(f"{file}-wal", f"{copy}-wal")
        except OSError as error:
            raise InvalidInput(f"cannot copy {file} to {folder}: {error.strerror}") from None
        _check(copy, file)
        try:
            source = Database(copy, keep_copy=False)
        except Unavailable as error:
            raise InvalidInput(str(error).replace(str(copy), str(file))) from None
        with closing(source):
            yield source


def _check(copy: Path, file: Path) -> None:
    engine = sa.create_engine(Location.of(copy).url, poolclass=sa.NullPool)
    with suppress(sa.exc.DatabaseError), engine.connect() as db:
        is_ours = all(map(sa.inspect(db).has_table, ("alembic_version", "requests", "tokens")))
        if is_ours and db.exec_driver_sql("PRAGMA quick_check").scalar() == "ok":
            return
    raise InvalidInput(f"{file} is damaged, or is not a backup of Sayso; nothing was changed")


@contextmanager
def _scratch_beside(file: Path) -> Iterator[Path]:
    """A name from which a finished file can take the place of `file` in one step."""
    try:
        with TemporaryDirectory(dir=file.parent, prefix=".sayso-") as folder:
            yield Path(folder, file.name)
    except OSError as error:
        raise Unavailable(f"cannot write {file}: {error.strerror}") from None


def _set_aside(file: Path) -> Path | None:
    kept = file.with_name(f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{file.name}")
    for ending in _SQLITE_ENDINGS:
        with suppress(FileNotFoundError):
            os.rename(f"{file}{ending}", f"{kept}{ending}")
    return kept if kept.exists() else None


def _holds_data(name: str) -> Conflict:
    return Conflict(f"the database {name} already holds data; to replace it, add --replace")
