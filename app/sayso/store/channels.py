"""Queries on paired phones, on what went out to them, and on what came back."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sayso.core.callers import Caller, Role
from sayso.store.requests import IS_OPEN
from sayso.store.schema.channels import deliveries, pairings, receipts
from sayso.store.schema.requests import requests
from sayso.store.scope import answerable_by
from sayso.store.shown_requests import OPEN_IDS
from sayso.store.upsert import upsert


@dataclass(frozen=True)
class Pairing:
    """A person's phone on one channel. Until it has a `peer`, it is only invited."""

    channel: str
    person: str
    id: str
    account: str
    token_hash: str  # Of the approver token that asked for it.
    code_hash: str
    invited_until: datetime
    peer: str | None = None
    sending_trouble: str | None = None
    listening_trouble: str | None = None

    @property
    def caller(self) -> Caller:
        return Caller(self.person, Role.APPROVER, self.token_hash)


class Waiting(NamedTuple):
    """An open request, and how it stands with one phone."""

    id: str
    bot: str
    created_at: datetime
    alerts: int | None
    remind_at: datetime | None


def live_pairings(db: sa.Connection, now: datetime, **having: str) -> list[Pairing]:
    is_live = pairings.c.peer.is_not(None) | (pairings.c.invited_until > now)
    query = sa.select(pairings).where(is_live).filter_by(**having).order_by(pairings.c.id)
    return [Pairing(**row) for row in db.execute(query).mappings()]


def add_pairing(db: sa.Connection, pairing: Pairing) -> None:
    db.execute(sa.insert(pairings), asdict(pairing))


def update_pairing(db: sa.Connection, pairing_id: str, **columns: str | None) -> bool:
    update = sa.update(pairings).where(pairings.c.id == pairing_id)
    return bool(db.execute(update, columns).rowcount)


def remove_pairings(db: sa.Connection, **having: str) -> bool:
    return bool(db.execute(sa.delete(pairings).filter_by(**having)).rowcount)


def waiting_for(db: sa.Connection, pairing: Pairing) -> list[Waiting]:
    sent = (deliveries.c.request_id == requests.c.id) & (deliveries.c.pairing_id == pairing.id)
    query = (
        sa.select(*requests.c["id", "bot", "created_at"], *deliveries.c["alerts", "remind_at"])
        .add_columns(*requests.c["person", "team", "to_team"])
        .select_from(requests.outerjoin(deliveries, sent))
        .where(IS_OPEN, answerable_by(pairing.caller, requests))
        .order_by(requests.c.seq)
    )
    return [
        Waiting(*waiting)
        for *waiting, person, team, to_team in db.execute(query)
        if pairing.caller.is_notified_of(person, team, to_team=to_team)
    ]


def add_delivery(
    db: sa.Connection,
    pairing: Pairing,
    request_id: str,
    *,
    is_whole: bool,
    at: datetime,
    remind_at: datetime,
) -> None:
    db.execute(sa.delete(deliveries).where(deliveries.c.request_id.not_in(OPEN_IDS)))
    key = {"pairing_id": pairing.id, "request_id": request_id}
    values = {"is_whole": is_whole, "delivered_at": at, "alerts": 1, "remind_at": remind_at}
    upsert(db, deliveries, key, values)


def add_reminder(db: sa.Connection, pairing: Pairing, request_id: str, next_at: datetime) -> None:
    delivery = sa.update(deliveries).filter_by(pairing_id=pairing.id, request_id=request_id)
    db.execute(delivery.values(alerts=deliveries.c.alerts + 1, remind_at=next_at))


def delivered_by(db: sa.Connection, pairing: Pairing, time: datetime) -> dict[str, bool]:
    """The requests that the phone had by then, each with whether it was shown whole."""
    query = sa.select(*deliveries.c["request_id", "is_whole"]).filter_by(pairing_id=pairing.id)
    rows = db.execute(query.where(deliveries.c.delivered_at <= time))
    return {row.request_id: row.is_whole for row in rows}


def has_receipt(db: sa.Connection, account: str, message_id: str) -> bool:
    query = sa.select(receipts).filter_by(account=account, message_id=message_id)
    return db.execute(query).first() is not None


def add_receipt(db: sa.Connection, account: str, message_id: str, now: datetime) -> None:
    upsert(db, receipts, {"account": account, "message_id": message_id}, {"read_at": now})


def last_receipt(db: sa.Connection, account: str, since: datetime) -> str | None:
    query = sa.select(receipts.c.message_id).filter_by(account=account)
    latest = query.where(receipts.c.read_at > since).order_by(receipts.c.read_at.desc()).limit(1)
    message_id: str | None = db.scalar(latest)
    return message_id


def prune_receipts(db: sa.Connection, before: datetime) -> None:
    db.execute(sa.delete(receipts).where(receipts.c.read_at < before))
