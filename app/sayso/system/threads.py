"""Running a call that may block for long, such as on a locked keyring or a download."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_MAX_IDLE_THREADS = 4

# The inbox of each thread that waits for more work. Starting one costs as much as a small job.
_idle: list[SimpleQueue[Callable[[], None]]] = []
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)


def start_daemon(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Unlike a pool's thread, it neither starves other work nor keeps the process from ending."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work(*args, **kwargs))
        except Exception as error:
            outcome.set_exception(error)

    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
    inbox.put(run)
    return outcome


async def in_daemon_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.wrap_future(start_daemon(work, *args, **kwargs))


def _serve(inbox: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        inbox.get()()
        if len(_idle) >= _MAX_IDLE_THREADS:
            return
        _idle.append(inbox)
