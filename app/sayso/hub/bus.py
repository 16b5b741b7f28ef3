"""Waking whoever waits for a change. It carries no data: the woken read the database."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")

ANYTHING = "*"
RULES_AND_STOPS = "sayso:rules-and-stops"  # Told of when one is made, changed or ended.


def events_of(person: str) -> str:
    """The subject that is told of with each event about this person's things."""
    return f"sayso:events:{person}"


class Watch:
    def __init__(self) -> None:
        self._changed = asyncio.Event()

    def wake(self) -> None:
        self._changed.set()

    async def wait(self, seconds: float | None = None) -> bool:
        """Whether there was a change since the last call, or in the next `seconds`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()
        changed = self._changed.is_set()
        self._changed.clear()
        return changed


class Bus:
    def __init__(self) -> None:
        self.is_closed = False
        self._loop: asyncio.AbstractEventLoop | None = None
        self._watches: defaultdict[str, set[Watch]] = defaultdict(set)
        self._subscribers: list[tuple[str, Callable[[], None]]] = []
        self._subscribers_to_all: list[Callable[[Collection[str] | None], None]] = []

    def subscribe(self, subject: str, on_change: Callable[[], None]) -> None:
        """Have `on_change` called on the publisher's thread, before any waiter is woken."""
        self._subscribers.append((subject, on_change))

    def subscribe_to_all(self, on_change: Callable[[Collection[str] | None], None]) -> None:
        """The same for every change. It is given the subjects, or None if any may have changed."""
        self._subscribers_to_all.append(on_change)

    @contextmanager
    def watch(self, *subjects: str) -> Iterator[Watch]:
        """Begin watching before reading, so that no change falls between the two."""
        self._loop = asyncio.get_running_loop()
        watch = Watch()
        for subject in subjects:
            self._watches[subject].add(watch)
        try:
            yield watch
        finally:
            for subject in subjects:
                self._watches[subject].discard(watch)
                if not self._watches[subject]:
                    del self._watches[subject]

    async def wait_until(
        self,
        subjects: Iterable[str],
        read: Callable[[], Awaitable[T]],
        seconds: float | None = None,
        *,
        is_done: Callable[[T], object] = bool,
        max_pause: Callable[[T], float] = lambda _: math.inf,
    ) -> T:
        """Read again at each change of a subject, and return the last result.

        It ends when that `is_done`, `seconds` have passed or the hub stops. `max_pause` is for a
        result that time alone can change.
        """
        clock = asyncio.get_running_loop().time
        deadline = clock() + (math.inf if seconds is None else seconds)
        with self.watch(*subjects) as watch:
            while True:
                result = await read()
                if is_done(result) or self.is_closed or clock() >= deadline:
                    return result
                pause = min(deadline - clock(), max_pause(result))
                await watch.wait(None if math.isinf(pause) else pause)

    def publish(self, subjects: Iterable[str] | None) -> None:
        """None wakes everyone. Safe from any thread, and never fails the change it tells of."""
        woken = None if subjects is None else {*subjects, ANYTHING}
        for on_any_change in self._subscribers_to_all:
            on_any_change(woken)
        for subject, on_change in self._subscribers:
            if woken is None or subject in woken:
                on_change()
        if self._loop:
            with suppress(RuntimeError):  # The loop has ended.
                self._loop.call_soon_threadsafe(self.wake, woken)

    def close(self) -> None:
        self.is_closed = True
        self.wake(None)

    def wake(self, subjects: Iterable[str] | None) -> None:
        """On the event loop: wake those who watch these very subjects, in this process."""
        for subject in self._watches if subjects is None else subjects:
            for watch in self._watches.get(subject, ()):
                watch.wake()


async def run_until(
    interruption: Coroutine[Any, Any, object], work: Coroutine[Any, Any, T]
) -> T | None:
    """The result of `work`, or None if `interruption` ends first."""
    interrupting, working = asyncio.create_task(interruption), asyncio.create_task(work)
    try:
        await asyncio.wait((interrupting, working), return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        interrupting.cancel()
        working.cancel()
