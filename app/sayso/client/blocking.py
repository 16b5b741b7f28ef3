"""The synchronous client: the asynchronous one, run on a thread of its own."""

import asyncio
import functools
import threading
import weakref
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, Unpack

from sayso.client.asking import AsyncClient, AsyncPending
from sayso.client.drafts import AskOptions
from sayso.client.results import Result
from sayso.core.errors import SaysoError
from sayso.core.notices import Notice

P = ParamSpec("P")
T = TypeVar("T")
Inner = TypeVar("Inner")

_TIDY_UP_SECONDS = 5


class _Runner:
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
                wait([unwound], _TIDY_UP_SECONDS)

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
            thread.join(_TIDY_UP_SECONDS)


class _Wrapper(Generic[Inner]):
    _inner: Inner
    _runner: _Runner


def _blocking(
    method: Callable[Concatenate[Inner, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[_Wrapper[Inner], P], T]:
    def call(self: _Wrapper[Inner], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._runner.run(method(self._inner, *args, **kwargs))

    functools.update_wrapper(call, method)
    return call


class Pending(_Wrapper[AsyncPending]):
    """A request that has been opened. Wait for it, check it or withdraw it."""

    def __init__(self, inner: AsyncPending, runner: _Runner) -> None:
        self.id = inner.id
        self._inner = inner
        self._runner = runner

    check = _blocking(AsyncPending.check)
    wait = _blocking(AsyncPending.wait)
    withdraw = _blocking(AsyncPending.withdraw)


class Client(_Wrapper[AsyncClient]):
    """Finds the local hub and its token, unless told of another. Threads may share one."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, bot: str | None = None
    ) -> None:
        self._inner = AsyncClient(url, token, bot=bot)
        self._runner = _Runner(self._inner.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._runner.stop()

    def open(self, title: str, **options: Unpack[AskOptions]) -> Pending:
        """Ask without waiting. The request lives on when this process ends."""
        return Pending(self._runner.run(self._inner.open(title, **options)), self._runner)

    def pending(self, request_id: str) -> Pending:
        """The handle of a request that was opened earlier, perhaps by another process."""
        return Pending(self._inner.pending(request_id), self._runner)

    ask = _blocking(AsyncClient.ask)
    ask_help = _blocking(AsyncClient.ask_help)
    ask_secret = _blocking(AsyncClient.ask_secret)
    notify = _blocking(AsyncClient.notify)
    check_call = _blocking(AsyncClient.check_call)
    report_step = _blocking(AsyncClient.report_step)
    decide = _blocking(AsyncClient.decide)


def ask(title: str, **options: Unpack[AskOptions]) -> Result:
    """Ask the person and wait. The result is true only if they said yes, or answered."""
    with Client() as client:
        return client.ask(title, **options)


def notify(
    body: str,
    *,
    bot: str | None = None,
    kind: str = "done",
    run: str | None = None,
    task: str | None = None,
) -> Notice:
    """Tell the person something."""
    with Client() as client:
        return client.notify(body, bot=bot, kind=kind, run=run, task=task)
