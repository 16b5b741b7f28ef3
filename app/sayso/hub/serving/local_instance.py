"""Being the hub that a home's own clients find: its address file, socket and local tokens."""

import logging
import threading
from contextlib import ExitStack, suppress
from socket import socket

from filelock import BaseFileLock, FileLock, Timeout

from sayso.core.errors import Conflict, Unavailable
from sayso.hub.access.local_tokens import LocalTokens
from sayso.hub.serving.listening import listen_on_file
from sayso.system.address import Address
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon

logger = logging.getLogger(__name__)

# filelock cannot sleep on a lock. Only a second process in one home pays for this.
_STANDBY_SECONDS = 0.5


class AlreadyRunning(Conflict):
    pass


def home_lock(paths: Paths) -> BaseFileLock:
    """Held by the hub that lives in this home."""
    return FileLock(paths.data / "hub.lock", thread_local=False, blocking=False)


class LocalInstance:
    """One process at a time has it. Others on the same database stand by to take it over."""

    def __init__(self, paths: Paths, tokens: LocalTokens) -> None:
        self._paths = paths
        self._tokens = tokens
        self._lock = home_lock(paths)
        self._leaving = ExitStack()
        self._has_left = threading.Event()

    def claim(self) -> None:
        if not self._try_lock():
            raise AlreadyRunning(f"a hub already runs for {self._paths.data}")

    def publish_address(self, url: str) -> list[socket]:
        """Publish `url`, now or once the hub that lives here has gone. Returns what to serve."""
        if not self._try_lock():
            start_daemon(self._stand_by, url)
            return []
        if file := listen_on_file(self._paths.socket):
            self._leaving.enter_context(file)
            self._leaving.callback(self._paths.socket.unlink, missing_ok=True)
        self._publish(Address(url, str(self._paths.socket) if file else None))
        return [file] if file else []

    def close(self) -> None:
        self._has_left.set()
        self._leaving.close()

    def _try_lock(self) -> bool:
        with suppress(Timeout):
            self._leaving.enter_context(self._lock)
        return self._lock.is_locked

    def _publish(self, address: Address) -> None:
        try:
            self._tokens.provide()
            address.publish(self._paths)
        except OSError as error:
            raise Unavailable(f"cannot write in {self._paths.data}: {error.strerror}") from None
        self._leaving.callback(self._paths.address.unlink, missing_ok=True)

    def _stand_by(self, url: str) -> None:
        while not self._has_left.wait(_STANDBY_SECONDS):
            with suppress(Unavailable):  # The database may be away, too.
                if self._lock.is_locked or self._try_lock():
                    self._publish(Address(url))
                    logger.info("took over as the hub of %s", self._paths.data)
                    return
