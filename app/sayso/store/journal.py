"""The two records of every change: the event for clients, the audit row for people."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.store.schema.journal import audit, events
from sayso.store.schema.requests import requests
from sayso.store.scope import built_once_per_caller, maintained_by, may_maintain, visible_to

_ADD_EVENT = sa.insert(events).returning(events.c.seq)
_ADD_AUDIT = sa.insert(audit).inline()  # Its id is not read back.
_LAST_SEQ = sa.select(sa.func.max(events.c.seq))


class AuditRow(NamedTuple):
    at: datetime
    actor: str
    action: str
    subject: str
    detail: Mapping[str, Any]


def add_event(db: sa.Connection, at: datetime, kind: str, subject: str, person: str) -> int:
    row = {"at": at, "kind": kind, "subject": subject, "person": person}
    seq: int = db.execute(_ADD_EVENT, row).scalar_one()
    return seq


def add_audit(db: sa.Connection, rows: Sequence[AuditRow]) -> None:
    db.execute(_ADD_AUDIT, [row._asdict() for row in rows])


def last_seq(db: sa.Connection) -> int:
    return db.scalar(_LAST_SEQ) or 0


def events_after(db: sa.Connection, caller: Caller, seq: int, limit: int) -> Sequence[sa.Row[Any]]:
    return db.execute(_events_after(caller, limit), {"seq": seq}).all()


@built_once_per_caller
def _events_after(caller: Caller, limit: int) -> sa.Select[Any]:
    visible = visible_to(caller, events)
    if may_maintain(caller):
        of_team = sa.exists().where(
            requests.c.id == events.c.subject, maintained_by(caller, requests)
        )
        visible |= events.c.kind.startswith("request.") & of_team
    query = sa.select(*events.c["seq", "kind", "subject"]).order_by(events.c.seq).limit(limit)
    return query.where(events.c.seq > sa.bindparam("seq"), visible)


def audit_of(db: sa.Connection, subject: str) -> list[dict[str, Any]]:
    query = sa.select(audit.c.at, audit.c.actor, audit.c.action, audit.c.detail)
    rows = db.execute(query.where(audit.c.subject == subject).order_by(audit.c.id))
    return [dict(row) for row in rows.mappings()]
