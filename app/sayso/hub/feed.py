"""What a person's clients read: what waits, what has happened since, and History."""

import asyncio
from collections.abc import AsyncIterator
from datetime import timedelta
from typing import Any

from sayso.core.callers import Caller
from sayso.core.events import Event, HistoryRow, Inbox
from sayso.core.requests import Request
from sayso.hub.bus import ANYTHING
from sayso.hub.ledger import Ledger
from sayso.hub.requests import Requests
from sayso.store import history, journal, notices, requests

HEARTBEAT_SECONDS = 30

_BATCH = 200
_STALE_NEWS = timedelta(hours=24)


class Feed:
    def __init__(self, ledger: Ledger, life: Requests) -> None:
        self._ledger = ledger
        self._life = life

    def inbox(self, caller: Caller, after: int) -> Inbox:
        self._life.expire_due()
        with self._ledger.read() as db:
            return Inbox(
                seq=journal.last_seq(db),
                requests=tuple(requests.waiting(db, caller)),
                notices=tuple(notices.unseen(db, caller, after, self._ledger.now() - _STALE_NEWS)),
            )

    def requests(self, caller: Caller, after: int, *, ended_too: bool) -> list[Request]:
        """Oldest first, a batch at a time."""
        self._life.expire_due()
        with self._ledger.read() as db:
            return requests.page(db, caller, after, _BATCH, ended_too=ended_too)

    def history(self, caller: Caller, text: str, before: int | None) -> list[HistoryRow]:
        self._life.expire_due()
        with self._ledger.read() as db:
            return history.search(db, caller, text, before, _BATCH)

    def audit(self, request: Request) -> list[dict[str, Any]]:
        with self._ledger.read() as db:
            return journal.audit_of(db, request.id)

    def last_seq(self) -> int:
        with self._ledger.read() as db:
            return journal.last_seq(db)

    async def follow(self, caller: Caller, after: int) -> AsyncIterator[Event | None]:
        """Every event after `after`, until the hub stops. None is a heartbeat."""
        bus = self._ledger.bus
        await asyncio.to_thread(self._life.expire_due)
        with bus.watch(ANYTHING) as watch:
            while not bus.is_closed:
                events = await asyncio.to_thread(self.events, caller, after)
                for event in events:
                    yield event
                    after = event.seq
                if len(events) < _BATCH and not await watch.wait(HEARTBEAT_SECONDS):
                    yield None

    def events(self, caller: Caller, after: int) -> list[Event]:
        with self._ledger.read() as db:
            found = []
            for row in journal.events_after(db, caller, after, _BATCH):
                about = row.kind.partition(".")[0]
                request = requests.find(db, caller, row.subject) if about == "request" else None
                notice = notices.find(db, caller, row.subject) if about == "notice" else None
                found.append(
                    Event(
                        seq=row.seq,
                        kind=row.kind,
                        subject=row.subject,
                        request=request.request if request else None,
                        notice=notice.notice if notice else None,
                    )
                )
            return found
