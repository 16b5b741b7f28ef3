"""Tokens, known only by their hashes."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from sayso.core.callers import Caller, Role
from sayso.store.schema.people import tokens

ID_LENGTH = 10

_WITH_HASH = sa.select(tokens).where(tokens.c.hash == sa.bindparam("hash"))


@dataclass(frozen=True)
class Grant:
    """What a token is good for, and until when."""

    caller: Caller
    slot: str | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None

    @property
    def id(self) -> str:
        return self.caller.token_hash[:ID_LENGTH]

    def status(self, now: datetime) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= now else "valid"


def add(
    db: sa.Connection,
    caller: Caller,
    now: datetime,
    *,
    slot: str | None = None,
    expires_at: datetime | None = None,
) -> None:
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
            expires_at=expires_at,
        )
    )


def grant_of(db: sa.Connection, token_hash: str) -> Grant | None:
    row = db.execute(_WITH_HASH, {"hash": token_hash}).mappings().first()
    return _as_grant(row) if row else None


def find(db: sa.Connection, token_hash: str) -> Caller | None:
    """None once it has been revoked."""
    grant = grant_of(db, token_hash)
    return grant.caller if grant and not grant.revoked_at else None


def grants_of(db: sa.Connection, hashes: Collection[str]) -> list[Grant]:
    return _all(db, tokens.c.hash.in_(hashes))


def listed(db: sa.Connection, id_prefix: str = "") -> list[Grant]:
    """All but the tokens of runs, which end with their runs."""
    return _all(db, tokens.c.run.is_(None), tokens.c.hash.startswith(id_prefix, autoescape=True))


def amend(db: sa.Connection, token_hash: str, **times: datetime) -> None:
    db.execute(sa.update(tokens).where(tokens.c.hash == token_hash), times)


def revoke_for_run(db: sa.Connection, person: str, run: str) -> list[str]:
    """Returns their hashes."""
    of_run = (tokens.c.person == person) & (tokens.c.run == run)
    hashes = [grant.caller.token_hash for grant in _all(db, of_run)]
    db.execute(sa.delete(tokens).where(of_run))
    return hashes


def _all(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Grant]:
    query = sa.select(tokens).where(*conditions).order_by(tokens.c.created_at)
    return [_as_grant(row) for row in db.execute(query).mappings()]


def _as_grant(row: sa.RowMapping) -> Grant:
    caller = Caller(row["person"], Role(row["role"]), row["hash"], row["run"], row["bot"])
    return Grant(caller, row["slot"], row["created_at"], row["expires_at"], row["revoked_at"])
