"""Queries on the person's Stops."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.store.schema.roster import stops
from sayso.store.scope import visible_to


def is_stopped(db: sa.Connection, person: str, run: str) -> bool:
    return db.scalar(sa.select(stops.c.run).where(_of(person, run))) is not None


def stopped_runs(db: sa.Connection, caller: Caller | None = None) -> set[tuple[str, str]]:
    """As person and run. With no caller, everyone's."""
    wanted = visible_to(caller, stops) if caller else sa.true()
    rows = db.execute(sa.select(stops.c.person, stops.c.run).where(wanted))
    return {(person, run) for person, run in rows}


def set_stopped(db: sa.Connection, person: str, run: str, since: datetime | None) -> None:
    db.execute(sa.delete(stops).where(_of(person, run)))
    if since:
        db.execute(sa.insert(stops), {"person": person, "run": run, "created_at": since})


def _of(person: str, run: str) -> sa.ColumnElement[bool]:
    return (stops.c.person == person) & (stops.c.run == run)
