"""Committing the changes that wait at the same time together, with one wait for the disk."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ParamSpec, TypeVar

from sayso.core.errors import Unavailable
from sayso.hub.access.fairness import FairQueue, Lane, current_lane
from sayso.hub.ledger import Ledger

P = ParamSpec("P")
T = TypeVar("T")

MAX_GROUP_SIZE = 32
# A bot with more changes under way is slowed, so that others mostly find the database free.
MAX_UNPACED_CHANGES = 8
_PACE_SECONDS = 0.02
_MAX_PAUSE_SECONDS = 2.0

_Work = Callable[[], object]
_OWN_LANE = Lane("", "group commit")


class GroupCommit:
    """Nothing waits for a group to fill: the next is what came while the last was committed."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._waiting: FairQueue[tuple[asyncio.Future[Any], _Work]] = FairQueue()
        self._writing: asyncio.Task[None] | None = None
        self._under_way: Counter[Lane] = Counter()

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a blocking use case, and return its result once that is on disk.

        It may be rolled back and run again, so all that it does must be in `Ledger.change`.
        """
        self._under_way[lane := current_lane.get()] += 1
        try:
            if (excess := self._under_way[lane] - MAX_UNPACED_CHANGES) > 0:
                await asyncio.sleep(min(excess * _PACE_SECONDS, _MAX_PAUSE_SECONDS))
            return await self._commit(partial(work, *args, **kwargs))
        finally:
            self._under_way[lane] -= 1
            if not self._under_way[lane]:
                del self._under_way[lane]

    async def _commit(self, work: Callable[[], T]) -> T:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.add((outcome, work))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return await outcome

    async def _write_all(self) -> None:
        current_lane.set(_OWN_LANE)
        is_failing = False
        while self._waiting:
            # One from each lane keeps a flooding bot from lengthening everyone's commit. While
            # the database fails, all go at once, or each group would add its own wait for it.
            size = len(self._waiting) if is_failing else self._waiting.count_lanes(MAX_GROUP_SIZE)
            taken = (self._waiting.take() for _ in range(size))
            jobs = {outcome: work for outcome, work in taken if not outcome.cancelled()}
            results = await asyncio.to_thread(self._write, list(jobs.values()))
            is_failing = any(isinstance(result, Unavailable) for result in results)
            for outcome, result in zip(jobs, results, strict=True):
                if outcome.cancelled():
                    continue
                if isinstance(result, Exception):
                    outcome.set_exception(result)
                else:
                    outcome.set_result(result)

    def _write(self, works: Sequence[_Work]) -> list[object]:
        """The result or the error of each. One that is refused takes no other with it."""
        results: list[object] = []
        try:
            if len(works) <= 1:
                return [work() for work in works]
            with self._ledger.shared_change():
                results = [work() for work in works]
        except Exception as error:
            # Once they have all run, the commit may have been made, and must not be made twice.
            if results or len(works) == 1 or isinstance(error, Unavailable):
                return [error] * len(works)
            return [result for work in works for result in self._write([work])]
        return results
