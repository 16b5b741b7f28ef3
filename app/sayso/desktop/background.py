"""An asyncio thread beside Qt's: coroutines go in, and results come back on Qt's thread."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from sayso.core.errors import SaysoError

logger = logging.getLogger(__name__)

T = TypeVar("T")

_CLOSE_SECONDS = 2


def _log(error: SaysoError) -> None:
    logger.info("%s", error)


def _on_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # WORKAROUND: anyio sets the result of a cancelled wait on a Unix socket as data arrives.
    is_late_wake = "Future.set_result(None)" in context["message"]
    if not (is_late_wake and isinstance(context.get("exception"), asyncio.InvalidStateError)):
        loop.default_exception_handler(context)


class Background(QObject):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._on_posted, Qt.ConnectionType.QueuedConnection)
        self._is_closed = False
        self._work: WeakSet[object] = WeakSet()
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(_on_loop_error)
        self._thread = threading.Thread(target=self._serve, name="asyncio", daemon=True)
        self._thread.start()

    def run(
        self,
        work: Coroutine[Any, Any, T],
        then: Callable[[T], object] = lambda _: None,
        failed: Callable[[SaysoError], object] = _log,
        *,
        owner: QObject | None = None,
    ) -> Future[T]:
        """Neither callback is called once `owner` has been deleted."""

        def finish(outcome: Future[T]) -> None:
            if outcome.cancelled() or (owner is not None and not isValid(owner)):
                return
            if isinstance(error := outcome.exception(), SaysoError):
                failed(error)
            elif error:
                logger.error("background work failed", exc_info=error)
                failed(SaysoError("something went wrong in Sayso; its log says what"))
            else:
                then(outcome.result())

        if self._is_closed:
            work.close()
            return Future()
        self._work.add(work)
        outcome = asyncio.run_coroutine_threadsafe(work, self._loop)
        # Naming `outcome` here would make a cycle, and an idle tray would keep its result.
        outcome.add_done_callback(lambda done: self.post(lambda: finish(done)))
        return outcome

    def post(self, call: Callable[[], object]) -> None:
        """From any thread, have Qt's thread make a call."""
        self._posted.emit(call)

    def close(self, *last: Coroutine[Any, Any, object]) -> None:
        """Cancel what is running, then give each of `last` a moment to finish.

        In the other order, work could open a connection after `last` has closed them all.
        """
        self._is_closed = True
        for work in (self._cancel_work(), *last):
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(work, self._loop).result(_CLOSE_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(_CLOSE_SECONDS)

    async def _cancel_work(self) -> None:
        """Not the tasks that libraries started for it: they have to end those themselves."""
        tasks = [task for task in asyncio.all_tasks() if task.get_coro() in self._work]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()

    def _on_posted(self, call: Callable[[], object]) -> None:
        if not self._is_closed:
            call()
