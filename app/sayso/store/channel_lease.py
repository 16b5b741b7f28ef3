"""The one row that says which hub process runs the channels."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sayso.store.schema.channels import channel_lease


class Holder(NamedTuple):
    holder: str
    host: str
    pid: int


def holder(db: sa.Connection, now: datetime) -> Holder | None:
    query = sa.select(*channel_lease.c[Holder._fields]).where(channel_lease.c.leased_until > now)
    row = db.execute(query).first()
    return Holder(*row) if row else None


def grant(db: sa.Connection, to: Holder, until: datetime) -> None:
    db.execute(sa.delete(channel_lease))
    db.execute(sa.insert(channel_lease), to._asdict() | {"leased_until": until})


def release(db: sa.Connection, by: Holder) -> None:
    db.execute(sa.delete(channel_lease).filter_by(holder=by.holder))
