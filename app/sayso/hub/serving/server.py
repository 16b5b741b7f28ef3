"""Running a hub until it is told to stop."""

import asyncio
import gc
import logging
import signal
import ssl
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from socket import socket

import uvicorn
from filelock import Timeout

from sayso.core.callers import Role
from sayso.core.errors import Conflict, InvalidInput
from sayso.core.urls import is_loopback
from sayso.hub.access.fairness import FairThreads
from sayso.hub.access.local_tokens import LocalTokens
from sayso.hub.access.rates import CALLS_PER_SECOND
from sayso.hub.api import create_app
from sayso.hub.api.origins import Hosts
from sayso.hub.api.routing import ApiState
from sayso.hub.bus import run_until
from sayso.hub.hub import Hub
from sayso.hub.serving.http import Http
from sayso.hub.serving.listening import allow_many_connections, listen_on_tcp, tls_context, url_of
from sayso.hub.serving.local_instance import AlreadyRunning, LocalInstance
from sayso.hub.serving.upkeep import keep_up
from sayso.store.database import Database
from sayso.store.location import Location
from sayso.store.sqlite_file import user_lock
from sayso.system.address import Address
from sayso.system.memory import keep_heap_small
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon
from sayso.system.unchecked import note_quit

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop

__all__ = ["AlreadyRunning", "Options", "Server", "run_loop", "serve"]

logger = logging.getLogger(__name__)

_GOODBYE_SECONDS = 1.0


@dataclass(frozen=True, kw_only=True)
class Options:
    database: str | None = field(default=None, repr=False)
    host: str = "127.0.0.1"
    port: int | None = None
    allowed_hosts: Sequence[str] = ()
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    is_behind_proxy: bool = False
    calls_per_second: int = CALLS_PER_SECOND
    # An approver token that lives only in the memory of the front end that started the hub.
    session_token: str | None = field(default=None, repr=False)
    front_end: str = "terminal"


def serve(
    paths: Paths,
    options: Options,
    on_ready: Callable[[Address], None],
    until: Callable[[], object] | None = None,
) -> None:
    """Blocks until a signal arrives or `until`, which is run in a thread, returns."""
    keep_heap_small()
    tls = _tls_for(options)
    paths.create()
    allow_many_connections()
    file = Location.of(options.database or paths.database).file
    if file and file.is_file() and file.stat().st_size == 0:
        logger.warning("%s is empty, so it starts anew; `sayso restore` loads a backup", file)
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(options.database or paths.database)))
        hub = Hub(paths, database)
        local_tokens = LocalTokens(hub.tokens, paths, is_shared=database.is_shared)
        if options.session_token:
            # Before the lock, so that a tray can also join a hub that already runs.
            local_tokens.adopt(options.session_token, Role.APPROVER, options.front_end)
        instance = stack.enter_context(closing(LocalInstance(paths, local_tokens)))
        if not database.is_shared or options.session_token:
            instance.claim()
        if database.file:
            try:
                stack.enter_context(user_lock(database.file))
            except Timeout:  # Each would go by its own memory of the rules.
                raise Conflict(f"another hub uses {database.name}; quit it first") from None
        tcp = stack.enter_context(listen_on_tcp(options.host, options.port))
        # No certificate names 127.0.0.1, so beside TLS this machine's clients get a plain port.
        plain = stack.enter_context(listen_on_tcp("127.0.0.1", 0)) if tls else tcp
        listeners = [plain, *instance.publish_address(url_of(plain))]
        database.watch_file()  # Only now, as a hub with a damaged page can still check calls.
        address = Address(url_of(tcp, "https" if tls else "http"))
        hosts = Hosts(options.host, options.allowed_hosts)
        server = Server(hub, hosts, lambda: on_ready(address), options.calls_per_second, instance)
        logger.info("serving %s at %s", database.name, address.url)
        gc.freeze()  # Else each full collection stops every call to walk the imported modules.
        run_loop(server.run_until_stopped(listeners, until, {tcp: tls} if tls else {}))
        if server.was_interrupted and instance.owns_home:
            note_quit(paths)
    logger.info("stopped")


def _tls_for(options: Options) -> ssl.SSLContext | None:
    if options.tls_certificate:
        return tls_context(options.tls_certificate, options.tls_key)
    if options.tls_key:
        raise InvalidInput("--tls-key needs --tls-cert")
    if not (is_loopback(options.host) or options.is_behind_proxy):
        raise InvalidInput(
            f"on {options.host}, tokens would cross the network unencrypted: give --tls-cert and "
            "--tls-key, or --behind-proxy if a proxy in front of the hub speaks TLS"
        )
    return None


class Server(uvicorn.Server):
    """uvicorn without its ten wake-ups a second, and with long polls ended at shutdown."""

    def __init__(
        self,
        hub: Hub,
        hosts: Hosts,
        on_ready: Callable[[], None],
        calls_per_second: int = CALLS_PER_SECOND,
        instance: LocalInstance | None = None,
    ) -> None:
        self._front = ApiState(hub.ledger, calls_per_second)
        config = uvicorn.Config(
            create_app(hub, self._front, hosts),
            http=Http,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self.was_interrupted = False  # By Ctrl-C. Anything may send the other signal.
        self._hub = hub
        self._instance = instance
        self._on_ready = on_ready
        self._stop = asyncio.Event()
        self._secured: Mapping[socket, ssl.SSLContext] = {}

    async def run_until_stopped(
        self,
        listeners: list[socket],
        until: Callable[[], object] | None,
        secured: Mapping[socket, ssl.SSLContext] = {},
    ) -> None:
        self._secured = secured
        asyncio.get_running_loop().set_default_executor(FairThreads())
        if until:
            asyncio.wrap_future(start_daemon(until)).add_done_callback(lambda _: self._stop.set())
        reviewing = asyncio.create_task(self._front.admission.keep_reviewing())
        try:
            with self._hub.ledger.listen_to_peers():
                async with self._hub.running():
                    await self.serve(listeners)
        finally:
            reviewing.cancel()

    async def startup(self, sockets: list[socket] | None = None) -> None:
        # WORKAROUND: uvicorn has one TLS setting for all its sockets, so it is started once for
        # each setting. https://github.com/Kludex/uvicorn/issues/571
        await super().startup(sockets)
        for listener, tls in self._secured.items():
            await self._serve_on(listener, tls)

    async def _serve_on(self, listener: socket, tls: ssl.SSLContext | None = None) -> None:
        started, self.config.ssl = self.servers, tls
        await super().startup([listener])
        self.servers += started

    async def main_loop(self) -> None:
        self._on_ready()
        await run_until(self._stop.wait(), keep_up(self._hub, self._instance, self._serve_on))
        self._hub.ledger.bus.close()

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_GOODBYE_SECONDS, self._drop_closing)
        await super().shutdown(sockets)

    def _drop_closing(self) -> None:
        """TLS waits for the client's goodbye, which an idle client never sends."""
        for connection in list(self.server_state.connections):
            if connection.transport.is_closing():
                connection.transport.abort()

    def _on_signal(self, number: int) -> None:
        self.was_interrupted = number == signal.SIGINT
        self._stop.set()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            try:
                loop.add_signal_handler(number, self._on_signal, number)
            except NotImplementedError:  # Windows.
                signal.signal(number, lambda n, _: loop.call_soon_threadsafe(self._on_signal, n))
            except (RuntimeError, ValueError):  # Not the main thread, so `until` is what stops it.
                break
        yield
