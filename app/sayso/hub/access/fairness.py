"""Sharing the hub's threads, so that a caller with much to do delays nobody else."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_THREADS = 8
# Threads that pass Python's lock to and fro at every statement take twice the CPU time of one. So
# a job runs alone, unless it takes so long that it is probably waiting for something.
_ALONE_SECONDS = 0.01

_Job = tuple[Future[Any], Callable[[], object]]


class Lane(NamedTuple):
    """Whose work it is. Bots may share a token, so each name has a lane of its own within it."""

    token_hash: str
    name: str


current_lane: ContextVar[Lane] = ContextVar("lane", default=Lane("", ""))  # noqa: B039


class FairThreads(ThreadPoolExecutor):
    """The executor behind `asyncio.to_thread`. Tokens take turns, and so do each token's lanes."""

    def __init__(self, threads: int = _THREADS) -> None:
        super().__init__(threads, thread_name_prefix="hub")
        self._waiting: dict[str, dict[str, deque[_Job]]] = {}
        self._lock = threading.Condition()
        self._alone_until = 0.0

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        token_hash, name = current_lane.get()
        outcome: Future[T] = Future()
        with self._lock:
            super().submit(self._do_next)  # First, since it may refuse.
            lanes = self._waiting.setdefault(token_hash, {})
            lanes.setdefault(name, deque()).append((outcome, partial(work, *args, **kwargs)))
        return outcome

    def _do_next(self) -> None:
        with self._lock:
            while (left := self._alone_until - time.monotonic()) > 0:
                self._lock.wait(left)
            self._alone_until = mine = time.monotonic() + _ALONE_SECONDS
            outcome, work = self._take()
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)
        with self._lock:
            if self._alone_until == mine:
                self._alone_until = 0.0
                self._lock.notify()

    def _take(self) -> _Job:
        """The first job of the first lane of the first token, which both then go to the back."""
        lanes = self._waiting.pop(token_hash := next(iter(self._waiting)))
        jobs = lanes.pop(name := next(iter(lanes)))
        job = jobs.popleft()
        if jobs:
            lanes[name] = jobs
        if lanes:
            self._waiting[token_hash] = lanes
        return job
