"""Queries on coding agents: when they were heard from, and the prompts that they wait at."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.agents import Heard
from sayso.core.callers import Caller
from sayso.core.kinds import Kind
from sayso.store.schema.agents import agents_heard
from sayso.store.schema.requests import notices
from sayso.store.scope import visible_to
from sayso.store.upsert import upsert

PROMPT_KEY = "prompt:"  # Begins the key of a notice that stands for a prompt in a terminal.


def note(db: sa.Connection, person: str, agent: str, machine: str | None, now: datetime) -> None:
    key = {"person": person, "agent": agent, "machine": machine or ""}
    upsert(db, agents_heard, key, {"at": now})


def heard(db: sa.Connection, caller: Caller) -> list[Heard]:
    """The latest first."""
    query = sa.select(agents_heard).where(visible_to(caller, agents_heard))
    rows = db.execute(query.order_by(agents_heard.c.at.desc()))
    return [Heard(agent=row.agent, machine=row.machine or None, at=row.at) for row in rows]


def open_prompts(db: sa.Connection, person: str, run: str) -> list[str]:
    """The ids of their notices."""
    waiting = notices.c.opened_at.is_(None) & (notices.c.kind == Kind.NEEDS_ATTENTION)
    in_run = (notices.c.person == person) & (notices.c.run == run)
    query = sa.select(notices.c.id).where(waiting, in_run, notices.c.key.startswith(PROMPT_KEY))
    return list(db.scalars(query))
