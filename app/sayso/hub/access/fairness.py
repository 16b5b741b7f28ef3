"""Sharing the hub's threads, so that a caller with much to do delays nobody else."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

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


class FairQueue(Generic[T]):
    """Tokens take turns, and so do each token's lanes."""

    def __init__(self) -> None:
        self._tokens: dict[str, dict[str, deque[T]]] = {}
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def count_lanes(self, limit: int) -> int:
        return min(sum(map(len, islice(self._tokens.values(), limit))), limit)

    def add(self, job: T) -> None:
        """Queue it in the current lane."""
        token_hash, name = current_lane.get()
        self._tokens.setdefault(token_hash, {}).setdefault(name, deque()).append(job)
        self._length += 1

    def take(self) -> T:
        """The first job of the first lane of the first token, which both then go to the back."""
        lanes = self._tokens.pop(token_hash := next(iter(self._tokens)))
        jobs = lanes.pop(name := next(iter(lanes)))
        job = jobs.popleft()
        if jobs:
            lanes[name] = jobs
        if lanes:
            self._tokens[token_hash] = lanes
        self._length -= 1
        return job


class FairThreads(ThreadPoolExecutor):
    """The executor behind `asyncio.to_thread`, whose jobs wait in a FairQueue."""

    def __init__(self, threads: int = _THREADS) -> None:
        super().__init__(threads, thread_name_prefix="hub")
        self._waiting: FairQueue[_Job] = FairQueue()
        self._lock = threading.Condition()
        self._alone_until = 0.0
        self._has_standby = False  # A thread that takes over if the running job takes long.

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        outcome: Future[T] = Future()
        with self._lock:
            self._call_standby()  # First, since it may refuse.
            self._waiting.add((outcome, partial(work, *args, **kwargs)))
            if not self._alone_until:
                self._lock.notify()
        return outcome

    def _call_standby(self) -> None:
        if not self._has_standby:
            super().submit(self._stand_by)
            self._has_standby = True

    def _stand_by(self) -> None:
        with self._lock:
            while self._waiting and (left := self._alone_until - time.monotonic()) > 0:
                self._lock.wait(left)
            self._has_standby = False
            if not self._waiting:
                return
            turn = self._alone_until
        while turn := self._run_next(turn):
            pass

    def _run_next(self, turn: float) -> float:
        """Run a job unless another thread has taken over. Returns the new turn, or else 0."""
        with self._lock:
            if self._alone_until not in (turn, 0):
                return 0
            if not self._waiting:
                self._alone_until = 0
                return 0
            self._alone_until = turn = time.monotonic() + _ALONE_SECONDS
            outcome, work = self._waiting.take()
            if self._waiting:
                with suppress(RuntimeError):  # It is shutting down, so this thread does the rest.
                    self._call_standby()
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)
        return turn
