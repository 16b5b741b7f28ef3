"""What the other tables tell of a run: its status, its requests and its notices.

What a bot does outside any run counts for the run that is named after the bot.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from sayso.core.bots.runs import RunStatus
from sayso.core.callers import Caller
from sayso.core.events import EventKind
from sayso.core.kinds import Kind
from sayso.store.requests import IS_OPEN
from sayso.store.schema.journal import audit
from sayso.store.schema.requests import notices, requests
from sayso.store.schema.runs import bots, runs
from sayso.store.scope import visible_to

Rows = Sequence[sa.Row[Any]]

_MAX_NOTICES = 500


def statuses(db: sa.Connection, caller: Caller, run: str | None, known: Collection[str]) -> Rows:
    """Of the runs that are `known`, that a launcher holds, or that wait for a wake."""
    launch = (audit.c.subject == runs.c.id) & (audit.c.action == EventKind.RUN_STARTED)
    is_launched = runs.c.leased_until.is_not(None)
    query = sa.select(
        runs.c.id.label("run"),
        is_launched.label("is_launched"),
        sa.exists().where(launch).label("was_launched"),
        *runs.c["person", "bot", "task", "task_name", "status", "waiting_until", "updated_at"],
    )
    is_live = is_launched | (runs.c.status == RunStatus.WAITING)
    wanted = runs.c.id == run if run else is_live | runs.c.id.in_(known)
    return db.execute(query.where(wanted, visible_to(caller, runs))).all()


def open_requests(db: sa.Connection, caller: Caller, run: str | None) -> Rows:
    """Oldest first."""
    query = _about(requests, caller, run, "id", "project", "subagent", "created_at")
    return db.execute(query.where(IS_OPEN).order_by(requests.c.seq)).all()


def last_notices(db: sa.Connection, caller: Caller, run: str | None, since: datetime) -> Rows:
    """Oldest first."""
    told = ("id", "kind", "task", "gist", "question", "steps")
    query = _about(notices, caller, run, *told, "created_at", "read_at", "opened_at")
    telling = (notices.c.created_at > since) & (notices.c.kind != Kind.DELEGATION_SETTLED)
    newest = query.where(telling).order_by(notices.c.created_at.desc()).limit(_MAX_NOTICES)
    return db.execute(newest).all()[::-1]


def owner_of_bot(db: sa.Connection, caller: Caller, bot: str) -> str | None:
    query = sa.select(bots.c.person).where(bots.c.name == bot, visible_to(caller, bots))
    person: str | None = db.scalar(query.order_by(bots.c.seen_at.desc()).limit(1))
    return person


def _about(table: sa.Table, caller: Caller, run: str | None, *columns: str) -> sa.Select[Any]:
    name = sa.func.coalesce(table.c.run, table.c.bot)
    query = sa.select(
        name.label("run"),
        table.c.run.is_not(None).label("names_run"),
        *table.c[("person", "bot", *columns)],
    )
    return query.where(visible_to(caller, table), name == run if run else sa.true())
