"""Being the hub that a home's own clients find: its address file, socket and local tokens."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from socket import socket

from filelock import BaseFileLock, FileLock, Timeout

from sayso.core.errors import Conflict, Unavailable
from sayso.hub.access.local_tokens import LocalTokens
from sayso.hub.serving.listening import listen_on_file
from sayso.system.address import Address
from sayso.system.files import OWNER_ONLY, write_atomically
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
        self._address: Address | None = None
        self._agent_token = b""
        self._socket_inode: int | None = None

    @property
    def owns_home(self) -> bool:
        return self._address is not None

    def claim(self) -> None:
        if not self._try_lock():
            raise AlreadyRunning(f"a hub already runs for {self._paths.data}")

    def publish_address(self, url: str) -> list[socket]:
        """Publish `url`, now or once the hub that lives here has gone. Returns what to serve."""
        if not self._try_lock():
            start_daemon(self._stand_by, url)
            return []
        if file := self._listen():
            self._leaving.callback(self._paths.socket.unlink, missing_ok=True)
        self._publish(Address(url, str(self._paths.socket) if file else None))
        return [file] if file else []

    def restore_socket(self) -> socket | None:
        """A new socket to serve, if the file of the last one was deleted or replaced."""
        if self._socket_inode is None or _inode_of(self._paths.socket) == self._socket_inode:
            return None
        if listener := self._listen():
            logger.warning("%s was gone, and has been put back", self._paths.socket)
        return listener

    def has_lost_files(self) -> bool:
        is_there = self._paths.address.exists() and self._paths.agent_token.exists()
        return self.owns_home and not is_there

    def restore_files(self) -> None:
        """Write the address and the agent token again. Raises Unavailable."""
        if self._address:
            with self._writing():
                write_atomically(self._paths.agent_token, self._agent_token, mode=OWNER_ONLY)
                self._address.publish(self._paths)
            logger.warning("the hub's address or token was gone, and has been put back")

    def close(self) -> None:
        self._has_left.set()
        self._leaving.close()

    def _try_lock(self) -> bool:
        with suppress(Timeout):
            self._leaving.enter_context(self._lock)
        return self._lock.is_locked

    def _listen(self) -> socket | None:
        if listener := listen_on_file(self._paths.socket):
            self._leaving.enter_context(listener)
            self._socket_inode = _inode_of(self._paths.socket)
        return listener

    def _publish(self, address: Address) -> None:
        with self._writing():
            self._tokens.provide()
            self._agent_token = self._paths.agent_token.read_bytes()
            address.publish(self._paths)
        self._address = address
        self._leaving.callback(self._paths.address.unlink, missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self._paths.create()
            yield
        except OSError as error:
            raise Unavailable(f"cannot write in {self._paths.data}: {error.strerror}") from None

    def _stand_by(self, url: str) -> None:
        while not self._has_left.wait(_STANDBY_SECONDS):
            with suppress(Unavailable):  # The database may be away, too.
                if self._lock.is_locked or self._try_lock():
                    self._publish(Address(url))
                    logger.info("took over as the hub of %s", self._paths.data)
                    return


def _inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
