"""Queries on queued actions."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.permits.queue import UNFINISHED, ActionStatus, QueuedAction
from sayso.store.schema.rules import actions
from sayso.store.scope import visible_to

_NEXT_LAPSE = sa.select(sa.func.min(actions.c.leased_until))


class Stored(NamedTuple):
    action: QueuedAction
    person: str
    project: str | None
    claim: str | None


def add(
    db: sa.Connection, action: QueuedAction, person: str, project: str | None, slot: str | None
) -> None:
    row = {**dict(action), "person": person, "project": project, "slot": slot}
    db.execute(sa.insert(actions), row)


def update(db: sa.Connection, action_id: str, **columns: object) -> None:
    db.execute(sa.update(actions).where(actions.c.id == action_id), columns)


def find(db: sa.Connection, caller: Caller, action_id: str) -> Stored | None:
    return _first(db, actions.c.id == action_id, _visible(caller))


def in_slot(db: sa.Connection, slot: str) -> Stored | None:
    return _first(db, actions.c.slot == slot)


def of_request(db: sa.Connection, request_id: str) -> Stored | None:
    return _first(db, actions.c.request == request_id)


def claimed_as(db: sa.Connection, person: str, bot: str, claim: str) -> Stored | None:
    return _first(db, _of_bot(person, bot), actions.c.claim == claim)


def next_approved(
    db: sa.Connection, person: str, bot: str, types: Sequence[str] | None
) -> Stored | None:
    wanted = sa.true() if types is None else actions.c.type.in_(types)
    return _first(db, _of_bot(person, bot), actions.c.status == ActionStatus.APPROVED, wanted)


def recent(db: sa.Connection, caller: Caller, bot: str | None, since: datetime) -> list[Stored]:
    """Those that are unfinished or changed after `since`, oldest first."""
    is_recent = actions.c.status.in_(UNFINISHED) | (actions.c.updated_at > since)
    return _all(db, _visible(caller), is_recent, actions.c.bot == bot if bot else sa.true())


def next_lapse(db: sa.Connection) -> datetime | None:
    due: datetime | None = db.scalar(_NEXT_LAPSE)
    return due


def lapsed(db: sa.Connection, now: datetime) -> list[Stored]:
    return _all(db, actions.c.leased_until <= now)


def _visible(caller: Caller) -> sa.ColumnElement[bool]:
    """An action outlives its run, so a run's token sees all of its bot's."""
    return visible_to(caller, actions) & (actions.c.bot == caller.bot if caller.bot else sa.true())


def _of_bot(person: str, bot: str) -> sa.ColumnElement[bool]:
    return (actions.c.person == person) & (actions.c.bot == bot)


def _first(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> Stored | None:
    return next(iter(_all(db, *conditions, limit=1)), None)


def _all(
    db: sa.Connection, *conditions: sa.ColumnElement[bool], limit: int | None = None
) -> list[Stored]:
    query = sa.select(actions).where(*conditions).order_by(actions.c.seq).limit(limit)
    return [
        Stored(QueuedAction.model_validate(dict(row)), row["person"], row["project"], row["claim"])
        for row in db.execute(query).mappings()
    ]
