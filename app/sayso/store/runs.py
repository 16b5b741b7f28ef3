"""Queries on runs, and on the bots that they belong to."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.bots.runs import Run, RunStatus
from sayso.core.callers import Caller
from sayso.store.schema.runs import bots, runs
from sayso.store.scope import answerable_by, visible_to
from sayso.store.upsert import upsert


def save(db: sa.Connection, person: str, run_id: str, now: datetime, **columns: object) -> None:
    upsert(db, runs, {"person": person, "id": run_id}, {**columns, "updated_at": now})


def find(db: sa.Connection, caller: Caller, run_id: str) -> Run | None:
    query = sa.select(runs).where(runs.c.id == run_id, answerable_by(caller, runs))
    row = db.execute(query.order_by(runs.c.person != caller.person)).mappings().first()
    return Run.model_validate(dict(row)) if row else None


def of_person(db: sa.Connection, person: str, run_id: str) -> Run | None:
    return next(iter(_all(db, runs.c.person == person, runs.c.id == run_id)), None)


def working_on(db: sa.Connection, person: str, task: str) -> list[Run]:
    return _all(db, _on_task(person, task), runs.c.status == RunStatus.WORKING)


def working_as(db: sa.Connection, person: str, bot: str) -> list[Run]:
    return _all(db, runs.c.person == person, runs.c.bot == bot, runs.c.status == RunStatus.WORKING)


def await_wake(db: sa.Connection, person: str, task: str, at: datetime) -> None:
    """The task's runs that work may now yield until `at`, and those that have yielded wait so."""
    unfinished = runs.c.status.in_([RunStatus.WORKING, RunStatus.WAITING])
    db.execute(sa.update(runs).where(_on_task(person, task), unfinished), {"waiting_until": at})


def forget_wake(db: sa.Connection, person: str, task: str) -> None:
    """The task's runs have nothing left to wait for."""
    update = sa.update(runs).where(_on_task(person, task), runs.c.waiting_until.is_not(None))
    db.execute(update.where(runs.c.status == RunStatus.WAITING), {"status": RunStatus.COMPLETED})
    db.execute(update, {"waiting_until": None})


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


def _on_task(person: str, task: str) -> sa.ColumnElement[bool]:
    return (runs.c.person == person) & (runs.c.task_name == task)


def _all(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Run]:
    rows = db.execute(sa.select(runs).where(*conditions)).mappings()
    return [Run.model_validate(dict(row)) for row in rows]
