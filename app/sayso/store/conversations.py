"""Queries on coding agents' conversations, and on the words that rouse them."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.bots.runs import Conversation
from sayso.store.schema.runs import conversations, rousings
from sayso.store.upsert import upsert


def save(db: sa.Connection, person: str, run: str, **columns: object) -> None:
    upsert(db, conversations, {"person": person, "run": run}, columns)


def update(db: sa.Connection, person: str, run: str, **columns: object) -> None:
    db.execute(sa.update(conversations).where(_of(conversations, person, run)), columns)


def find(db: sa.Connection, person: str, run: str) -> Conversation | None:
    query = sa.select(conversations).where(_of(conversations, person, run))
    row = db.execute(query).mappings().first()
    return Conversation.model_validate(dict(row)) if row else None


def offer_words(
    db: sa.Connection, words_id: str, person: str, run: str, text: str, expires_at: datetime
) -> None:
    row = {"person": person, "run": run, "text": text, "expires_at": expires_at}
    db.execute(sa.insert(rousings), {"id": words_id, **row})


def has_words(db: sa.Connection, person: str, run: str) -> bool:
    return db.scalar(sa.select(rousings.c.id).where(_of(rousings, person, run))) is not None


def is_offered(db: sa.Connection, words_id: str) -> bool:
    return db.scalar(sa.select(rousings.c.id).where(rousings.c.id == words_id)) is not None


def take_words(db: sa.Connection, person: str, run: str, now: datetime) -> list[str]:
    """Those that a hub left behind as it died are dropped: nobody waits to hear how they fared."""
    theirs = _of(rousings, person, run)
    fresh = sa.select(rousings.c.text).where(theirs, rousings.c.expires_at > now)
    texts = list(db.scalars(fresh.order_by(rousings.c.expires_at)))
    db.execute(sa.delete(rousings).where(theirs))
    return texts


def retract_words(db: sa.Connection, words_id: str) -> bool:
    """False if they were taken first."""
    return bool(db.execute(sa.delete(rousings).where(rousings.c.id == words_id)).rowcount)


def _of(table: sa.Table, person: str, run: str) -> sa.ColumnElement[bool]:
    return (table.c.person == person) & (table.c.run == run)
