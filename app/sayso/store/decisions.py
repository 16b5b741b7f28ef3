"""The decision log. It holds a hash of each state, never its text."""

from collections.abc import Mapping
from datetime import datetime

import sqlalchemy as sa

from sayso.store.schema.journal import decisions

_ADD = sa.insert(decisions).inline()


def add(db: sa.Connection, at: datetime, entry: Mapping[str, object]) -> None:
    db.execute(_ADD, {"at": at, **entry})


def usage(db: sa.Connection, since: datetime) -> dict[str, tuple[int, float]]:
    """Each job's count and mean latency in milliseconds."""
    query = sa.select(decisions.c.job, sa.func.count(), sa.func.avg(decisions.c.latency_ms))
    rows = db.execute(query.where(decisions.c.at >= since).group_by(decisions.c.job))
    return {job: (count, latency) for job, count, latency in rows}


def prune(db: sa.Connection, before: datetime) -> None:
    db.execute(sa.delete(decisions).where(decisions.c.at < before))
