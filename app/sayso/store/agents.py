"""Queries on when each coding agent was last heard from."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.agents import Heard
from sayso.core.callers import Caller
from sayso.store.schema.agents import agents_heard
from sayso.store.scope import visible_to
from sayso.store.upsert import upsert


def note(db: sa.Connection, person: str, agent: str, machine: str | None, now: datetime) -> None:
    key = {"person": person, "agent": agent, "machine": machine or ""}
    upsert(db, agents_heard, key, {"at": now})


def heard(db: sa.Connection, caller: Caller) -> list[Heard]:
    """The latest first."""
    query = sa.select(agents_heard).where(visible_to(caller, agents_heard))
    rows = db.execute(query.order_by(agents_heard.c.at.desc()))
    return [Heard(agent=row.agent, machine=row.machine or None, at=row.at) for row in rows]
