"""Deleting History, events and audit rows that are older than they are to be kept."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from sayso.core.permits.queue import UNFINISHED
from sayso.store import journal
from sayso.store.notices import WAITS
from sayso.store.schema.journal import audit, events
from sayso.store.schema.requests import notices, request_files, requests
from sayso.store.schema.rules import actions
from sayso.store.shown_requests import OPEN_IDS


def prune(db: sa.Connection, before: datetime, limit: int) -> bool:
    """Delete up to `limit` rows of each table, and return whether more may be left.

    What still waits for the person or for its bot stays, with its audit rows.
    """

    def oldest(key: sa.Column[Any], *conditions: sa.ColumnElement[bool]) -> list[Any]:
        return list(db.scalars(sa.select(key).where(*conditions).limit(limit)))

    def delete(key: sa.Column[Any], values: list[Any]) -> int:
        db.execute(sa.delete(key.table).where(key.in_(values)))
        return len(values)

    is_finished = actions.c.status.not_in(UNFINISHED) & (actions.c.updated_at < before)
    counts = [delete(actions.c.seq, oldest(actions.c.seq, is_finished))]
    has_action = sa.exists().where(actions.c.request == requests.c.id)
    has_ended = (requests.c.created_at < before) & (requests.c.ended_at < before)
    ended = oldest(requests.c.id, has_ended, ~has_action)
    delete(request_files.c.request_id, ended)
    counts.append(delete(requests.c.id, ended))
    is_closed = ~WAITS | notices.c.opened_at.is_not(None)
    counts.append(
        delete(notices.c.id, oldest(notices.c.id, notices.c.created_at < before, is_closed))
    )
    # The last event stays, since SQLite would give its number to the next.
    is_old = _older(db, events.c.seq, before) & (events.c.seq < journal.last_seq(db))
    counts.append(delete(events.c.seq, oldest(events.c.seq, is_old)))
    waiting = sa.union(
        OPEN_IDS,
        sa.select(notices.c.id).where(notices.c.created_at < before, ~is_closed),
        sa.select(actions.c.id).where(actions.c.status.in_(UNFINISHED)),
        sa.select(actions.c.request).where(
            actions.c.status.in_(UNFINISHED), actions.c.request.is_not(None)
        ),
    )
    is_old = _older(db, audit.c.id, before) & audit.c.subject.not_in(waiting)
    counts.append(delete(audit.c.id, oldest(audit.c.id, is_old)))
    return limit in counts


def _older(db: sa.Connection, number: sa.Column[Any], before: datetime) -> sa.ColumnElement[bool]:
    """These rows are numbered in order of time, which spares them an index on it."""
    at = number.table.c.at
    first_kept = db.scalar(sa.select(number).where(at >= before).order_by(number).limit(1))
    return at < before if first_kept is None else number < int(first_kept)
