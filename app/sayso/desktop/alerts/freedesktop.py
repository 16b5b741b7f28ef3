"""desktop-notifier's Linux backend, with what version 6.2 lacks.

It neither escapes the body nor asks for silence, it claims to be authorised with no server
about, and it forgets a notification once a button is pressed, though dunst goes on showing it.
"""

import asyncio
import html
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from dbus_fast import Message, Variant
from dbus_fast.aio import ProxyInterface
from desktop_notifier import Icon, Notification
from desktop_notifier.backends.dbus import DBusDesktopNotifier

_SERVICE = "org.freedesktop.Notifications"
_BUS = "org.freedesktop.DBus"

_sending: ContextVar[str] = ContextVar("sending")


class FreedesktopNotifier(DBusDesktopNotifier):
    def __init__(self, app_name: str, app_icon: Icon) -> None:
        super().__init__(app_name, app_icon)
        self._connecting = asyncio.Lock()
        self._server: Any = None
        self._reads_markup = True
        # By identifier: the server that shows it, and its id there.
        self._showing: dict[str, tuple[str, int]] = {}

    async def has_authorisation(self) -> bool:
        """Asked afresh each time, since the server can go, or be replaced by another."""
        try:
            async with self._connecting:
                if self.interface is None:
                    await self._init_dbus()
            capabilities = await self._server.call_get_capabilities()
        except Exception:  # dbus-fast has no common base for its many errors.
            return False
        self._reads_markup = "body-markup" in capabilities
        return "body" in capabilities

    async def _init_dbus(self) -> ProxyInterface:
        try:
            self._server = interface = await super()._init_dbus()
        except BaseException:
            if bus := vars(self).pop("bus", None):
                bus.disconnect()
            raise
        self._notify, self._server.call_notify = self._server.call_notify, self._notify_with_care
        return interface

    async def _send(self, notification: Notification) -> None:
        _sending.set(notification.identifier)
        await super()._send(notification)

    async def _notify_with_care(self, *arguments: Any) -> int:
        *head, body, actions, hints, timeout = arguments
        if "sound-name" not in hints:
            typed = isinstance(hints.get("urgency"), Variant)
            hints["suppress-sound"] = Variant("b", True) if typed else "true"
        body = html.escape(body, quote=False) if self._reads_markup else body
        number: int = await self._notify(*head, body, actions, hints, timeout)
        self._showing[_sending.get()] = (await self._owner(), number)
        return number

    async def _clear(self, identifier: str) -> None:
        self._platform_to_interface_notification_identifier.inverse.pop(identifier, None)
        if shown := self._showing.pop(identifier, None):
            with suppress(Exception):  # Closed already, or the server has gone.
                # A restarted server has given the same id to somebody else's notification.
                if await self._owner() == shown[0]:
                    await self._server.call_close_notification(shown[1])

    async def _owner(self) -> str:
        question = Message(_BUS, "/", _BUS, "GetNameOwner", signature="s", body=[_SERVICE])
        return str((await self.bus.call(question)).body[0])
