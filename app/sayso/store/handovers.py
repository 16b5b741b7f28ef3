"""Queries on text that waits for an idle hook, to begin its agent's next turn."""

from datetime import datetime

import sqlalchemy as sa

from sayso.store.schema.runs import rousings as handovers


def offer(
    db: sa.Connection, handover_id: str, person: str, run: str, text: str, expires_at: datetime
) -> None:
    row = {"person": person, "run": run, "text": text, "expires_at": expires_at}
    db.execute(sa.insert(handovers), {"id": handover_id, **row})


def waits(db: sa.Connection, person: str, run: str) -> bool:
    return db.scalar(sa.select(handovers.c.id).where(_of(person, run))) is not None


def is_offered(db: sa.Connection, handover_id: str) -> bool:
    return db.scalar(sa.select(handovers.c.id).where(handovers.c.id == handover_id)) is not None


def take(db: sa.Connection, person: str, run: str, now: datetime) -> list[str]:
    """Those that a hub left behind as it died are dropped: nobody waits to hear how they fared."""
    theirs = _of(person, run)
    fresh = sa.select(handovers.c.text).where(theirs, handovers.c.expires_at > now)
    texts = list(db.scalars(fresh.order_by(handovers.c.expires_at)))
    db.execute(sa.delete(handovers).where(theirs))
    return texts


def retract(db: sa.Connection, handover_id: str) -> bool:
    """False if it was taken first."""
    return bool(db.execute(sa.delete(handovers).where(handovers.c.id == handover_id)).rowcount)


def _of(person: str, run: str) -> sa.ColumnElement[bool]:
    return (handovers.c.person == person) & (handovers.c.run == run)
