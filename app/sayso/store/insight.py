"""Queries that look back over a span of days."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.notices import Loudness
from sayso.store.rules import USED
from sayso.store.schema.base import UtcTime
from sayso.store.schema.journal import audit
from sayso.store.schema.requests import notices, requests
from sayso.store.schema.rules import rules
from sayso.store.scope import visible_to

Rows = Sequence[sa.Row[Any]]

_MAX_KEYS = 500


def waits(
    db: sa.Connection, caller: Caller, since: datetime, until: datetime, now: datetime
) -> tuple[int, float]:
    """How many requests were asked meanwhile, and the seconds for which they have waited."""
    ended_at = sa.func.coalesce(requests.c.ended_at, sa.literal(now, UtcTime))
    waited = sa.extract("epoch", ended_at) - sa.extract("epoch", requests.c.created_at)
    query = _since(caller, requests, since, sa.func.count(), sa.func.sum(waited))
    count, seconds = db.execute(query.where(requests.c.created_at < until)).one()
    return count, float(seconds or 0)


def told(db: sa.Connection, caller: Caller, since: datetime, until: datetime) -> tuple[int, int]:
    """How many notices were posted meanwhile with a sound, and how many without."""
    loud = sa.func.count(sa.case((notices.c.loudness == Loudness.NORMAL, 1)))
    query = _since(caller, notices, since, loud, sa.func.count())
    with_sound, count = db.execute(query.where(notices.c.created_at < until)).one()
    return with_sound, count - with_sound


def ruled(db: sa.Connection, caller: Caller, since: datetime) -> Sequence[datetime]:
    """When rules decided a call. Several that covered one call together share its time."""
    theirs = sa.select(rules.c.id).where(visible_to(caller, rules), rules.c.used_at >= since)
    used = (audit.c.subject.in_(theirs), audit.c.action == USED, audit.c.at >= since)
    return db.scalars(sa.select(audit.c.at).where(*used).distinct()).all()


def approvals(db: sa.Connection, caller: Caller, since: datetime) -> Rows:
    """The keys most often answered, with how often each was asked and denied."""
    place = requests.c["person", "bot", "project", "rule_key"]
    asked = sa.func.count().label("asked")
    denied = sa.func.count(sa.case((requests.c.outcome == "Denied", 1))).label("denied")
    # Not by status, whose index SQLite would prefer, and so read all of History.
    was_answered = requests.c.decision.is_not(None)
    query = _since(caller, requests, since, *place, asked, denied).where(
        requests.c.rule_key.is_not(None), was_answered
    )
    return db.execute(query.group_by(*place).order_by(asked.desc()).limit(_MAX_KEYS)).all()


def _since(
    caller: Caller, table: sa.Table, since: datetime, *columns: sa.ColumnElement[Any]
) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(*columns).where(visible_to(caller, table), table.c.created_at >= since)
