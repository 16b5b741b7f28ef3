"""Figures over everyone's rows, for operators."""

from datetime import datetime

import sqlalchemy as sa

from sayso.store.requests import IS_OPEN
from sayso.store.schema.requests import requests


def open_requests(db: sa.Connection) -> tuple[int, datetime | None]:
    """How many there are, and when the oldest was asked."""
    query = sa.select(sa.func.count(), sa.func.min(requests.c.created_at)).where(IS_OPEN)
    count, oldest = db.execute(query).one()
    return count, oldest
