"""Queries on notes: those that bots saved, and the answers that are worth recalling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.kinds import Kind
from sayso.core.recall.notes import Note, retell
from sayso.core.requests import Request, Status
from sayso.core.values import digest_of
from sayso.store.history import searchable
from sayso.store.schema.notes import forgotten_answers, notes
from sayso.store.schema.requests import requests
from sayso.store.scope import visible_to

_BATCH = 500

# A bare yes or no to a tool call is about that call alone, so it is not recalled.
_IS_ABOUT_NO_CALL = requests.c.content[("action", "tool")].as_string().is_(None)
_IS_RECALLED = sa.and_(
    requests.c.status == Status.ANSWERED,
    requests.c.project.is_not(None),
    requests.c.kind != Kind.SECRET,
    requests.c.remark.is_(None),
    requests.c.id.not_in(sa.select(forgotten_answers.c.request_id)),
    sa.or_(
        requests.c.decision["note"].as_string() != "",
        requests.c.kind == Kind.QUESTION,
        (requests.c.kind == Kind.APPROVAL) & _IS_ABOUT_NO_CALL,
    ),
)
_SOURCES = ((notes, sa.true()), (requests, _IS_RECALLED))


class Owned(NamedTuple):
    note: Note
    person: str


def add(db: sa.Connection, note: Note, person: str) -> None:
    row = note.model_dump(include={"id", "seq", "project", "created_at", "text"}) | {
        "person": person,
        "bot": note.origin,
        "slot": digest_of([person, note.project, note.text]),
        "words": searchable(note.id, note.origin, note.text),
    }
    db.execute(sa.insert(notes), row)


def remove(db: sa.Connection, owned: Owned) -> None:
    if owned.note.source == "saved":
        db.execute(sa.delete(notes).where(notes.c.id == owned.note.id))
    else:
        row = {"request_id": owned.note.id, "person": owned.person}
        db.execute(sa.insert(forgotten_answers), row)


def find(db: sa.Connection, caller: Caller, note_id: str) -> Owned | None:
    for table, recalled in _SOURCES:
        for owned in _all(db, table, recalled, table.c.id == note_id, visible_to(caller, table)):
            return owned
    return None


def find_same(db: sa.Connection, person: str, project: str, text: str) -> Owned | None:
    return next(iter(_all(db, notes, notes.c.slot == digest_of([person, project, text]))), None)


def count_saved(db: sa.Connection, person: str, project: str) -> int:
    mine = (notes.c.person == person) & (notes.c.project == project)
    return db.scalar(sa.select(sa.func.count()).where(mine)) or 0


def page(
    db: sa.Connection, caller: Caller, project: str, text: str, before: int | None, limit: int
) -> list[Note]:
    """The newest that contain every word of `text`."""
    found: list[Owned] = []
    for table, recalled in _SOURCES:
        wanted = [table.c.words.contains(word, autoescape=True) for word in text.casefold().split()]
        if project:
            wanted.append(table.c.project == project)
        if before is not None:
            wanted.append(table.c.seq < before)
        found += _all(db, table, recalled, visible_to(caller, table), *wanted, limit=limit)
    return sorted((owned.note for owned in found), key=lambda note: -note.seq)[:limit]


def numbers_in(db: sa.Connection, caller: Caller, project: str) -> set[int]:
    """The `seq` of each note in a project. Notes outlive runs, so every run's count."""
    anyone_s = replace(caller, run=None)
    return {
        seq
        for table, recalled in _SOURCES
        for seq in db.scalars(
            sa.select(table.c.seq).where(
                table.c.project == project, visible_to(anyone_s, table), recalled
            )
        ).all()
    }


def numbered(db: sa.Connection, numbers: Sequence[int]) -> Iterator[Note]:
    """The notes for numbers that `numbers_in` gave."""
    for start in range(0, len(numbers), _BATCH):
        for table, recalled in _SOURCES:
            wanted = table.c.seq.in_(numbers[start : start + _BATCH])
            yield from (owned.note for owned in _all(db, table, recalled, wanted))


def _all(
    db: sa.Connection,
    table: sa.Table,
    *conditions: sa.ColumnElement[bool],
    limit: int | None = None,
) -> list[Owned]:
    query = sa.select(table).where(*conditions).order_by(table.c.seq.desc()).limit(limit)
    as_note = _saved if table is notes else _answer
    return [Owned(as_note(row), row["person"]) for row in db.execute(query).mappings()]


def _saved(row: sa.RowMapping) -> Note:
    return Note.model_validate({**row, "source": "saved", "origin": row["bot"]})


def _answer(row: sa.RowMapping) -> Note:
    text = mask_text(retell(Request.model_validate({**row, **row["content"]})))
    told = {"source": "answer", "origin": row["bot"], "text": text, "created_at": row["ended_at"]}
    return Note.model_validate({**row, **told})
