"""A global shortcut on Wayland, through the desktop portal.

https://flatpak.github.io/xdg-desktop-portal/docs/doc-org.freedesktop.portal.GlobalShortcuts.html
"""

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

from dbus_fast import Message, Variant

from sayso.core.errors import SaysoError, Unavailable
from sayso.core.shortcuts import Shortcut
from sayso.desktop.background import Background
from sayso.desktop.session_bus import PORTAL, Interface, NoSuchService, SessionBus
from sayso.system.programs import BUNDLE_ID

_SHORTCUTS = Interface(*PORTAL, "org.freedesktop.portal.GlobalShortcuts")
_REQUEST = Interface(*PORTAL, "org.freedesktop.portal.Request")
_REGISTRY = Interface(*PORTAL, "org.freedesktop.host.portal.Registry")
_CANCELLED = 1
_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Super": "LOGO"}


class PortalBinding:
    """Its callbacks come on Qt's thread. The binding lasts as long as its connection."""

    def __init__(
        self,
        shortcut: Shortcut,
        background: Background,
        on_activated: Callable[[str], object],  # With an activation token, or nothing.
        on_bound: Callable[[str], object],  # With the keys, in the desktop's words.
        on_refused: Callable[[SaysoError], object],
    ) -> None:
        self._post = background.post
        self._on_activated = on_activated
        self._on_bound = on_bound
        self._session = ("", "")  # The portal's address on the bus, and the session's path.
        self._responses: asyncio.Queue[Message] = asyncio.Queue()
        self._running = background.run(self._keep_bound(shortcut), failed=on_refused)

    def close(self) -> None:
        self._running.cancel()

    async def _keep_bound(self, shortcut: Shortcut) -> None:
        with closing(await SessionBus.connect()) as bus:
            await bus.listen(_REQUEST, self._responses.put_nowait)
            await bus.listen(_SHORTCUTS, self._on_signal)
            with suppress(Unavailable):  # Portals before 1.20 find the name by themselves.
                await bus.call(_REGISTRY, "Register", "sa{sv}", BUNDLE_ID, {})
            try:
                await self._bind(bus, shortcut)
            except NoSuchService:
                raise Unavailable("this desktop lets no program set a shortcut") from None
            await asyncio.Event().wait()

    async def _bind(self, bus: SessionBus, shortcut: Shortcut) -> None:
        options = {"session_handle_token": Variant("s", "sayso")}
        portal, created = await self._request(bus, "CreateSession", "a{sv}", options)
        self._session = portal, created["session_handle"].value
        key = shortcut.key if shortcut.function_number else shortcut.key.lower()
        trigger = "+".join([*(_MODIFIERS[name] for name in shortcut.modifiers), key])
        about = {
            "description": Variant("s", "Open the Sayso inbox"),
            "preferred_trigger": Variant("s", trigger),
        }
        # A desktop keeps the keys of an id that it knows, so new keys need a new id.
        wanted = [[f"inbox-{trigger.replace('+', '-').lower()}", about]]
        _, bound = await self._request(
            bus, "BindShortcuts", "oa(sa{sv})sa{sv}", self._session[1], wanted, "", {}
        )
        if not (shortcuts := bound["shortcuts"].value):
            raise Unavailable("the desktop did not take the shortcut")
        self._report(shortcuts)

    async def _request(
        self, bus: SessionBus, method: str, signature: str, *arguments: object
    ) -> tuple[str, dict[str, Variant]]:
        """Make a call and wait for its Response. Returns the portal's address and the results."""
        reply = await bus.call(_SHORTCUTS, method, signature, *arguments)
        while True:
            response = await self._responses.get()
            if (response.sender, response.path) == (reply.sender, reply.body[0]):
                status, results = response.body
                # WORKAROUND: GNOME 48 reports an error along with the shortcuts that it has bound.
                # https://github.com/bilelmoussaoui/ashpd/issues/302
                if status == _CANCELLED or (status and "shortcuts" not in results):
                    raise Unavailable("the desktop did not take the shortcut")
                return str(reply.sender), results

    def _on_signal(self, signal: Message) -> None:
        if (signal.sender, *signal.body[:1]) != self._session:
            return
        if signal.member == "Activated":
            token = signal.body[3].get("activation_token")
            self._post(partial(self._on_activated, token.value if token else ""))
        elif signal.member == "ShortcutsChanged":
            self._report(signal.body[1])

    def _report(self, shortcuts: list[Any]) -> None:
        described = (about.get("trigger_description") for _, about in shortcuts)
        self._post(partial(self._on_bound, ", ".join(each.value for each in described if each)))
