"""History: ended requests and all notices, newest first."""

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.events import HistoryRow
from sayso.core.kinds import Kind
from sayso.core.requests import Status
from sayso.store.schema.requests import notices, requests
from sayso.store.scope import each_owner

_SEARCHED_LENGTH = 4_000
_LABELS = {kind.value: kind.label for kind in Kind}


def searchable(*texts: str | None) -> str:
    """Folded here, since databases disagree on the case of letters beyond ASCII."""
    return "\n".join(text[:_SEARCHED_LENGTH] for text in texts if text).casefold()


def search(
    db: sa.Connection, caller: Caller, text: str, before: int | None, limit: int
) -> list[HistoryRow]:
    """The rows that contain every word of `text`."""

    def newest(
        table: sa.Table, label: str, *conditions: sa.ColumnElement[bool]
    ) -> list[HistoryRow]:
        columns = table.c["id", "seq", "bot", "gist", "created_at", label]
        query = sa.select(*columns).where(*conditions)
        for word in text.casefold().split():
            query = query.where(table.c.words.contains(word, autoescape=True))
        if before is not None:
            query = query.where(table.c.seq < before)
        return [
            HistoryRow(
                id=row.id,
                seq=row.seq,
                is_request=table is requests,
                bot=row.bot,
                gist=row.gist,
                outcome=row.outcome if table is requests else _LABELS[row.kind],
                created_at=row.created_at,
            )
            for owned in each_owner(db, caller, table)
            for row in db.execute(query.where(owned).order_by(table.c.seq.desc()).limit(limit))
        ]

    has_ended = requests.c.status != Status.OPEN
    rows = newest(requests, "outcome", has_ended)
    rows += newest(notices, "kind")
    return sorted(rows, key=lambda row: -row.seq)[:limit]
