"""All that is particular to SQLite."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa

from sayso.system.files import OWNER_ONLY

_BUSY_SECONDS = 5


def create_engine(url: sa.URL) -> sa.Engine:
    if not url.database or url.database == ":memory:":
        raise ValueError("a SQLite URL must name a file, like sqlite:///sayso.db")
    if not (path := Path(url.database)).exists():
        path.touch(OWNER_ONLY)
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": _BUSY_SECONDS})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # The driver's own BEGIN comes too late to lock.
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=FAST")

    return engine


def adopt(db: sa.Connection) -> None:
    """Set what is stored in the file itself; only for a database known to be ours to change."""
    db.exec_driver_sql("PRAGMA journal_mode=WAL")


def begin_reading(db: sa.Connection) -> None:
    db.exec_driver_sql("BEGIN")


def begin_writing(db: sa.Connection) -> None:
    # A plain BEGIN that reads first fails at once, instead of waiting, if another writer came.
    db.exec_driver_sql("BEGIN IMMEDIATE")
