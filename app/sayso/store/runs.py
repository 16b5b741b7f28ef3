"""Queries on runs, and on the bots that they belong to."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.runs import Run
from sayso.store.schema.runs import bots, runs
from sayso.store.scope import visible_to
from sayso.store.upsert import upsert


def save(db: sa.Connection, person: str, run_id: str, now: datetime, **columns: object) -> None:
    upsert(db, runs, {"person": person, "id": run_id}, {**columns, "updated_at": now})


def find(db: sa.Connection, caller: Caller, run_id: str) -> Run | None:
    query = sa.select(runs).where(runs.c.id == run_id, visible_to(caller, runs))
    row = db.execute(query).mappings().first()
    return Run.model_validate(dict(row)) if row else None


def is_launched(db: sa.Connection, person: str, run_id: str) -> bool:
    """Whether a launcher is yet to say how it ended."""
    lease = sa.select(runs.c.leased_until).where(runs.c.person == person, runs.c.id == run_id)
    return db.scalar(lease) is not None


def note_bot(db: sa.Connection, person: str, name: str, now: datetime) -> None:
    upsert(db, bots, {"person": person, "name": name}, {"seen_at": now})


def bot_names(db: sa.Connection, caller: Caller) -> list[str]:
    """Most recently seen first."""
    query = sa.select(bots.c.name).where(visible_to(caller, bots)).group_by(bots.c.name)
    return list(db.scalars(query.order_by(sa.func.max(bots.c.seen_at).desc())))
