"""Queries on wakes."""

from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.wakes import Wake, WakeStatus
from sayso.store.schema.wakes import wakes
from sayso.store.scope import visible_to

_IS_OPEN = wakes.c.status.in_([status for status in WakeStatus if status.is_open])


class DeliveryMethod(StrEnum):
    """Who has claimed a wake."""

    CLIENT = "client"
    COMMAND = "command"
    CONVERSATION = "conversation"


class WakeRow(NamedTuple):
    """A wake, with what only the hub knows of it."""

    wake: Wake
    digest: str | None
    run: str | None  # The run that set it.
    offered_at: datetime | None  # Since when it has been due with no run in its way.
    claim: str | None
    claims: int
    method: str | None  # A DeliveryMethod.
    leased_until: datetime | None


def add(db: sa.Connection, wake: Wake, run: str | None, slot: str | None, digest: str) -> None:
    hidden = {"run": run, "slot": slot, "digest": digest, "claims": 0}
    db.execute(sa.insert(wakes), wake.model_dump() | hidden)


def update(db: sa.Connection, wake: Wake, **columns: object) -> Wake:
    db.execute(sa.update(wakes).where(wakes.c.id == wake.id), columns)
    return Wake.model_validate(dict(wake) | columns)


def find(db: sa.Connection, caller: Caller, wake_id: str) -> WakeRow | None:
    return _first(db, wakes.c.id == wake_id, _visible(caller))


def find_by_slot(db: sa.Connection, slot: str) -> WakeRow | None:
    return _first(db, wakes.c.slot == slot)


def find_by_claim(db: sa.Connection, claim: str) -> WakeRow | None:
    return _first(db, wakes.c.claim == claim)


def open_on(db: sa.Connection, person: str, task: str) -> WakeRow | None:
    """A task has one at most."""
    return _first(db, _IS_OPEN, wakes.c.person == person, wakes.c.task == task)


def count_open(db: sa.Connection, person: str, bot: str) -> int:
    query = sa.select(sa.func.count()).where(_IS_OPEN, wakes.c.person == person, wakes.c.bot == bot)
    return db.scalar(query) or 0


def due(db: sa.Connection, now: datetime, **matching: str) -> list[WakeRow]:
    """Open ones whose time has come, oldest first."""
    query = sa.select(wakes).filter_by(**matching).where(_IS_OPEN, wakes.c.at <= now)
    return _all(db, query.order_by(wakes.c.at))


def next_time(db: sa.Connection, now: datetime, **matching: str) -> datetime | None:
    """When the first of those that are not yet due will be."""
    query = sa.select(wakes.c.at).filter_by(**matching).where(_IS_OPEN, wakes.c.at > now)
    at: datetime | None = db.scalar(query.order_by(wakes.c.at).limit(1))
    return at


def consumed_on(db: sa.Connection, person: str, task: str, most: int) -> list[Wake]:
    """The latest, oldest first."""
    query = sa.select(wakes).filter_by(person=person, task=task, status=WakeStatus.CONSUMED)
    latest = _all(db, query.order_by(wakes.c.attempt.desc()).limit(most))
    return [row.wake for row in reversed(latest)]


def listed(db: sa.Connection, caller: Caller, max_ended: int, **matching: str) -> list[Wake]:
    """Open ones, soonest first; then those that ended last."""
    query = sa.select(wakes).filter_by(**matching).where(_visible(caller))
    ended = query.where(wakes.c.ended_at.is_not(None)).order_by(wakes.c.ended_at.desc())
    found = _all(db, query.where(_IS_OPEN).order_by(wakes.c.at)) + _all(db, ended.limit(max_ended))
    return [row.wake for row in found]


def _visible(caller: Caller) -> sa.ColumnElement[bool]:
    """A wake's `run` is where it is delivered, so it does not narrow what a run's token sees."""
    return visible_to(replace(caller, run=None), wakes)


def _first(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> WakeRow | None:
    return next(iter(_all(db, sa.select(wakes).where(*conditions))), None)


def _all(db: sa.Connection, query: sa.Select[Any]) -> list[WakeRow]:
    columns = ("digest", "run", "offered_at", "claim", "claims", "courier", "leased_until")
    return [
        WakeRow(Wake.model_validate(dict(row)), *(row[name] for name in columns))
        for row in db.execute(query).mappings()
    ]
