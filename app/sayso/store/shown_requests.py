"""Queries on what a person was shown, and on when they want to be shown nothing."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.store.requests import IS_OPEN
from sayso.store.schema.channels import pauses, showings
from sayso.store.schema.requests import requests
from sayso.store.scope import answerable_by
from sayso.store.upsert import upsert

OPEN_IDS = sa.select(requests.c.id).where(IS_OPEN)


def add(db: sa.Connection, caller: Caller, ids: Collection[str], counts_from: datetime) -> None:
    """Only of open requests that the caller may see. An earlier showing stands."""
    db.execute(sa.delete(showings).where(showings.c.request_id.not_in(OPEN_IDS)))
    real = db.scalars(OPEN_IDS.where(requests.c.id.in_(ids), answerable_by(caller, requests)))
    for request_id in set(real) - seen(db, caller.person, counts_from):
        key = {"person": caller.person, "request_id": request_id}
        upsert(db, showings, key, {"counts_from": counts_from})


def seen(db: sa.Connection, person: str, now: datetime) -> set[str]:
    counts = (showings.c.person == person) & (showings.c.counts_from <= now)
    return set(db.scalars(sa.select(showings.c.request_id).where(counts)))


def paused_until(db: sa.Connection, person: str, now: datetime) -> datetime | None:
    in_force = (pauses.c.person == person) & (pauses.c.ends_at > now)
    until: datetime | None = db.scalar(sa.select(pauses.c.ends_at).where(in_force))
    return until


def pause(db: sa.Connection, person: str, until: datetime | None) -> None:
    upsert(db, pauses, {"person": person}, {"ends_at": until})
