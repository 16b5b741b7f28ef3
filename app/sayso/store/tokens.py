"""Tokens, known only by their hashes."""

from datetime import datetime

import sqlalchemy as sa

from sayso.core.callers import Caller, Role
from sayso.store.schema.people import tokens

_BY_HASH = sa.select(tokens).where(tokens.c.hash == sa.bindparam("hash"))


def add(db: sa.Connection, caller: Caller, now: datetime, *, slot: str | None = None) -> None:
    if slot:
        db.execute(sa.delete(tokens).where(tokens.c.slot == slot))
    db.execute(
        sa.insert(tokens).values(
            hash=caller.token_hash,
            person=caller.person,
            role=caller.role,
            slot=slot,
            run=caller.run,
            bot=caller.bot,
            created_at=now,
        )
    )


def find(db: sa.Connection, token_hash: str) -> Caller | None:
    row = db.execute(_BY_HASH, {"hash": token_hash}).first()
    return Caller(row.person, Role(row.role), row.hash, row.run, row.bot) if row else None


def revoke_for_run(db: sa.Connection, person: str, run: str) -> None:
    db.execute(sa.delete(tokens).where(tokens.c.person == person, tokens.c.run == run))
