"""Running a hub until it is told to stop."""

import asyncio
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from socket import socket

import uvicorn
from filelock import FileLock, Timeout

from sayso.core.callers import Role
from sayso.core.errors import Conflict
from sayso.hub.api import create_app
from sayso.hub.api.origins import Hosts
from sayso.hub.hub import Hub
from sayso.hub.listening import listen_on_file, listen_on_tcp, url_of
from sayso.hub.local_tokens import provide_local_tokens
from sayso.store.database import Database
from sayso.system.address import Address
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon


class AlreadyRunning(Conflict):
    pass


@dataclass(frozen=True)
class Options:
    database: str | None = None
    host: str = "127.0.0.1"
    port: int | None = None
    allowed_hosts: Sequence[str] = ()
    # An approver token that lives only in the memory of the front end that started the hub.
    session_token: str | None = None


def serve(
    paths: Paths,
    options: Options,
    on_ready: Callable[[Address], None],
    until: Callable[[], object] | None = None,
) -> None:
    """Blocks until a signal arrives or `until`, which is run in a thread, returns."""
    paths.create()
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(options.database or paths.database)))
        hub = Hub(paths, database)
        if options.session_token:
            # Before the lock, so that a tray can also join a hub that already runs.
            hub.tokens.adopt_local(options.session_token, Role.APPROVER, "session")
        stack.enter_context(_only_hub(paths))
        tcp = stack.enter_context(listen_on_tcp(options.host, options.port))
        listeners = [tcp]
        if file := listen_on_file(paths.socket):
            listeners.append(stack.enter_context(file))
            stack.callback(paths.socket.unlink, missing_ok=True)
        provide_local_tokens(hub.tokens, paths)
        address = Address(url_of(tcp), str(paths.socket) if file else None)
        address.publish(paths)
        stack.callback(paths.address.unlink, missing_ok=True)
        server = Server(hub, Hosts(options.host, options.allowed_hosts), lambda: on_ready(address))
        asyncio.run(server.run_until_stopped(listeners, until))


@contextmanager
def _only_hub(paths: Paths) -> Iterator[None]:
    try:
        lock = FileLock(paths.data / "hub.lock").acquire(blocking=False)
    except Timeout:
        raise AlreadyRunning(f"a hub already runs for {paths.data}") from None
    with lock:
        yield


class Server(uvicorn.Server):
    """uvicorn without its ten wake-ups a second, and with long polls ended at shutdown."""

    def __init__(self, hub: Hub, hosts: Hosts, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            create_app(hub, hosts),
            http="h11",  # It leaves a reply to HTTP/1.0 unchunked, as the hook needs.
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._hub = hub
        self._on_ready = on_ready
        self._stop = asyncio.Event()

    async def run_until_stopped(
        self, listeners: list[socket], until: Callable[[], object] | None
    ) -> None:
        if until:
            asyncio.wrap_future(start_daemon(until)).add_done_callback(lambda _: self._stop.set())
        with self._hub.ledger.hearing_others():
            async with self._hub.running():
                await self.serve(listeners)

    async def main_loop(self) -> None:
        self._on_ready()
        await self._stop.wait()
        self._hub.ledger.bus.close()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            try:
                loop.add_signal_handler(number, self._stop.set)
            except NotImplementedError:  # Windows.
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stop.set))
            except RuntimeError:  # Not the main thread, so `until` is what stops it.
                break
        yield
