"""Work that nobody waits for: done after the reply, and finished before the hub stops."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec

from sayso.core.errors import SaysoError

logger = logging.getLogger(__name__)

P = ParamSpec("P")

# Lets the reply leave first: the worker's thread would compete with it for the interpreter.
_HEAD_START_SECONDS = 0.002
MAX_QUEUED_JOBS = 200
_MAX_CATCH_UP_SECONDS = 1.0


class BackgroundWork:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="background")
        self._tasks: set[asyncio.Task[Any]] = set()
        self._backlog: deque[Future[object]] = deque()

    def queue(self, work: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run blocking work later, in the order in which it was queued."""
        self._submit(work, *args, **kwargs).add_done_callback(_log_failure)

    async def in_order(self, work: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run blocking work after all that is queued."""
        await asyncio.wrap_future(self._submit(work, *args, **kwargs))

    async def let_catch_up(self) -> None:
        """Hold the caller back while much is queued, so that the queue cannot grow without end."""
        if self._count_behind() > MAX_QUEUED_JOBS:
            await _ending_of(self._backlog[-MAX_QUEUED_JOBS], _MAX_CATCH_UP_SECONDS)

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(_log_failure)

    async def drain(self) -> None:
        while self._tasks or self._count_behind():
            await (asyncio.wait(self._tasks) if self._tasks else self.in_order(lambda: None))

    def close(self) -> None:
        self._worker.shutdown()

    def _submit(
        self, work: Callable[P, object], *args: P.args, **kwargs: P.kwargs
    ) -> Future[object]:
        if not self._count_behind():
            self._worker.submit(time.sleep, _HEAD_START_SECONDS)
        self._backlog.append(self._worker.submit(work, *args, **kwargs))
        return self._backlog[-1]

    def _count_behind(self) -> int:
        while self._backlog and self._backlog[0].done():
            self._backlog.popleft()
        return len(self._backlog)


async def _ending_of(job: Future[object], seconds: float) -> None:
    """Waits without cancelling it, and without sharing in its failure."""
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    job.add_done_callback(lambda _: loop.call_soon_threadsafe(ended.set))
    with suppress(TimeoutError):
        await asyncio.wait_for(ended.wait(), seconds)


def _log_failure(job: asyncio.Future[Any] | Future[object]) -> None:
    if not job.cancelled() and (error := job.exception()):
        expected = isinstance(error, SaysoError)
        logger.error(
            "%s", error if expected else "background work failed", exc_info=not expected and error
        )
