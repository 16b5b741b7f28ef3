"""All that is particular to PostgreSQL, which several hub processes can share."""

import json
import logging
import secrets
import selectors
import socket
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg import errors

from sayso.core.errors import InvalidInput, SaysoError, Unavailable
from sayso.store.dialect import BUSY_SECONDS, DAMAGED, FULL, LOCKED, Hear

logger = logging.getLogger(__name__)

WRITERS_LOCK = int.from_bytes(b"sayso")
LISTENER_NAME = "sayso listener"

_NOTIFY = sa.text("SELECT pg_notify('sayso', :payload)")
_MAX_PAYLOAD_BYTES = 7_999
_RECONNECT_SECONDS = 0.25
# A URL may set each of these otherwise. They make a server that has vanished an error, not a hang.
_DEFAULTS = {
    "application_name": "sayso",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}


class Postgres:
    def __init__(self, url: sa.URL) -> None:
        self.engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg", query={**_DEFAULTS, **url.query}),
            hide_parameters=True,
            pool_size=10,
            max_overflow=5,
            pool_use_lifo=True,
            use_native_hstore=False,
            # We say BEGIN ourselves, to take the lock in the same round trip.
            connect_args={"autocommit": True, "client_encoding": "utf8"},
        )
        self._sender = secrets.token_hex(8)

    def adopt(self, db: sa.Connection) -> None:
        if (encoding := db.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
            raise Unavailable(f"the database's encoding is {encoding}; create it as UTF8")

    def begin_reading(self, db: sa.Connection) -> None:
        db.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def begin_writing(self, db: sa.Connection, timeout: int) -> None:
        # The lock lasts until the commit shows, so event numbers commit in their order.
        db.exec_driver_sql(f"{_begin(timeout)}; SELECT pg_advisory_xact_lock({WRITERS_LOCK})")

    def begin_unlocked(self, db: sa.Connection) -> None:
        db.exec_driver_sql(_begin(BUSY_SECONDS))

    def try_lock(self, db: sa.Connection) -> bool:
        # Never a wait: the lock's holder may be waiting for a row that this transaction has.
        return bool(
            db.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock({WRITERS_LOCK})").scalar()
        )

    def signal(self, db: sa.Connection, subjects: Collection[str]) -> None:
        payload = f"{self._sender} {json.dumps(list(subjects))}"
        if len(payload) > _MAX_PAYLOAD_BYTES:
            payload = f"{self._sender} null"
        db.execute(_NOTIFY, {"payload": payload})

    @contextmanager
    def listening(self, hear: Hear) -> Iterator[None]:
        # WORKAROUND: a thread, because psycopg cannot use Windows's default event loop.
        # https://github.com/psycopg/psycopg/issues/882
        stop, stopped = socket.socketpair()
        with stop:
            threading.Thread(target=self._keep_listening, args=(hear, stopped), daemon=True).start()
            yield

    def explain(self, error: BaseException) -> str | SaysoError | None:
        match error:
            case errors.LockNotAvailable():
                return LOCKED
            case errors.DiskFull():
                return FULL
            case errors.DataCorrupted() | errors.IndexCorrupted():
                return DAMAGED
            case psycopg.DataError() | errors.ProgramLimitExceeded():
                return InvalidInput("a value is too large for the database, or holds a NUL")
            case psycopg.IntegrityError() | psycopg.ProgrammingError() if (
                error.sqlstate and not isinstance(error, errors.InsufficientPrivilege)
            ):
                return None
        return _first_line(error)

    def _keep_listening(self, hear: Hear, stopped: socket.socket) -> None:
        _, options = self.engine.dialect.create_connect_args(self.engine.url)
        options = {**options, "application_name": LISTENER_NAME, "autocommit": True}
        is_lost = False
        with stopped:
            while True:
                try:
                    with psycopg.connect(**options) as connection:
                        connection.execute("LISTEN sayso")
                        if is_lost:
                            logger.info("the database is back")
                        is_lost = False
                        # Signals sent while nobody listened are gone, but the tables are not:
                        # every waiter reads its own again, and every stream from its last event.
                        hear(None)
                        return self._listen(connection, hear, stopped)
                except psycopg.Error as error:
                    if not is_lost:
                        logger.warning("lost the database; reconnecting: %s", _first_line(error))
                    is_lost = True
                with _selector(stopped) as selector:
                    if selector.select(_RECONNECT_SECONDS):
                        return None

    def _listen(
        self, connection: psycopg.Connection[Any], hear: Hear, stopped: socket.socket
    ) -> None:
        with _selector(stopped, connection.fileno()) as selector:
            while True:
                for notification in connection.notifies(timeout=0):
                    sender, _, subjects = notification.payload.partition(" ")
                    if sender != self._sender:
                        hear(_read_subjects(subjects))
                if any(key.fileobj is stopped for key, _ in selector.select()):
                    return


def has_listeners(db: sa.Connection) -> bool:
    """Whether any hub runs on this database."""
    query = (
        "SELECT 1 FROM pg_stat_activity"
        " WHERE datname = current_database() AND application_name = :name"
    )
    return db.execute(sa.text(query), {"name": LISTENER_NAME}).first() is not None


def resume_numbering(db: sa.Connection, table: sa.Table) -> None:
    """After rows came with their own numbers, have the next be one more than the highest."""
    if (column := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
        following = sa.func.coalesce(sa.func.max(column), 0) + 1
        db.execute(sa.select(sa.func.setval(sequence, following, False)))


def _begin(timeout: int) -> str:
    # A snapshot for the whole transaction would date from before its locks, hence READ COMMITTED.
    # A process that freezes with a lock is cut off, lest it stop the others.
    return (
        "BEGIN ISOLATION LEVEL READ COMMITTED;"
        f"SET LOCAL lock_timeout = '{timeout}s';"
        "SET LOCAL idle_in_transaction_session_timeout = '20s'"
    )


def _read_subjects(written: str) -> list[str] | None:
    try:
        return [str(subject) for subject in json.loads(written)]
    except (ValueError, TypeError):
        return None


def _selector(*sources: socket.socket | int) -> selectors.BaseSelector:
    selector = selectors.DefaultSelector()
    for source in sources:
        selector.register(source, selectors.EVENT_READ)
    return selector


def _first_line(error: BaseException) -> str:
    """The lines after it may quote a row."""
    return str(error).partition("\n")[0]
