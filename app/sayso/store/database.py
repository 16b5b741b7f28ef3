"""The database and its two kinds of transaction."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from sayso.core.errors import InvalidInput, Unavailable
from sayso.store import migrations, sqlite


class Database:
    """Opening it brings its schema up to date, or raises Unavailable and leaves it untouched."""

    def __init__(self, location: str | Path) -> None:
        url = _as_url(location)
        self.name = url.database if url.host is None else url.render_as_string(hide_password=True)
        self.file = Path(url.database).absolute() if url.database and not url.host else None
        if url.get_backend_name() != "sqlite":
            raise InvalidInput(f"{url.get_backend_name()} is not a database that Sayso can use")
        try:
            self._engine = sqlite.create_engine(url)
        except (OSError, ValueError) as error:
            raise Unavailable(f"cannot open the database {self.name}: {error}") from None
        # Threads that queue here are served fairly; in the database they would back off and starve.
        self._writer = threading.Lock()
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """One consistent view."""
        with self._connect() as db:
            sqlite.begin_reading(db)
            yield db

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """Commits unless it raises. Writers take turns, so what one reads stays true."""
        with self._writer, self._connect() as db:
            sqlite.begin_writing(db)
            yield db
            db.commit()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connect(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as db:
                yield db
        except (sa.exc.IntegrityError, sa.exc.ProgrammingError):
            raise  # Faults of ours, not of the database.
        except sa.exc.DBAPIError as error:
            raise Unavailable(f"the database {self.name} cannot be used: {error.orig}") from error

    def _migrate(self) -> None:
        with self.read() as db:
            revision = migrations.revision_of(db)
        known = migrations.revisions()
        if revision is not None and revision not in known:
            raise Unavailable(
                f"the database {self.name} was written by a newer release of Sayso "
                f"(format {revision}; this release reads up to {known[-1]}). "
                "It was left untouched: upgrade Sayso to open it."
            )
        with self._connect() as db:
            sqlite.adopt(db)
        if revision != known[-1]:
            with self.write() as db:
                migrations.upgrade(db)


def _as_url(location: str | Path) -> sa.URL:
    if isinstance(location, Path) or "://" not in location:
        return sa.URL.create("sqlite", database=str(location))
    try:
        return sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        raise InvalidInput("the database URL is not valid; write it like sqlite:///a.db") from None
