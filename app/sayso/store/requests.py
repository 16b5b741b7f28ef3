"""Queries on requests."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from sayso.core.actions import ToolCall
from sayso.core.callers import Caller
from sayso.core.ids import short_ids
from sayso.core.permits import remembering
from sayso.core.requests import Content, Request, Status
from sayso.core.text import one_line
from sayso.store.history import searchable
from sayso.store.schema.requests import requests
from sayso.store.scope import answerable_by, built_once_per_caller, slot_of

IS_OPEN = requests.c.status == Status.OPEN
_IS_HOOKED = requests.c.call_fingerprint.is_not(None)

# The others are for searching, or repeat the content. Each column costs the driver time.
_COLUMNS = [
    name for name in Request.model_fields if name in requests.c and name not in Content.model_fields
]
_READ = sa.select(*requests.c[(*_COLUMNS, "content")])
_NEXT_EXPIRY = sa.select(sa.func.min(requests.c.expires_at)).where(IS_OPEN)
_ID_TAKEN = sa.exists().where(requests.c.id == sa.bindparam("id")).correlate(None)
# With the person in WHERE, PostgreSQL reads all their history until it has statistics.
_OWN_COUNT = sa.func.count().filter(requests.c.person == sa.bindparam("person"))
_ROOM = sa.select(_OWN_COUNT, _ID_TAKEN).where(IS_OPEN, requests.c.bot == sa.bindparam("bot"))
_ADD = sa.insert(requests)
_UPDATE = sa.update(requests).where(requests.c.id == sa.bindparam("request_id"))


class Owned(NamedTuple):
    """A request, and the person for whom it was asked."""

    request: Request
    person: str


def free_id(db: sa.Connection, person: str, bot: str, max_open: int) -> str | None:
    """An id for the bot's next request, or None if it has `max_open` that are open."""
    for new in short_ids():
        count, is_taken = db.execute(_ROOM, {"id": new, "person": person, "bot": bot}).one()
        if count >= max_open:
            break
        if not is_taken:
            return new
    return None


def add(db: sa.Connection, request: Request, person: str, call: ToolCall | None) -> None:
    db.execute(
        _ADD,
        {
            "id": request.id,
            "seq": request.seq,
            "person": person,
            "bot": request.bot,
            "run": request.run,
            "team": request.team,
            "to_team": request.to_team,
            "project": request.project,
            "key": request.key,
            "slot": slot_of(person, request.bot, request.run, request.key),
            "kind": request.kind,
            "digest": request.digest,
            "public_key": request.public_key,
            "created_at": request.created_at,
            "expires_at": request.expires_at,
            "call_id": call and call.id,
            "call_fingerprint": call and call.fingerprint,
            "subagent": call and call.subagent,
            "rule_key": _rule_key(request),
            "gist": one_line(request.gist),
            "content": request.content(),
            **_changing_columns(request),
        },
    )


def update(db: sa.Connection, request: Request) -> None:
    """Store how it ended."""
    columns = _changing_columns(request) | {"leased_until": None}
    db.execute(_UPDATE, columns | {"request_id": request.id})


def find(db: sa.Connection, caller: Caller, request_id: str) -> Owned | None:
    row = db.execute(_with_id(caller), {"id": request_id}).first()
    return _as_seen_by(caller, _owned(row)) if row else None


def find_all(db: sa.Connection, caller: Caller, ids: Collection[str]) -> dict[str, Request]:
    rows = db.execute(_with_ids(caller), {"ids": list(ids)}).all() if ids else ()
    return {row.id: _as_seen_by(caller, _owned(row)).request for row in rows}


def find_by_key(
    db: sa.Connection, person: str, bot: str, run: str | None, key: str
) -> Owned | None:
    return _first(db, requests.c.slot == slot_of(person, bot, run, key))


def waiting(db: sa.Connection, caller: Caller) -> list[Request]:
    return [owned.request for owned in _for(db, caller, IS_OPEN)]


def page(
    db: sa.Connection, caller: Caller, after: int, limit: int, *, ended_too: bool
) -> list[Request]:
    wanted = sa.true() if ended_too else IS_OPEN
    found = _for(db, caller, wanted, requests.c.seq > after, limit=limit)
    return [owned.request for owned in found]


def next_expiry(db: sa.Connection) -> datetime | None:
    due: datetime | None = db.scalar(_NEXT_EXPIRY)
    return due


