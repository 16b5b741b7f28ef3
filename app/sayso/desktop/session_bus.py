"""Calls and signals on the D-Bus session bus, on Linux."""

from collections.abc import Callable
from typing import NamedTuple

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from sayso.core.errors import Unavailable


class Interface(NamedTuple):
    service: str
    path: str
    name: str


PORTAL = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
BUS_ITSELF = Interface("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


class NoSuchService(Unavailable):
    """Nothing on the bus offers the interface."""


class SessionBus:
    """One connection. Its methods raise Unavailable."""

    def __init__(self, bus: MessageBus) -> None:
        self._bus = bus

    @classmethod
    async def connect(cls) -> "SessionBus":
        try:
            return cls(await MessageBus().connect())
        except (OSError, EOFError, ValueError):
            raise Unavailable("no D-Bus session can be reached") from None

    @property
    def is_connected(self) -> bool:
        return self._bus.connected

    async def call(self, on: Interface, method: str, signature: str = "", *body: object) -> Message:
        try:
            reply = await self._bus.call(Message(*on, method, signature=signature, body=list(body)))
        except (OSError, EOFError) as error:
            raise Unavailable(f"the D-Bus session has ended: {error}") from None
        if reply.message_type is MessageType.ERROR:
            reason = str(reply.body[0] if reply.body else reply.error_name)
            is_absent = str(reply.error_name).endswith(("ServiceUnknown", "UnknownMethod"))
            raise (NoSuchService if is_absent else Unavailable)(reason)
        return reply

    async def listen(self, to: Interface, handle: Callable[[Message], None]) -> None:
        """Hand over an interface's signals. Any program can send them, so check their sender."""

        def on_message(message: Message) -> None:
            if message.message_type is MessageType.SIGNAL and message.interface == to.name:
                handle(message)

        self._bus.add_message_handler(on_message)
        rule = f"type='signal',sender='{to.service}',interface='{to.name}'"
        await self.call(BUS_ITSELF, "AddMatch", "s", rule)

    def close(self) -> None:
        self._bus.disconnect()
