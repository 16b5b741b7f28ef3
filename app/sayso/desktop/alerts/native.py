"""The system's own notifications."""

import asyncio
import logging
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from desktop_notifier import DEFAULT_SOUND, Button, Icon, Notification, Urgency
from desktop_notifier.backends.base import DesktopNotifierBackend
from desktop_notifier.backends.dummy import DummyNotificationCenter
from desktop_notifier.main import get_backend_class
from PySide6.QtCore import QObject, Signal

from sayso.desktop.alerts.wording import Alert, Choice
from sayso.desktop.background import Background
from sayso.system.resources import resource

# Each failure is dealt with here, by showing a card.
logging.getLogger("desktop_notifier").setLevel(logging.ERROR)

_PATIENCE = 1.5  # A frozen server would otherwise keep a call waiting for ever.
# Fixed, because macOS caches buttons by title; and our own, because servers reuse their ids.
_BUTTONS = {f"sayso-{choice.name.lower()}": choice for choice in Choice}


def _create_backend() -> DesktopNotifierBackend:
    icon = Icon(path=resource("icons") / "sayso.png")
    if sys.platform == "linux":
        from sayso.desktop.alerts.freedesktop import FreedesktopNotifier

        return FreedesktopNotifier("Sayso", icon)
    return get_backend_class()("Sayso", icon)


async def _is_delivering(backend: DesktopNotifierBackend) -> bool:
    # Outside a macOS app bundle the library drops everything, yet claims to be authorised.
    if isinstance(backend, DummyNotificationCenter):
        return False
    try:
        return await asyncio.wait_for(backend.has_authorisation(), _PATIENCE)
    except TimeoutError:
        return False


def can_notify() -> bool:
    """For a program with no event loop. It asks the system for no permission."""

    async def check() -> bool:
        return await _is_delivering(_create_backend())

    return asyncio.run(check())


class NativeAlerts(QObject):
    chosen = Signal(str, object)  # An alert's key, and a Choice.
    undelivered = Signal(object)  # An Alert.

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._backend: DesktopNotifierBackend | None = None
        self._sends: dict[str, asyncio.Task[bool]] = {}
        self.check(lambda _: None)  # macOS needs the notifier from the start; elsewhere it warms.

    def show(self, alert: Alert, *, with_sound: bool) -> None:
        def on_done(delivered: bool) -> None:
            if not delivered:
                self.undelivered.emit(alert)

        self._background.run(self._show(alert, with_sound), on_done)

    def remove(self, key: str) -> None:
        self._background.run(self._remove(key))

    def check(self, then: Callable[[bool], object], *, ask_permission: bool = False) -> None:
        """Find out whether notifications get through."""

        async def check() -> bool:
            if ask_permission:
                await self._notifier().request_authorisation()
            return await _is_delivering(self._notifier())

        self._background.run(check(), then)

    async def close(self) -> None:
        """Buttons would be dead once the tray has gone, so its notifications go with it."""
        await asyncio.gather(*map(self._remove, list(self._sends)))

    def _notifier(self) -> DesktopNotifierBackend:
        if self._backend is None:
            self._backend = _create_backend()
            self._backend.on_clicked = lambda key: self.chosen.emit(key, Choice.REVIEW)
            self._backend.on_button_pressed = self._on_button_pressed
        return self._backend

    def _on_button_pressed(self, key: str, button: str) -> None:
        if button in _BUTTONS:
            self.chosen.emit(key, _BUTTONS[button])

    async def _show(self, alert: Alert, with_sound: bool) -> bool:
        send = self._sends[alert.key] = asyncio.create_task(self._send(alert, with_sound))
        done, _ = await asyncio.wait([send], timeout=2 * _PATIENCE)
        return bool(done) and send.result()

    async def _send(self, alert: Alert, with_sound: bool) -> bool:
        if not await _is_delivering(backend := self._notifier()):
            return False
        dispatched = asyncio.Event()  # `send` swallows errors, so this is the only sign.
        buttons = [(name, choice) for name, choice in _BUTTONS.items() if choice in alert.choices]
        await backend.send(
            Notification(
                identifier=alert.key,
                title=alert.title,
                message=alert.body,
                urgency=Urgency.Low if alert.is_quiet else Urgency.Normal,
                sound=DEFAULT_SOUND if with_sound and not alert.is_quiet else None,
                buttons=tuple(Button(choice.value, identifier=name) for name, choice in buttons),
                timeout=0 if alert.stays else -1,
                on_dispatched=dispatched.set,
            )
        )
        return dispatched.is_set()

    async def _remove(self, key: str) -> None:
        if (send := self._sends.pop(key, None)) and await send:
            await _briefly(self._notifier().clear(key))


async def _briefly(work: Coroutine[Any, Any, None]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(work, _PATIENCE)
