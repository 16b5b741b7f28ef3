"""Queries on what the hub has heard from each run, and on Stops."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sayso.core.bots.presence import Phase, Presence
from sayso.core.callers import Caller
from sayso.store.schema.roster import presences, stops
from sayso.store.scope import visible_to
from sayso.store.upsert import upsert

_IS_HERE = presences.c.phase.in_((Phase.WORKING, Phase.IDLE))
# Built once: these two run for every tool call.
_FIND = sa.select(presences.c.content).where(
    presences.c.person == sa.bindparam("person"), presences.c.run == sa.bindparam("run")
)
_STOPPED = sa.select(stops.c.run).where(
    stops.c.person == sa.bindparam("person"), stops.c.run == sa.bindparam("run")
)


class Owned(NamedTuple):
    presence: Presence
    person: str


def find(db: sa.Connection, person: str, run: str) -> Presence | None:
    content = db.scalar(_FIND, {"person": person, "run": run})
    return None if content is None else Presence.model_validate(content)


def save(db: sa.Connection, person: str, presence: Presence) -> None:
    columns = presence.model_dump(include={"bot", "phase", "heard_at"})
    key = {"person": person, "run": presence.run}
    upsert(db, presences, key, columns | {"content": presence.to_json()})


def here(db: sa.Connection, caller: Caller) -> list[Owned]:
    """Those that have not gone."""
    return _all(db, _IS_HERE, visible_to(caller, presences))


def in_doubt(db: sa.Connection, host: str, silent_since: datetime) -> list[Owned]:
    """Everyone's that may have gone unannounced: a process of `host`, or one long silent."""
    is_on_host = presences.c.content["process", "host"].as_string() == host
    return _all(db, _IS_HERE, is_on_host | (presences.c.heard_at < silent_since))


def of_run(db: sa.Connection, caller: Caller, run: str) -> list[Owned]:
    return _all(db, presences.c.run == run, visible_to(caller, presences))


def latest_of_bot(db: sa.Connection, caller: Caller, bot: str) -> Owned | None:
    return next(iter(_all(db, presences.c.bot == bot, visible_to(caller, presences), most=1)), None)


def prune(db: sa.Connection, before: datetime) -> None:
    db.execute(sa.delete(presences).where(~_IS_HERE, presences.c.heard_at < before))


def is_stopped(db: sa.Connection, person: str, run: str) -> bool:
    return db.scalar(_STOPPED, {"person": person, "run": run}) is not None


def stopped_runs(db: sa.Connection) -> set[tuple[str, str]]:
    """Everyone's, as person and run."""
    return {(person, run) for person, run in db.execute(sa.select(stops.c.person, stops.c.run))}


def set_stopped(db: sa.Connection, person: str, run: str, since: datetime | None) -> None:
    db.execute(sa.delete(stops).where(stops.c.person == person, stops.c.run == run))
    if since:
        db.execute(sa.insert(stops), {"person": person, "run": run, "created_at": since})


def _all(
    db: sa.Connection, *conditions: sa.ColumnElement[bool], most: int | None = None
) -> list[Owned]:
    query = sa.select(presences.c.content, presences.c.person).where(*conditions)
    rows = db.execute(query.order_by(presences.c.heard_at.desc()).limit(most))
    return [Owned(Presence.model_validate(content), person) for content, person in rows]
