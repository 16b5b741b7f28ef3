"""Queries on the records of runs."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sayso.core.bots.record import Phase, RunRecord
from sayso.core.callers import Caller
from sayso.store.schema.roster import presences as records
from sayso.store.scope import visible_to
from sayso.store.upsert import upsert

_IS_LIVE = records.c.phase.in_((Phase.WORKING, Phase.IDLE))
# Built once: it runs for every tool call.
_FIND = sa.select(records.c.content).where(
    records.c.person == sa.bindparam("person"), records.c.run == sa.bindparam("run")
)
_FIND_AND_LOCK = _FIND.with_for_update()


class Owned(NamedTuple):
    record: RunRecord
    person: str


def find(db: sa.Connection, person: str, run: str, *, lock: bool = False) -> RunRecord | None:
    """`lock` it in order to change it: routine edits are stored without the writers' lock."""
    content = db.scalar(_FIND_AND_LOCK if lock else _FIND, {"person": person, "run": run})
    return None if content is None else RunRecord.model_validate(content)


def conversation(db: sa.Connection, person: str, run: str) -> RunRecord | None:
    """The record, if the run is a coding agent's."""
    record = find(db, person, run)
    return record if record and record.has_hooks else None


def save(db: sa.Connection, person: str, record: RunRecord) -> None:
    columns = record.model_dump(include={"bot", "phase", "heard_at"})
    key = {"person": person, "run": record.run}
    upsert(db, records, key, columns | {"content": record.to_json()})


def live(db: sa.Connection, caller: Caller) -> list[Owned]:
    return _all(db, _IS_LIVE, visible_to(caller, records))


def in_doubt(db: sa.Connection, host: str, silent_since: datetime) -> list[Owned]:
    """Everyone's that may have gone unannounced: a process of `host`, or one long silent."""
    is_on_host = records.c.content["process", "host"].as_string() == host
    return _all(db, _IS_LIVE, is_on_host | (records.c.heard_at < silent_since))


def of_run(db: sa.Connection, caller: Caller, run: str) -> list[Owned]:
    return _all(db, records.c.run == run, visible_to(caller, records))


def latest_of_bot(db: sa.Connection, caller: Caller, bot: str, since: datetime) -> Owned | None:
    is_recent = _IS_LIVE | (records.c.heard_at >= since)
    found = _all(db, records.c.bot == bot, is_recent, visible_to(caller, records), limit=1)
    return next(iter(found), None)


def prune(db: sa.Connection, before: datetime) -> None:
    """Forget runs that went long ago. Of a conversation, keep what a wake needs to resume it."""
    is_old = ~_IS_LIVE & (records.c.heard_at < before)
    db.execute(sa.delete(records).where(is_old, records.c.content["agent"].as_string().is_(None)))
    for record, person in _all(db, is_old, records.c.content["began_at"].as_string().is_not(None)):
        save(db, person, record.trimmed())


def _all(
    db: sa.Connection, *conditions: sa.ColumnElement[bool], limit: int | None = None
) -> list[Owned]:
    query = sa.select(records.c.content, records.c.person).where(*conditions)
    rows = db.execute(query.order_by(records.c.heard_at.desc()).limit(limit))
    return [Owned(RunRecord.model_validate(content), person) for content, person in rows]
