"""Queries on tasks. A name is unique among one person's bots."""

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.wakes import Task
from sayso.store.schema.wakes import tasks
from sayso.store.scope import visible_to


def add(db: sa.Connection, task: Task) -> None:
    db.execute(sa.insert(tasks), task.model_dump())


def update(db: sa.Connection, person: str, name: str, **columns: object) -> None:
    db.execute(sa.update(tasks).where(tasks.c.person == person, tasks.c.name == name), columns)


def find(db: sa.Connection, person: str, name: str) -> Task | None:
    return next(iter(_all(db, tasks.c.person == person, tasks.c.name == name)), None)


def named(db: sa.Connection, caller: Caller, name: str) -> list[Task]:
    return _all(db, tasks.c.name == name, visible_to(caller, tasks))


def _all(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Task]:
    rows = db.execute(sa.select(tasks).where(*conditions)).mappings()
    return [Task.model_validate(dict(row)) for row in rows]
