"""The sockets that the hub listens on."""

import os
import socket
import ssl
import sys
from contextlib import suppress
from pathlib import Path

from sayso.core.errors import InvalidInput, Unavailable
from sayso.system.files import OWNER_ONLY

DEFAULT_PORT = 7297

_BACKLOG = 2_048
_MAX_SOCKET_PATH_BYTES = 100
_OPEN_FILES = 65_536
_DEAF_CLIENT_MS = 90_000


def allow_many_connections() -> None:
    """Each waiting bot holds one, and the usual limit is 1,024 open files or fewer."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < most:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    files = f"{certificate} and {key}" if key else certificate
    try:
        context.load_cert_chain(certificate, key, password="")  # Else OpenSSL would prompt.
    except ssl.SSLError:
        wanted = "a certificate and its own key, in PEM and without a passphrase"
        raise InvalidInput(f"cannot use {files}: TLS needs {wanted}") from None
    except OSError as error:
        raise InvalidInput(f"cannot read {files}: {error.strerror}") from None
    return context


def listen_on_tcp(host: str, port: int | None) -> socket.socket:
    """With no port given: the usual one, or any free one if that is taken."""
    try:
        return _bind(host, DEFAULT_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return listen_on_tcp(host, 0)
        raise Unavailable(f"cannot listen on {host} port {port}: {error.strerror}") from None


def listen_on_file(path: Path) -> socket.socket | None:
    """An owner-only Unix socket, or None where there can be none."""
    if sys.platform == "win32" or len(os.fsencode(path)) > _MAX_SOCKET_PATH_BYTES:
        return None
    listener = socket.socket(socket.AF_UNIX)
    try:
        path.unlink(missing_ok=True)
        listener.bind(str(path))
        path.chmod(OWNER_ONLY)  # Nobody can connect until `listen`.
        listener.listen(_BACKLOG)
    except OSError:
        listener.close()
        return None
    return listener


def url_of(listener: socket.socket, scheme: str = "http") -> str:
    """How a client on this machine reaches it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def _bind(host: str, port: int) -> socket.socket:
    # With the protocol named, asyncio turns off Nagle's delay on each connection.
    family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    listener = socket.socket(family, kind, protocol)
    try:
        if sys.platform != "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform == "linux":  # Drops a client that takes nothing of what is sent to it.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _DEAF_CLIENT_MS)
        listener.bind(address)
        listener.listen(_BACKLOG)
    except OSError:
        listener.close()
        raise
    return listener
