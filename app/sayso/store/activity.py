"""Activity: decided calls, requests and notices in one list, newest first."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from sayso.core.activity import (
    Activity,
    ActivityFilter,
    ActivityKind,
    ActivityPage,
    ActivitySummary,
)
from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.kinds import Kind
from sayso.core.requests import Status
from sayso.store.history import searchable
from sayso.store.schema.activity import calls
from sayso.store.schema.requests import notices, requests
from sayso.store.schema.roster import presences as run_records
from sayso.store.scope import answerable_by, each_owner, visible_to

_MAX_PROJECTS = 100
_ADD = sa.insert(calls).inline()
_NOTICE_LABELS = {kind.value: kind.label for kind in Kind}


def add(db: sa.Connection, person: str, row: Activity, call_count: int = 1) -> None:
    words = searchable(row.bot, row.kind, row.text, row.reason)
    values = row.model_dump(exclude={"item", "can_retry"})
    db.execute(_ADD, values | {"person": person, "call_count": call_count, "words": words})


def remove_plain(db: sa.Connection, person: str, row: Activity, since: datetime) -> bool:
    """Remove the run's last row with this text, if it only says that the call passed."""
    same = sa.select(*calls.c["id", "kind"]).filter_by(person=person, run=row.run, text=row.text)
    last = db.execute(same.where(calls.c.at >= since).order_by(calls.c.at.desc()).limit(1)).first()
    if last is None or last.kind not in (ActivityKind.PASSED, ActivityKind.UNCHECKED):
        return False
    db.execute(sa.delete(calls).where(calls.c.id == last.id))
    return True


def names_copy(db: sa.Connection, copy_id: str, since: datetime) -> bool:
    return bool(
        db.scalar(sa.select(sa.exists().where(calls.c.at >= since, calls.c.copy_id == copy_id)))
    )


def prune(db: sa.Connection, before: datetime) -> None:
    db.execute(sa.delete(calls).where(calls.c.at < before))


def page(db: sa.Connection, caller: Caller, wanted: ActivityFilter, size: int) -> ActivityPage:
    rows = _newest(db, caller, wanted, size + 1)
    if len(rows) <= size:
        return ActivityPage(rows=tuple(rows))
    last = rows[size - 1].at
    if rows[size].at == last:  # The next page begins before this time, so all of it belongs here.
        rows = _newest(db, caller, wanted.model_copy(update={"since": last}), None)
    return ActivityPage(rows=tuple(row for row in rows if row.at >= last), next=last)


def summary(
    db: sa.Connection, caller: Caller, since: datetime, projects_since: datetime
) -> ActivitySummary:
    def count(table: sa.Table, *conditions: sa.ColumnElement[bool]) -> int:
        return db.scalar(sa.select(sa.func.count()).select_from(table).where(*conditions)) or 0

    recent_calls = visible_to(caller, calls) & (calls.c.at >= since)
    by_kind = sa.select(calls.c.kind, sa.func.sum(calls.c.call_count)).group_by(calls.c.kind)
    decided = {kind: int(total) for kind, total in db.execute(by_kind.where(recent_calls))}
    unchecked = decided.pop(ActivityKind.UNCHECKED, 0)
    asked = answerable_by(caller, requests) & (requests.c.created_at >= since)
    expired = (requests.c.status == Status.EXPIRED) & (requests.c.expires_at >= since)
    about_a_call = requests.c.content["action", "tool"].as_string().is_not(None)
    is_from_bot = notices.c.run.is_not(None) | (notices.c.bot != "Sayso")
    is_done = (notices.c.kind == Kind.DONE) & is_from_bot
    return ActivitySummary(
        finished=count(
            notices, visible_to(caller, notices), notices.c.created_at >= since, is_done
        ),
        checked=sum(decided.values()) + count(requests, asked, about_a_call),
        held=count(requests, asked, requests.c.content["risk", "held"].as_boolean()),
        unanswered=count(requests, answerable_by(caller, requests), expired),
        copies=count(calls, recent_calls, calls.c.copy_id.is_not(None)),
        unchecked=unchecked,
        projects=_projects(db, caller, projects_since),
    )


def _projects(db: sa.Connection, caller: Caller, since: datetime) -> tuple[str, ...]:
    latest: list[tuple[datetime, str]] = []
    for project, at, visible in (
        (calls.c.project, calls.c.at, visible_to(caller, calls)),
        (requests.c.project, requests.c.created_at, answerable_by(caller, requests)),
    ):
        query = sa.select(sa.func.max(at), project).where(visible, project != "").group_by(project)
        latest += [(time, name) for time, name in db.execute(query.where(at >= since))]
    names = dict.fromkeys(name for _, name in sorted(latest, reverse=True))
    return tuple(names)[:_MAX_PROJECTS]


def _newest(
    db: sa.Connection, caller: Caller, wanted: ActivityFilter, limit: int | None
) -> list[Activity]:
    def matching(
        query: sa.Select[Any], table: sa.Table, at: str, project: sa.ColumnElement[Any]
    ) -> Iterator[dict[str, Any]]:
        time = table.c[at]
        query = query.add_columns(
            time.label("at"), project.label("project"), *table.c["bot", "run"]
        )
        for word in wanted.words.casefold().split():
            query = query.where(table.c.words.contains(word, autoescape=True))
        if wanted.project is not None:
            query = query.where(project == wanted.project)
        if wanted.since:
            query = query.where(time >= wanted.since)
        if wanted.before:
            query = query.where(time < wanted.before)
        query = query.order_by(time.desc()).limit(limit)
        for owned in each_owner(db, caller, table):
            yield from map(dict, db.execute(query.where(owned)).mappings().all())

    kinds = set(wanted.kinds or ActivityKind)
    query = sa.select(*calls.c["kind", "text", "reason", "copy_id"]).where(
        calls.c.kind.in_(kinds) if wanted.kinds else sa.true()
    )
    rows = [Activity(**row) for row in matching(query, calls, "at", calls.c.project)]
    if ActivityKind.REQUEST in kinds:
        can_retry = sa.func.coalesce(_of_its_run(requests, "expired_hold"), "") == requests.c.id
        query = sa.select(*requests.c["id", "gist", "outcome"], can_retry.label("can_retry"))
        for row in matching(query, requests, "created_at", requests.c.project):
            rows.append(_of_item(row, ActivityKind.REQUEST, row["outcome"]))
    if ActivityKind.NOTICE in kinds:
        query = sa.select(*notices.c["id", "gist", "kind"])
        for row in matching(query, notices, "created_at", _of_its_run(notices, "project")):
            rows.append(_of_item(row, ActivityKind.NOTICE, _NOTICE_LABELS[row["kind"]]))
    return sorted(rows, key=lambda row: row.at, reverse=True)[:limit]


def _of_its_run(table: sa.Table, name: str) -> sa.ColumnElement[Any]:
    """A field of the record of each row's run."""
    its_own = (run_records.c.person == table.c.person) & (run_records.c.run == table.c.run)
    return sa.select(run_records.c.content[name].as_string()).where(its_own).scalar_subquery()


def _of_item(row: dict[str, Any], kind: ActivityKind, reason: str) -> Activity:
    shown = {"kind": kind, "reason": reason, "text": mask_text(row["gist"]), "item": row["id"]}
    return Activity.model_validate(row | shown)
