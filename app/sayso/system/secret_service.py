"""Whether Linux's keyring can be used without a dialog. Nothing here opens one.

https://specifications.freedesktop.org/secret-service/latest/
"""

from contextlib import closing

from jeepney import MatchRule, message_bus
from jeepney.io.blocking import DBusConnection
from secretstorage import Collection, ItemNotFoundException, dbus_init


def exists() -> bool:
    with closing(dbus_init()) as bus:
        return _default_collection(bus) is not None


def is_open() -> bool:
    with closing(dbus_init()) as bus:
        collection = _default_collection(bus)
        return collection is not None and not collection.is_locked()


def wait_until_open() -> None:
    """Block until the person has created or unlocked it, for Sayso or for another program."""
    changes = MatchRule(type="signal", path_namespace="/org/freedesktop/secrets")
    with closing(dbus_init()) as bus, bus.filter(changes) as received:
        bus.send_and_get_reply(message_bus.AddMatch(changes))
        while not is_open():
            bus.recv_until_filtered(received)


def _default_collection(bus: DBusConnection) -> Collection | None:
    try:
        return Collection(bus)
    except ItemNotFoundException:
        return None
