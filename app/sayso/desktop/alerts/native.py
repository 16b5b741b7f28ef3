"""The system's own notifications, as Qt's thread uses them. Every failure is reported."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from PySide6.QtCore import QObject, Signal

from sayso.core.errors import Unavailable
from sayso.desktop.alerts.notifiers import Listener, Notifier, create_notifier
from sayso.desktop.alerts.wording import Alert
from sayso.desktop.background import Background

logger = logging.getLogger(__name__)

_MAX_WAIT_SECONDS = 3  # A frozen server would otherwise keep a call waiting for ever.


def find_problem() -> str | None:
    """Why notifications do not get through, for a program with no event loop."""

    async def check() -> None:
        await create_notifier(Listener(print, print, print, print)).check(may_ask=False)

    return asyncio.run(_problem_of(check, _MAX_WAIT_SECONDS))


async def _problem_of(
    work: Callable[[], Awaitable[None]], seconds: float | None = None
) -> str | None:
    try:
        await asyncio.wait_for(work(), seconds)
    except Unavailable as error:
        return str(error)
    except TimeoutError:
        return "the system's notification service does not answer"
    except Exception as error:  # The systems' libraries have no common base for their errors.
        logger.info("the notifier failed", exc_info=True)
        return f"the notifier failed with {type(error).__name__}: {error}"
    return None


class NativeAlerts(QObject):
    """Its signals carry an alert's key."""

    chosen = Signal(str, object)  # With a Choice.
    closed = Signal(str)
    undelivered = Signal(str)
    token_given = Signal(str)  # A Wayland activation token, just before `chosen`.

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._notifier: Notifier | None = None
        self._latest: dict[str, asyncio.Task[str | None]] = {}  # The last step for each alert.
        self.check(lambda _: None)  # macOS needs the notifier from the start; elsewhere it warms.

    def show(self, alert: Alert, *, with_sound: bool) -> None:
        """Show an alert, in place of any with the same key."""
        self._background.run(self._show(alert, with_sound))

    def remove(self, key: str) -> None:
        self._background.run(self._remove(key))

    def check(self, then: Callable[[str | None], object], *, may_ask: bool = False) -> None:
        """Give `then` the reason why notifications do not get through, or None."""

        async def check() -> None:
            await self._created().check(may_ask=may_ask)

        self._background.run(_problem_of(check, None if may_ask else _MAX_WAIT_SECONDS), then)

    async def close(self) -> None:
        """Remove all notifications, since their buttons would be dead."""
        await asyncio.gather(*map(self._remove, list(self._latest)))

    def _created(self) -> Notifier:
        if self._notifier is None:
            signals = (self.chosen, self.closed, self.undelivered, self.token_given)
            self._notifier = create_notifier(Listener(*(each.emit for each in signals)))
        return self._notifier

    async def _show(self, alert: Alert, with_sound: bool) -> None:
        step = self._queue(alert.key, lambda: self._created().show(alert, with_sound=with_sound))
        # A slow step goes on, so that a notification that does appear can still be removed.
        await asyncio.wait([step], timeout=_MAX_WAIT_SECONDS)
        if not step.done() or step.result():
            self.undelivered.emit(alert.key)

    async def _remove(self, key: str) -> None:
        if key in self._latest:
            step = self._queue(key, lambda: self._created().remove(key))
            await asyncio.wait([step])
            if self._latest.get(key) is step:
                del self._latest[key]

    def _queue(self, key: str, work: Callable[[], Awaitable[None]]) -> asyncio.Task[str | None]:
        """Run an alert's steps in order, so that a removal cannot overtake the showing."""
        before = self._latest.get(key)

        async def after_the_one_before() -> None:
            if before:
                await asyncio.wait([before])
            await work()

        step = self._latest[key] = asyncio.create_task(_problem_of(after_the_one_before))
        return step