def overdue(db: sa.Connection, now: datetime) -> list[Owned]:
    return _all(db, IS_OPEN, requests.c.expires_at <= now)


def open_in_run(db: sa.Connection, person: str, run: str) -> list[Owned]:
    return _all(db, IS_OPEN, _in_run(person, run))


def hooked_in_run(db: sa.Connection, person: str, run: str) -> list[Owned]:
    return _all(db, IS_OPEN, _in_run(person, run), _IS_HOOKED)


def hooked_in_turn(db: sa.Connection, person: str, run: str, subagent: str | None) -> list[Owned]:
    return _all(db, IS_OPEN, _in_run(person, run), _IS_HOOKED, requests.c.subagent == subagent)


def for_call(db: sa.Connection, person: str, run: str, call: ToolCall) -> Owned | None:
    """The request about this call: by the call's id, else by what the call looks like."""
    in_run = _in_run(person, run)
    if call.id and (found := _first(db, in_run, requests.c.call_id == call.id)):
        return found
    alike = requests.c.call_id.is_(None) & (requests.c.call_fingerprint == call.fingerprint)
    latest = sa.select(sa.func.max(requests.c.seq)).where(in_run, alike).scalar_subquery()
    return _first(db, IS_OPEN, in_run, alike) or _first(db, requests.c.seq == latest)


def _rule_key(request: Request) -> str | None:
    if request.permission is None or remembering.obstacle(request):
        return None
    return (
        request.permission.key if len(request.permission.key) <= remembering.MAX_KEY_CHARS else None
    )


def _in_run(person: str, run: str) -> sa.ColumnElement[bool]:
    return (requests.c.person == person) & (requests.c.run == run)


@built_once_per_caller
def _with_id(caller: Caller) -> sa.Select[Any]:
    wanted = requests.c.id == sa.bindparam("id")
    return _READ.where(wanted, answerable_by(caller, requests))


@built_once_per_caller
def _with_ids(caller: Caller) -> sa.Select[Any]:
    wanted = requests.c.id.in_(sa.bindparam("ids", expanding=True))
    return _READ.where(wanted, answerable_by(caller, requests))


def _for(
    db: sa.Connection, caller: Caller, *conditions: sa.ColumnElement[bool], limit: int | None = None
) -> list[Owned]:
    found = _all(db, *conditions, answerable_by(caller, requests), limit=limit)
    return [_as_seen_by(caller, owned) for owned in found]


def _as_seen_by(caller: Caller, owned: Owned) -> Owned:
    """Saying whether it should alert them."""
    request, person = owned
    if caller.is_notified_of(person, request.team, to_team=request.to_team):
        return owned
    return Owned(request.model_copy(update={"notifies": False}), person)


def _first(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> Owned | None:
    return next(iter(_all(db, *conditions, limit=1)), None)


def _all(
    db: sa.Connection, *conditions: sa.ColumnElement[bool], limit: int | None = None
) -> list[Owned]:
    query = _READ.where(*conditions).order_by(requests.c.seq).limit(limit)
    return [_owned(row) for row in db.execute(query).all()]


def _owned(row: sa.Row[Any]) -> Owned:
    request = Request.model_validate(dict(zip(_COLUMNS, row[:-1], strict=True)) | row.content)
    return Owned(request, request.person)


def _changing_columns(request: Request) -> dict[str, Any]:
    decision = request.decision
    return {
        "status": request.status,
        "ended_at": request.ended_at,
        "remark": request.remark,
        "execution": request.execution,
        "outcome": request.outcome,
        "answers": request.answers,
        "decision": decision and decision.to_json(),
        "words": searchable(
            request.id,
            request.bot,
            request.ownership,
            request.title,
            request.outcome,
            request.note,
            request.remark,
            request.gist,
            request.review,
            decision.by if decision else None,
            *(question.prompt for question in request.questions),
            *(value for values in request.answers.values() for value in values),
            *(file.name for file in request.evidence.files),
        ),
    }


def open_requests(db: sa.Connection) -> tuple[int, datetime | None]:
    """How many there are, and when the oldest was asked."""
    query = sa.select(sa.func.count(), sa.func.min(requests.c.created_at)).where(IS_OPEN)
    count, oldest = db.execute(query).one()
    return count, oldest
