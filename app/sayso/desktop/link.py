"""The tray's live view of a hub."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Signal

from sayso.client.approver import Approver
from sayso.client.approver.roster import RosterClient
from sayso.core.bots.origins import Origin
from sayso.core.durations import backoff
from sayso.core.errors import HubUnreachable, NotFound, SaysoError
from sayso.core.events import Event, EventKind, Inbox, Item
from sayso.core.notices import Notice
from sayso.core.requests import Request, Status
from sayso.core.verdicts import ModelStatus
from sayso.desktop.background import Background
from sayso.desktop.bots.live import LiveRuns

logger = logging.getLogger(__name__)

_RECONNECT_SECONDS = 0.1, 3.0
_MAX_FINISHED = 10
_ARRIVALS = (EventKind.REQUEST_OPENED, EventKind.NOTICE_POSTED)


class HubLink(QObject):
    """Follows the hub's events, and catches up by itself after any break."""

    changed = Signal()  # What waits, the connection or the model's status.
    arrived = Signal(object)  # An item, which may have been announced before a restart.
    updated = Signal(object)  # An item that was already known.
    caught_up = Signal(int)  # With the hub's latest event.
    event_seen = Signal(object)
    lost = Signal()

    def __init__(self, approver: Approver, background: Background, name: str = "") -> None:
        super().__init__()
        self.name = name  # Empty for the tray's own hub.
        self.approver = approver
        self.background = background
        self.waiting: dict[str, Item] = {}
        self.finished: dict[str, Notice] = {}  # Each bot's last report of work done, oldest first.
        self.person: str | None = None  # Whose token it has, once that is known.
        self.is_online = False
        self.trouble: str | None = None  # Why it is offline, once that is known.
        self.model: ModelStatus | None = None
        self._after = 0
        self._retry_now = asyncio.Event()
        self.runs = LiveRuns(RosterClient(approver.hub), background, self)
        self.event_seen.connect(self.runs.follow)
        self.caught_up.connect(self.runs.reload)

    def key(self, item_id: str) -> str:
        """An id that stays apart from those of other hubs."""
        return f"{self.name}/{item_id}" if self.name else item_id

    def is_here(self, origin: Origin) -> bool:
        """Whether a run of this hub takes place on this machine."""
        if origin.machine is None:
            return self.approver.hub.is_local
        return origin.machine == socket.gethostname()

    def start(self, after: int, find_token: Callable[[], Awaitable[str]] | None = None) -> None:
        """`after` is the last event that the person has been told of."""
        self._after = after
        self.background.run(self._follow(find_token))

    def stop(self) -> None:
        """End all work on its `background`, so that no late call opens a connection again."""
        self.blockSignals(True)
        self.background.close(self.approver.hub.close())

    def retry_now(self) -> None:
        async def wake() -> None:
            self._retry_now.set()

        self.background.run(wake())

    def absorb(self, item: Item) -> None:
        """Take in how an item stands now, from an event or from the reply to an answer."""
        if item.is_open:
            self.waiting[item.id] = item
        else:
            self.waiting.pop(item.id, None)
            self._keep_if_finished(item)
        self.updated.emit(item)
        self.changed.emit()

    def refresh_model(self) -> None:
        self.background.run(self.approver.model_status(), self._on_model_status)

    async def _sign_in(self, find_token: Callable[[], Awaitable[str]]) -> None:
        # Slowly, since each try at a locked keyring opens its dialog.
        for delay in backoff(5, 1_800, factor=4):
            try:
                self.approver.hub.token = await find_token()
                return
            except SaysoError as error:
                self.background.post(partial(self._on_lost, str(error)))
            await self._wait_to_retry(delay)

    async def _follow(self, find_token: Callable[[], Awaitable[str]] | None) -> None:
        if find_token:
            await self._sign_in(find_token)
        post, delays = self.background.post, backoff(*_RECONNECT_SECONDS)
        while True:
            trouble = "the hub went away"
            try:
                inbox = await self.approver.inbox(self._after)
                post(partial(self._on_inbox, inbox))
                self._after, delays = inbox.seq, backoff(*_RECONNECT_SECONDS)
                async for event in self.approver.events(inbox.seq):
                    post(partial(self._on_event, event))
                    self._after = event.seq
            except SaysoError as error:
                is_own = isinstance(error, HubUnreachable) and not self.approver.hub.url
                trouble = "the hub is not running" if is_own else str(error)
            except ValueError:
                trouble = "the hub sent something that this release cannot read"
            except Exception:
                logger.exception("following the hub failed")
                trouble = "something went wrong in Sayso; its log says what"
            post(partial(self._on_lost, trouble))
            await self._wait_to_retry(next(delays))

    async def _wait_to_retry(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._retry_now.wait(), seconds)
        self._retry_now.clear()

    def _on_inbox(self, inbox: Inbox) -> None:
        items: list[Item] = [*inbox.requests, *inbox.notices]
        items.sort(key=lambda item: item.seq)
        before, self.waiting = self.waiting, {item.id: item for item in items if item.is_open}
        self.person, self.is_online, self.trouble = inbox.person, True, None
        for gone in before.keys() - self.waiting.keys():
            self.background.run(
                self.approver.item(gone), self.absorb, partial(self._on_hidden, before[gone])
            )
        self.caught_up.emit(inbox.seq)
        for item in items:
            self._keep_if_finished(item)
            self.arrived.emit(item)
        self.changed.emit()
        self.refresh_model()

    def _keep_if_finished(self, item: Item) -> None:
        if isinstance(item, Request) or item.kind.blocked:
            return
        last = self.finished.get(item.bot)
        if last is None or last.seq <= item.seq:
            self.finished.pop(item.bot, None)
            if item.opened_at is None:
                self.finished[item.bot] = item
            self.finished = dict(list(self.finished.items())[-_MAX_FINISHED:])

    def _on_hidden(self, item: Item, error: SaysoError) -> None:
        if isinstance(error, NotFound) and isinstance(item, Request):
            ending = {"status": Status.WITHDRAWN, "remark": "It is no longer yours to answer."}
            self.absorb(item.model_copy(update=ending))

    def _on_event(self, event: Event) -> None:
        item = event.item
        if event.kind is EventKind.MODEL_CHANGED:
            self.refresh_model()
        elif item is not None:
            if event.kind in _ARRIVALS and (item.is_open or not item.kind.blocked):
                self.arrived.emit(item)
            self.absorb(item)
        self.event_seen.emit(event)

    def _on_lost(self, trouble: str) -> None:
        self.is_online, self.trouble = False, trouble
        self.lost.emit()
        self.changed.emit()

    def _on_model_status(self, status: ModelStatus) -> None:
        self.model = status
        self.changed.emit()
