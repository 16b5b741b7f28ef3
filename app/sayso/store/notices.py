"""Queries on notices."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.ids import short_ids
from sayso.core.notices import NOTICE_KINDS, Notice
from sayso.core.text import one_line
from sayso.store.history import searchable
from sayso.store.schema.requests import notices
from sayso.store.scope import slot_of, visible_to

_ID_LENGTH = 10  # Nobody types it, and it must not be mistaken for a request's.
_BLOCKING_KINDS = [kind for kind in NOTICE_KINDS if kind.blocked]
WAITS = notices.c.kind.in_(_BLOCKING_KINDS) | notices.c.question.is_not(None)


class Owned(NamedTuple):
    notice: Notice
    person: str


def new_id() -> str:
    return next(short_ids(_ID_LENGTH))


def add(db: sa.Connection, notice: Notice, person: str) -> None:
    db.execute(
        sa.insert(notices),
        {
            **notice.model_dump(),
            "person": person,
            "slot": slot_of(person, notice.bot, notice.run, notice.key),
            "gist": one_line(notice.body),
            "words": searchable(notice.bot, notice.kind.label, notice.task, notice.body),
        },
    )


def mark_opened(db: sa.Connection, notice_id: str, now: datetime) -> None:
    read_at = sa.func.coalesce(notices.c.read_at, sa.literal(now, notices.c.read_at.type))
    update = sa.update(notices).where(notices.c.id == notice_id)
    db.execute(update.values(opened_at=now, read_at=read_at))


def mark_read(db: sa.Connection, notice_id: str, now: datetime) -> None:
    db.execute(sa.update(notices).where(notices.c.id == notice_id).values(read_at=now))


def waiting_in_run(db: sa.Connection, person: str, run: str) -> list[Notice]:
    """The run's notices that block it or ask something, and have not been closed."""
    in_run = (notices.c.person == person) & (notices.c.run == run)
    return [each.notice for each in _all(db, in_run, WAITS, notices.c.opened_at.is_(None))]


def find(db: sa.Connection, caller: Caller, notice_id: str) -> Owned | None:
    return next(iter(_all(db, notices.c.id == notice_id, visible_to(caller, notices))), None)


def find_by_key(
    db: sa.Connection, person: str, bot: str, run: str | None, key: str
) -> Owned | None:
    return next(iter(_all(db, notices.c.slot == slot_of(person, bot, run, key))), None)


def unseen(db: sa.Connection, caller: Caller, after: int, since: datetime) -> list[Notice]:
    """Those that wait to be opened, and the others posted after event `after` and `since`."""
    unopened = visible_to(caller, notices) & notices.c.opened_at.is_(None)
    recent = ~WAITS & (notices.c.seq > after) & (notices.c.created_at > since)
    found = _all(db, unopened, WAITS) + _all(db, unopened, recent)
    return sorted((owned.notice for owned in found), key=lambda notice: notice.seq)


def _all(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Owned]:
    rows = db.execute(sa.select(notices).where(*conditions)).mappings()
    return [Owned(Notice.model_validate(dict(row)), row["person"]) for row in rows]
