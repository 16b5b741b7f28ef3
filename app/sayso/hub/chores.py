"""Work that nobody waits for: done after the reply, and finished before the hub stops."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec

from sayso.core.errors import SaysoError

logger = logging.getLogger(__name__)

P = ParamSpec("P")

# Lets the reply leave first: a chore's thread would compete with it for the interpreter.
_HEAD_START_SECONDS = 0.002


class Chores:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="chores")
        self._tasks: set[asyncio.Task[Any]] = set()
        self._queue = asyncio.Lock()

    def queue(self, work: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run blocking work later, in the order in which it was queued."""
        self.start(self.in_order(work, *args, **kwargs))

    async def in_order(self, work: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run blocking work after all that is queued."""
        is_first = not self._queue.locked()
        async with self._queue:
            if is_first:
                await asyncio.sleep(_HEAD_START_SECONDS)
            loop = asyncio.get_running_loop()
            await loop.run_in_executor(self._worker, partial(work, *args, **kwargs))

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_done)

    async def drain(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def close(self) -> None:
        self._worker.shutdown()

    def _on_done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            expected = isinstance(error, SaysoError)
            logger.error(
                "%s", error if expected else "a chore failed", exc_info=not expected and error
            )
