"""The synchronous client: the asynchronous one, run on a thread of its own."""

from typing import Self, Unpack

from sayso.client.actions import Actions
from sayso.client.async_client import AsyncClient, AsyncPending
from sayso.client.drafts import AskOptions
from sayso.client.messages import Messages
from sayso.client.notes import Notes
from sayso.client.results import Result
from sayso.client.threaded import Runner, Wrapper, blocking
from sayso.client.turns import Turns
from sayso.client.wakes import Wakes
from sayso.core.notices import Notice


class Pending(Wrapper[AsyncPending]):
    """A request that has been opened. Wait for it, check it or withdraw it."""

    def __init__(self, inner: AsyncPending, runner: Runner) -> None:
        super().__init__(inner, runner)
        self.id = inner.id

    check = blocking(AsyncPending.check)
    wait = blocking(AsyncPending.wait)
    withdraw = blocking(AsyncPending.withdraw)


class Client(Wrapper[AsyncClient]):
    """A bot's connection to the hub, with calls that block. Use it with `with`.

    It takes the same arguments as `AsyncClient`, and raises the same errors. Threads may share one.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        bot: str | None = None,
        team: str | None = None,
    ) -> None:
        inner = AsyncClient(url, token, bot=bot, team=team)
        super().__init__(inner, Runner(inner.close))
        self.actions = Actions(inner.actions, self._runner)
        self.wakes = Wakes(inner.wakes, self._runner)
        self.notes = Notes(inner.notes, self._runner)
        self.turns = Turns(inner.turns, self._runner)
        self.messages = Messages(inner.messages, self._runner)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections and end the client's thread. Open requests stay open."""
        self._runner.stop()

    def open(self, title: str, **options: Unpack[AskOptions]) -> Pending:
        """Open a request, and return its handle without waiting for the answer.

        It takes and raises the same as `ask`. The request stays open when this process ends.
        """
        return Pending(self._runner.run(self._inner.open(title, **options)), self._runner)

    def pending(self, request_id: str) -> Pending:
        """Return the handle of a request opened earlier, perhaps by another process."""
        return Pending(self._inner.pending(request_id), self._runner)

    ask = blocking(AsyncClient.ask)
    ask_help = blocking(AsyncClient.ask_help)
    ask_secret = blocking(AsyncClient.ask_secret)
    notify = blocking(AsyncClient.notify)
    check_call = blocking(AsyncClient.check_call)
    check_permission = blocking(AsyncClient.check_permission)
    report_step = blocking(AsyncClient.report_step)
    decide = blocking(AsyncClient.decide)
    check_click = blocking(AsyncClient.check_click)


def ask(title: str, **options: Unpack[AskOptions]) -> Result:
    """Ask the person, and wait until the request ends. Ctrl+C withdraws it.

    Args:
        title: The question, in one line.
        **options: See `AskOptions`. With no `questions`, the person allows or denies.

    Returns:
        The ended request. It is true only if the person answered, and not with a no.

    Raises:
        InvalidInput: An option is wrong, or a file is unreadable or too large.
        HubUnreachable: No hub is running.
    """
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
    """Tell the person something that needs no answer, and return the stored notice.

    It takes the same as `Client.notify`, and raises `HubUnreachable` if no hub is running.
    """
    with Client() as client:
        return client.notify(body, bot=bot, kind=kind, run=run, task=task)
