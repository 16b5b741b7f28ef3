"""Making an asynchronous class synchronous, by running it on a thread of its own."""

import asyncio
import functools
import threading
import weakref
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from sayso.core.errors import SaysoError

P = ParamSpec("P")
T = TypeVar("T")
Inner = TypeVar("Inner")

_CLEANUP_SECONDS = 5


class Runner:
    """An event loop on a thread, so that it also works where a loop already runs."""

    def __init__(self, on_stop: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._serve, args=(self._loop, on_stop), daemon=True)
        thread.start()
        self.stop = weakref.finalize(self, self._stop, self._loop, thread)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        if not self.stop.alive:
            work.close()
            raise SaysoError("this client is closed; get the request from another, with `pending`")
        unwound: Future[None] = Future()

        async def tracked() -> T:
            try:
                return await work
            finally:
                unwound.set_result(None)

        outcome = asyncio.run_coroutine_threadsafe(tracked(), self._loop)
        try:
            return outcome.result()
        finally:
            # On Ctrl+C the work gets to withdraw its request before the program ends.
            if outcome.cancel():
                wait([unwound], _CLEANUP_SECONDS)

    @staticmethod
    def _serve(
        loop: asyncio.AbstractEventLoop, on_stop: Callable[[], Coroutine[Any, Any, None]]
    ) -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.get_loop().run_forever()
            runner.run(on_stop())

    @staticmethod
    def _stop(loop: asyncio.AbstractEventLoop, thread: threading.Thread) -> None:
        loop.call_soon_threadsafe(loop.stop)
        if thread is not threading.current_thread():
            thread.join(_CLEANUP_SECONDS)


class Wrapper(Generic[Inner]):
    def __init__(self, inner: Inner, runner: Runner) -> None:
        self._inner = inner
        self._runner = runner


def blocking(
    method: Callable[Concatenate[Inner, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Wrapper[Inner], P], T]:
    def call(self: Wrapper[Inner], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._runner.run(method(self._inner, *args, **kwargs))

    functools.update_wrapper(call, method)
    return call
