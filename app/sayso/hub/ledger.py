"""How every change is made: with its audit row and event, and told of only once committed."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TypeVar

import sqlalchemy as sa

from sayso.core.errors import Unavailable
from sayso.core.events import EventKind
from sayso.hub.bus import Bus, events_of
from sayso.store import journal
from sayso.store.database import Database

T = TypeVar("T")
Clock = Callable[[], datetime]

MAX_QUICK_READ_SECONDS = 1.0
SAYSO = "Sayso"  # The actor of what nobody asked for, such as an expiry.


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass
class Change:
    db: sa.Connection
    now: datetime
    subjects: set[str] = field(default_factory=set)
    on_commit: list[Callable[[], object]] = field(default_factory=list)  # Before any waiter wakes.
    audit_rows: list[journal.AuditRow] = field(default_factory=list)  # Written last, together.

    def record(
        self, kind: EventKind, subject: str, person: str, actor: str, **detail: object
    ) -> int:
        """Add the audit row and the event, and return the event's number."""
        self.audit(kind, subject, actor, **detail)
        return self.announce(kind, subject, person)

    def audit(self, action: str, subject: str, actor: str, **detail: object) -> None:
        self.audit_rows.append(journal.AuditRow(self.now, actor, action, subject, detail))

    def announce(self, kind: EventKind, subject: str, person: str) -> int:
        self.subjects |= {subject, events_of(person)}
        return journal.add_event(self.db, self.now, kind, subject, person)


@dataclass
class _RoutineChange(Change):
    """Events are numbered under the writers' lock, so its own are put off, and each made once."""

    events: dict[tuple[EventKind, str, str], None] = field(default_factory=dict)

    def announce(self, kind: EventKind, subject: str, person: str) -> int:
        self.events[kind, subject, person] = None
        return 0

    def move_events_to(self, locked: Change) -> None:
        for event in self.events:
            Change.announce(locked, *event)
        self.events.clear()


class Ledger:
    def __init__(self, database: Database, clock: Clock = system_clock) -> None:
        self.bus = Bus()
        self.now = clock
        self.read_once = database.read_once
        self.is_shared = database.is_shared
        self.check = database.check
        self._database = database
        self._on_this_thread = threading.local()
        self._quick_readers = ThreadPoolExecutor(max_workers=4, thread_name_prefix="reads")

    def read(self) -> AbstractContextManager[sa.Connection]:
        return self._database.read()

    async def try_read(self, query: Callable[[sa.Connection], T]) -> T | None:
        """Read for a hook that waits: None if the database is slow or cannot be used.

        It has threads of its own, since blocked writers can fill the hub's pool.
        """
        reading = asyncio.wrap_future(self._quick_readers.submit(self.read_once, query))
        with suppress(TimeoutError, Unavailable):
            return await asyncio.wait_for(reading, MAX_QUICK_READ_SECONDS)
        return None

    def close(self) -> None:
        self._quick_readers.shutdown(cancel_futures=True)

    def listen_to_peers(self) -> AbstractContextManager[object]:
        """Meanwhile the bus also tells of the changes that other processes make."""
        return self._database.listening(self.bus.publish)

    @contextmanager
    def shared_change(self) -> Iterator[None]:
        """Meanwhile this thread's changes are one transaction, which an error must end."""
        with self.change() as self._on_this_thread.shared:
            try:
                yield
            finally:
                self._on_this_thread.shared = None

    @contextmanager
    def change(self) -> Iterator[Change]:
        if shared := getattr(self._on_this_thread, "shared", None):
            yield replace(shared, now=self.now())
            return
        with self._database.write() as db:
            yield (change := Change(db, self.now()))
            self._finish(change)
        self._tell_of(change)

    @contextmanager
    def routine_change(self) -> Iterator[Change]:
        """For bookkeeping, which on PostgreSQL neither waits for other writers nor delays them.

        So it must lock each row that it reads in order to change.
        """
        with self._database.write_unlocked() as db:
            yield (change := _RoutineChange(db, self.now()))
            if change.events and self._database.try_lock(db):
                change.move_events_to(change)
            self._finish(change)
        self._tell_of(change)
        if change.events:
            with self.change() as locked:
                change.move_events_to(locked)

    def _finish(self, change: Change) -> None:
        if change.audit_rows:
            journal.add_audit(change.db, change.audit_rows)
        if change.subjects:
            self._database.signal(change.db, change.subjects)

    def _tell_of(self, change: Change) -> None:
        for callback in change.on_commit:
            callback()
        if change.subjects:
            self.bus.publish(change.subjects)
