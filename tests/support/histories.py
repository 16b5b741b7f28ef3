"""A long History, made in seconds by copying what the hub's own use cases wrote."""

from datetime import timedelta
from itertools import islice, product

import sqlalchemy as sa

from sayso.core.callers import LOCAL_PERSON, Caller, Role
from sayso.core.permits.rules import Permission, Tier
from sayso.core.requests import Ask
from sayso.hub.asking.requests import Requests
from sayso.hub.ledger import Ledger
from sayso.store import journal
from sayso.store.postgres import resume_numbering
from sayso.store.schema.journal import audit, events
from sayso.store.schema.requests import requests

_KINDS = 60
_BATCH = 5_000
_REVIEW = "The tests pass, and the migration was tried on a copy of yesterday's data. " * 4
_LETTERS, _DIGITS = "abcdefghjkmnpqrstuvwxyz", "23456789"


def fill_history(database, count, span):
    """Answered requests, with their events and audit rows, spread evenly over the last `span`."""
    ledger = Ledger(database)
    originals = [_ask_and_answer(Requests(ledger), number) for number in range(_KINDS)]
    taken = {request.id for request in originals}
    # The shortest ids, as a hub gives them, so that a new one is as hard to find as it would be.
    ids = map("".join, product(_LETTERS, _DIGITS, *[_LETTERS + _DIGITS] * 2))
    ids = islice((each for each in ids if each not in taken), count - _KINDS)
    with ledger.change() as change:
        db, last = change.db, journal.last_seq(change.db)
        written = [_rows_about(db, request.id) for request in originals]
        copies = (
            _copy(written[n % _KINDS], new_id, last + 2 * n + 1, span * (1 - n / count))
            for n, new_id in enumerate(ids)
        )
        while batch := list(islice(copies, _BATCH)):
            for table in (requests, events, audit):
                db.execute(sa.insert(table), [row for copy in batch for row in copy[table]])
        if database.is_shared:
            resume_numbering(db, events)
            db.exec_driver_sql("ANALYZE")  # As autovacuum would have, along the way.


def _ask_and_answer(life, number):
    ask = Ask(
        bot=f"bot-{number % 12}",
        title=f"Deploy service {number}?",
        review=_REVIEW,
        run=f"run-{number}",
        permission=Permission(key=f"deploy:service-{number}", tier=Tier.LOW),
    )
    request, _ = life.open(Caller(LOCAL_PERSON, Role.AGENT), ask)
    answer = request.plain_answer(yes=number % 7 > 0, via="window")
    return life.answer(Caller(LOCAL_PERSON, Role.APPROVER), request.id, answer)


def _rows_about(db, request_id):
    return {
        column.table: db.execute(sa.select(column.table).where(column == request_id))
        .mappings()
        .all()
        for column in (requests.c.id, events.c.subject, audit.c.subject)
    }


def _copy(rows, new_id, seq, age):
    (request,) = rows[requests]
    asked = request["created_at"] - age
    ended = asked + timedelta(seconds=seq % 90)
    times = {"created_at": asked, "ended_at": ended, "expires_at": request["expires_at"] - age}
    about = {"subject": new_id, "at": asked}
    return {
        requests: [{**request, **times, "id": new_id, "seq": seq}],
        events: [{**row, **about, "seq": seq + n} for n, row in enumerate(rows[events])],
        audit: [{name: row[name] for name in row if name != "id"} | about for row in rows[audit]],
    }
