"""What a person's clients read: what waits, what has happened since, and History."""

import asyncio
from collections.abc import AsyncIterator
from datetime import timedelta
from typing import Any

from sayso.core.callers import Caller
from sayso.core.errors import Conflict
from sayso.core.events import Event, EventKind, HistoryRow, Inbox
from sayso.core.requests import Request
from sayso.hub.asking.requests import Requests
from sayso.hub.bus import ANYTHING, events_of
from sayso.hub.ledger import Ledger
from sayso.store import history, journal, notices, requests, teams

HEARTBEAT_SECONDS = 30

_BATCH = 200
_MIN_SLEEP_SECONDS = 0.025
_STALE_NEWS = timedelta(hours=24)


class Feed:
    def __init__(self, ledger: Ledger, request_service: Requests) -> None:
        self._ledger = ledger
        self._requests = request_service

    def inbox(self, caller: Caller, after: int) -> Inbox:
        self._requests.expire_due()
        with self._ledger.read() as db:
            return Inbox(
                seq=journal.last_seq(db),
                person=caller.person,
                requests=tuple(requests.waiting(db, caller)),
                notices=tuple(notices.unseen(db, caller, after, self._ledger.now() - _STALE_NEWS)),
            )

    def requests(self, caller: Caller, after: int, *, ended_too: bool) -> list[Request]:
        """Oldest first, a batch at a time."""
        self._requests.expire_due()
        with self._ledger.read() as db:
            return requests.page(db, caller, after, _BATCH, ended_too=ended_too)

    def history(self, caller: Caller, text: str, before: int | None) -> list[HistoryRow]:
        self._requests.expire_due()
        with self._ledger.read() as db:
            return history.search(db, caller, text, before, _BATCH)

    def audit(self, request: Request) -> list[dict[str, Any]]:
        with self._ledger.read() as db:
            return journal.audit_of(db, request.id)

    def last_seq(self) -> int:
        with self._ledger.read() as db:
            return journal.last_seq(db)

    async def follow(
        self, caller: Caller, after: int, connected_at: int
    ) -> AsyncIterator[Event | None]:
        """Every event after `after`, until the hub stops. None is a heartbeat."""
        bus = self._ledger.bus
        await asyncio.to_thread(self._requests.expire_due)
        with bus.watch(*await asyncio.to_thread(self._subjects, caller)) as watch:
            while not bus.is_closed:
                events, after = await asyncio.to_thread(self._batch, caller, after)
                for event in events:
                    yield event
                    if event.seq > connected_at and _moves(event, caller):
                        # What they may see has changed in ways that no event tells of.
                        raise Conflict("your teams have changed; read the inbox again")
                if len(events) < _BATCH:
                    await asyncio.sleep(_MIN_SLEEP_SECONDS)  # A burst of changes costs one round.
                    if not await watch.wait(HEARTBEAT_SECONDS):
                        yield None

    def _subjects(self, caller: Caller) -> list[str]:
        """What may bring them an event. Other people's changes need not wake their stream."""
        with self._ledger.read() as db:
            memberships = teams.listed(db, person=caller.person)
        if caller.visible_people is None or any(each.is_maintainer for each in memberships):
            return [ANYTHING]
        return [events_of(person) for person in caller.visible_people]

    def _batch(self, caller: Caller, after: int) -> tuple[list[Event], int]:
        """With the number to go on from, so that other people's events are passed only once."""
        with self._ledger.read() as db:
            rows, found = journal.events_after(db, caller, after, _BATCH), []
            asked = {row.subject for row in rows if row.kind.startswith("request.")}
            their_requests = requests.find_all(db, caller, asked)
            for row in rows:
                about = row.kind.partition(".")[0]
                notice = notices.find(db, caller, row.subject) if about == "notice" else None
                found.append(
                    Event(
                        seq=row.seq,
                        kind=row.kind,
                        subject=row.subject,
                        request=their_requests.get(row.subject) if about == "request" else None,
                        notice=notice.notice if notice else None,
                    )
                )
            is_full = len(found) == _BATCH
            return found, found[-1].seq if is_full else max(after, journal.last_seq(db))


def _moves(event: Event, caller: Caller) -> bool:
    return event.kind is EventKind.TEAMS_CHANGED and event.subject == caller.person
