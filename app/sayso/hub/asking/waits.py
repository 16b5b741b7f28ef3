"""Waiting for a request to end, with as few reads of the database as are safe.

As a rule a bot waits on what it has just asked, and the same process takes the answer. Then the
wait needs no read at all.
"""

import asyncio
import math
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakValueDictionary

from sayso.core.callers import Caller
from sayso.core.requests import Request
from sayso.hub.ledger import Change, Ledger

_MAX_UNCHANGED = 1_000


@dataclass
class _Opened:
    asker: Caller
    expires_at: datetime
    is_committed: bool = False
    changes: int = 0  # The first is its own opening.


@dataclass
class _Awaited:
    answered: Request | None = None


class Waits:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock = threading.Lock()
        self._unchanged: dict[str, _Opened] = {}
        self._awaited: WeakValueDictionary[str, _Awaited] = WeakValueDictionary()
        ledger.bus.subscribe_to_all(self._on_published)

    def note_opened(self, change: Change, asker: Caller, request: Request) -> None:
        """Noted before the commit, so that no other process's change can be missed."""
        opened = _Opened(asker, request.expires_at)
        change.on_commit.append(lambda: setattr(opened, "is_committed", True))
        with self._lock:
            self._unchanged[request.id] = opened
            if len(self._unchanged) > _MAX_UNCHANGED:
                del self._unchanged[next(iter(self._unchanged))]

    def note_answered(self, change: Change, request: Request) -> None:
        def hand_over() -> None:
            if awaited := self._awaited.get(request.id):
                awaited.answered = request

        change.on_commit.append(hand_over)

    async def wait(
        self, caller: Caller, request_id: str, seconds: float | None, read: Callable[[], Request]
    ) -> Request:
        """`read` blocks, and raises if the caller may not see the request."""
        bus, clock = self._ledger.bus, asyncio.get_running_loop().time
        deadline = clock() + (math.inf if seconds is None else seconds)
        with bus.watch(request_id) as watch:
            with self._lock:
                opened = self._unchanged.pop(request_id, None)
            if opened and opened.is_committed and opened.asker == caller and not bus.is_closed:
                awaited = self._awaited.setdefault(request_id, _Awaited())
                await watch.wait(min(deadline - clock(), self._seconds_until(opened.expires_at)))
                if awaited.answered:
                    return awaited.answered.model_copy(update={"notifies": True})
        return await bus.wait_until(
            [request_id],
            lambda: asyncio.to_thread(read),
            deadline - clock(),
            is_done=lambda request: not request.is_open,
            max_pause=lambda request: self._seconds_until(request.expires_at),
        )

    def _seconds_until(self, time: datetime) -> float:
        return (time - self._ledger.now()).total_seconds()

    def _on_published(self, subjects: Collection[str] | None) -> None:
        with self._lock:
            if subjects is None:
                self._unchanged.clear()
            for subject in subjects or ():
                if opened := self._unchanged.get(subject):
                    opened.changes += 1
                    if opened.changes > 1:
                        del self._unchanged[subject]
