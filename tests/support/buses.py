"""A real, private D-Bus daemon, on which a test plays a desktop's service."""

import asyncio
import subprocess
from contextlib import contextmanager

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from sayso.desktop.background import Background
from tests.support.waiting import PATIENCE

_CONFIG = """<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@contextmanager
def private_bus(folder, monkeypatch):
    (config := folder / "bus.conf").write_text(_CONFIG)
    command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        try:
            yield
        finally:
            daemon.terminate()


class Service:
    """A method of a subclass answers the call of the same name, with a signature and a body."""

    name = path = None

    def __init__(self):
        self.calls = []
        self._background = Background()
        self._background.run(self._connect()).result(PATIENCE)

    def emit(self, interface, member, signature, *body, to=None, path=None):
        async def send():
            head = (to, path or self.path, interface, member, MessageType.SIGNAL)
            await self._bus.send(Message(*head, signature=signature, body=list(body)))

        self._background.run(send())

    def close(self):
        async def disconnect():
            self._bus.disconnect()
            await asyncio.wait_for(self._bus.wait_for_disconnect(), PATIENCE)

        self._background.close(disconnect())

    async def _connect(self):
        self._bus = await MessageBus().connect()
        self._bus.add_message_handler(self._on_message)
        await self._bus.request_name(self.name)

    def _on_message(self, call):
        if call.message_type is not MessageType.METHOD_CALL or not hasattr(self, call.member):
            return None
        self.calls.append(call)
        return Message.new_method_return(call, *getattr(self, call.member)(call))
