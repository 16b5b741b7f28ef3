"""Queries on messages to bots."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from sayso.core.bots.messages import Handling, Message
from sayso.store.schema.roster import messages

_WAITS = messages.c.delivered_at.is_(None)
# Built once: it runs for every tool call.
_A_HINT = sa.select(messages.c.seq).where(
    _WAITS,
    messages.c.person == sa.bindparam("person"),
    messages.c.run == sa.bindparam("run"),
    messages.c.handling == Handling.STEER,
)


def add(
    db: sa.Connection, person: str, message: Message, slot: str | None, *, is_for_any_run: bool
) -> None:
    extra = {"person": person, "slot": slot, "is_for_any_run": is_for_any_run}
    db.execute(sa.insert(messages), message.model_dump() | extra)


def find_by_slot(db: sa.Connection, slot: str) -> Message | None:
    return next(iter(_all(db, messages.c.slot == slot)), None)


def hints_wait(db: sa.Connection, person: str, run: str) -> bool:
    return db.scalar(_A_HINT, {"person": person, "run": run}) is not None


def waiting(db: sa.Connection, person: str, run: str | None, bot: str | None) -> list[Message]:
    """Those for the run, and those for any run of `bot`, oldest first."""
    for_run = messages.c.run == run if run else sa.false()
    for_bot = messages.c.is_for_any_run & (messages.c.bot == bot) if bot else sa.false()
    return _all(db, _WAITS, messages.c.person == person, for_run | for_bot)


def shown_for(db: sa.Connection, person: str, run: str, max_delivered: int) -> list[Message]:
    """All that wait for the run, and the last that it was given."""
    in_run = (messages.c.person == person) & (messages.c.run == run)
    latest = sa.select(messages.c.seq).where(in_run, ~_WAITS).order_by(messages.c.seq.desc())
    return _all(db, in_run, _WAITS | messages.c.seq.in_(latest.limit(max_delivered)))


def set_delivered(
    db: sa.Connection, taken: Sequence[Message], run: str, at: datetime | None
) -> list[Message]:
    changes = {"delivered_at": at, "run": run}
    db.execute(sa.update(messages).where(messages.c.id.in_([each.id for each in taken])), changes)
    return [each.model_copy(update=changes) for each in taken]


def prune(db: sa.Connection, before: datetime) -> None:
    db.execute(sa.delete(messages).where(messages.c.created_at < before))


def _all(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Message]:
    rows = db.execute(sa.select(messages).where(*conditions).order_by(messages.c.seq)).mappings()
    return [Message.model_validate(dict(row)) for row in rows]
