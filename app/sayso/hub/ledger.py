"""How every change is made: with its audit row and event, and told of only once committed."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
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

    def record(
        self, kind: EventKind, subject: str, person: str, actor: str, **detail: object
    ) -> int:
        """Add the audit row and the event, and return the event's number."""
        self.audit(kind, subject, actor, **detail)
        return self.announce(kind, subject, person)

    def audit(self, action: str, subject: str, actor: str, **detail: object) -> None:
        journal.add_audit(self.db, self.now, actor, action, subject, detail)

    def announce(self, kind: EventKind, subject: str, person: str) -> int:
        self.subjects |= {subject, events_of(person)}
        return journal.add_event(self.db, self.now, kind, subject, person)


class Ledger:
    def __init__(self, database: Database, clock: Clock = system_clock) -> None:
        self.bus = Bus()
        self.now = clock
        self.read_once = database.read_once
        self.is_shared = database.is_shared
        self.check = database.check
        self._database = database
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
    def change(self) -> Iterator[Change]:
        with self._database.write() as db:
            change = Change(db, self.now())
            yield change
            if change.subjects:
                self._database.signal(db, change.subjects)
        for callback in change.on_commit:
            callback()
        if change.subjects:
            self.bus.publish(change.subjects)
