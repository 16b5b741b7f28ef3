"""Notifications on Linux: https://specifications.freedesktop.org/notification-spec/latest/"""

import asyncio
import html
from dataclasses import dataclass

from dbus_fast import Message, Variant

from sayso.core.errors import Unavailable
from sayso.desktop.alerts.notifiers.base import APP_ICON, APP_NAME, Listener
from sayso.desktop.alerts.wording import Alert
from sayso.desktop.session_bus import BUS_ITSELF, Interface, NoSuchService, SessionBus
from sayso.system.programs import BUNDLE_ID

_SERVICE = "org.freedesktop.Notifications"
_NOTIFICATIONS = Interface(_SERVICE, "/org/freedesktop/Notifications", _SERVICE)
_LOW, _NORMAL, _CRITICAL = range(3)
_NEVER_EXPIRES, _SERVER_DECIDES = 0, -1
_MAX_WAIT_SECONDS = 2  # Past this, a card is shown, and nothing is sent late.


@dataclass(frozen=True)
class _Server:
    address: str  # Unique to its process. A restarted server gives out the same ids again.
    name: str
    capabilities: list[str]


class FreedesktopNotifier:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._connecting = asyncio.Lock()
        self._bus: SessionBus | None = None
        self._showing: dict[str, tuple[str, int]] = {}  # By key: a server's address, and its id.

    async def check(self, *, may_ask: bool) -> None:
        await self._server()

    async def show(self, alert: Alert, *, with_sound: bool) -> None:
        server = await self._server()
        address, earlier = self._showing.get(alert.key, ("", 0))
        # Xfce would draw the action for a click as an empty button.
        actions = [] if server.name == "Xfce Notify Daemon" else ["default", ""]
        actions += [word for choice in alert.choices for word in (choice.id, choice.value)]
        hints = {
            "urgency": Variant("y", _urgency(alert, server)),
            "desktop-entry": Variant("s", BUNDLE_ID),  # Without it, no activation token comes.
        }
        if with_sound:
            hints["sound-name"] = Variant("s", "default")
        else:
            hints["suppress-sound"] = Variant("b", True)
        reads_markup = "body-markup" in server.capabilities
        reply = await (await self._connected()).call(
            _NOTIFICATIONS,
            "Notify",
            "susssasa{sv}i",
            APP_NAME,
            earlier if address == server.address else 0,
            APP_ICON.as_uri(),
            alert.title,
            html.escape(alert.body, quote=False) if reads_markup else alert.body,
            actions,
            hints,
            _NEVER_EXPIRES if alert.stays else _SERVER_DECIDES,
        )
        self._showing[alert.key] = (str(reply.sender), reply.body[0])

    async def remove(self, key: str) -> None:
        if shown := self._showing.pop(key, None):
            server = _NOTIFICATIONS._replace(service=shown[0])
            await (await self._connected()).call(server, "CloseNotification", "u", shown[1])

    async def _connected(self) -> SessionBus:
        async with self._connecting:
            if self._bus is None or not self._bus.is_connected:
                self._bus = await SessionBus.connect()
                await self._bus.listen(_NOTIFICATIONS, self._on_signal)
                await self._bus.listen(BUS_ITSELF, self._on_bus_signal)
            return self._bus

    async def _server(self) -> _Server:
        """Asked each time, since a server can end or be replaced."""
        bus = await self._connected()
        try:
            async with asyncio.timeout(_MAX_WAIT_SECONDS):
                about = await bus.call(_NOTIFICATIONS, "GetServerInformation")
        except NoSuchService:
            raise Unavailable("no notification server is running") from None
        (capabilities,) = (await bus.call(_NOTIFICATIONS, "GetCapabilities")).body
        if "body" not in capabilities:
            raise Unavailable(f"{about.body[0]} shows only the titles of notifications")
        return _Server(str(about.sender), about.body[0], capabilities)

    def _on_signal(self, signal: Message) -> None:
        source = (signal.sender, *signal.body[:1])
        key = next((key for key, shown in self._showing.items() if shown == source), None)
        if key is None:
            return
        match signal.member, signal.body[1:]:
            case "ActivationToken", [token]:
                self._listener.token_given(token)
            case "ActionInvoked", [action]:
                self._listener.pressed(key, action)
            case "NotificationClosed", _:
                del self._showing[key]
                self._listener.closed(key)

    def _on_bus_signal(self, signal: Message) -> None:
        if signal.member == "NameOwnerChanged" and signal.body[0] == _SERVICE:
            for key, (address, _) in list(self._showing.items()):
                if address == signal.body[1]:
                    del self._showing[key]
                    self._listener.lost(key)


def _urgency(alert: Alert, server: _Server) -> int:
    # WORKAROUND: GNOME ignores the timeout, and hides all but critical banners after 4 seconds.
    # https://gitlab.gnome.org/GNOME/gnome-shell/-/blob/main/js/ui/messageTray.js
    if alert.is_grave or (alert.stays and server.name == "gnome-shell"):
        return _CRITICAL
    return _LOW if alert.is_quiet else _NORMAL
