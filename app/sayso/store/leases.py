"""Leases on the requests and runs that last only while some process stays connected."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from sayso.store.schema.requests import requests
from sayso.store.schema.runs import runs

LEASED = {"request": requests, "run": runs}

_EARLIEST = [sa.select(sa.func.min(table.c.leased_until)) for table in LEASED.values()]


def grant(db: sa.Connection, kind: str, subject: str, until: datetime) -> None:
    table = LEASED[kind]
    db.execute(sa.update(table).where(table.c.id == subject), {"leased_until": until})


def renew(db: sa.Connection, until: datetime, subjects: Collection[str] | None = None) -> None:
    """Extend the leases of `subjects`, or else every lease."""
    for table in LEASED.values():
        update = sa.update(table).where(table.c.leased_until.is_not(None))
        chosen = sa.true() if subjects is None else table.c.id.in_(subjects)
        db.execute(update.where(chosen), {"leased_until": until})


def exist(db: sa.Connection) -> bool:
    return any(db.scalar(earliest) is not None for earliest in _EARLIEST)


def lapsed(db: sa.Connection, kind: str, now: datetime) -> list[tuple[str, str]]:
    """The person and id of each."""
    table = LEASED[kind]
    rows = db.execute(sa.select(table.c.person, table.c.id).where(table.c.leased_until <= now))
    return [(row.person, row.id) for row in rows]
