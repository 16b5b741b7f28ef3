"""How a relay finds and joins the shared tool server. It imports only the standard library.

The server listens on loopback, and keeps its port and a random key in an owner-only file. Each
side proves that it has the key, since the port of a server that has ended may be another user's.
The relay then sends a line that says whom it speaks for, and MCP follows.
"""

import json
import os
import socket
import subprocess
import sys
from _blake2 import blake2s  # `hashlib` would load OpenSSL, which takes megabytes.
from _operator import _compare_digest as compare_digest
from collections.abc import Callable
from io import BufferedIOBase

from sayso import hook

HOST = "127.0.0.1"
NONCE_BYTES = PROOF_BYTES = KEY_BYTES = 32
MAX_MESSAGE_BYTES = 2**20  # A larger one goes to the agent's own process.
HANDSHAKE_SECONDS = 5.0
START_SECONDS = 20.0
WELCOME = b"\n"
# As in `system/launching.py`, whose imports the relay does without.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

_MAX_STARTS = 2  # A server may end, with its last agent, just after it was found running.
# What holds for a whole process. Agents that differ in one of these get a server each.
_HUB_VARIABLES = ("SAYSO_URL", "TZ")
_NETWORK_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"),
)
# What Python itself may need in order to start.
_RUNTIME_PREFIXES = (
    *("PYTHON", "PYINSTALLER_", "LD_LIBRARY_PATH", "DYLD_", "LANG", "LC_", "HOME", "TMP", "TEMP"),
    *("SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
)
_AGENT_VARIABLES = ("SAYSO_TOKEN", "SAYSO_TEAM", "SAYSO_TO_TEAM")
_RUN_VARIABLE_SUFFIX = "_SESSION_ID"


def needs_own_process(tool: object, arguments: object) -> bool:
    """Whether a call touches files or programs, which only the agent's own process may do."""
    has_files = isinstance(arguments, dict) and bool(arguments.get("files"))
    return has_files or tool in ("request_secret", "browser_click")


def python_command(module: str) -> list[str]:
    """The bundle's program takes these words too. -P keeps the agent's folder off the path."""
    return [sys.executable, "-P", "-m", module]


def server_environment() -> dict[str, str]:
    """All that the shared server inherits, which is nothing of one agent's."""
    runtime = {
        name: value for name, value in os.environ.items() if name.startswith(_RUNTIME_PREFIXES)
    }
    return runtime | _process_settings() | {"SAYSO_HOME": os.path.abspath(hook.data_folder())}


def address_file() -> str:
    """The file of the server for this installation and these settings. An upgrade changes it."""
    installed_at = os.stat(sys.executable if getattr(sys, "frozen", False) else __file__).st_mtime
    made_of = [__file__, installed_at, socket.gethostname(), sorted(_process_settings().items())]
    name = blake2s(json.dumps(made_of).encode(), digest_size=8).hexdigest()
    return os.path.join(os.path.abspath(hook.data_folder()), "mcp", f"{name}.address")


def proof(key: bytes, side: bytes, nonce: bytes) -> bytes:
    return blake2s(nonce, key=key, person=side).digest()


def is_proof(given: bytes, key: bytes, side: bytes, nonce: bytes) -> bool:
    return compare_digest(given, proof(key, side, nonce))


def connect() -> socket.socket:
    """Return a connection to a server that has proved itself. Raises OSError if none runs."""
    try:
        with open(address_file(), "rb") as file:
            written_port, written_key = file.read().decode().split()
        port, key = int(written_port), bytes.fromhex(written_key)
    except ValueError:
        raise OSError("the server's address is unreadable") from None
    connection = socket.socket()
    try:
        connection.settimeout(HANDSHAKE_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.connect((HOST, port))
        connection.sendall(nonce := os.urandom(NONCE_BYTES))
        with connection.makefile("rb") as reader:
            given, challenge = reader.read(PROOF_BYTES), reader.read(NONCE_BYTES)
        if not is_proof(given, key, b"server", nonce):
            raise OSError("another program has the server's port")
        connection.sendall(proof(key, b"relay", challenge))
    except OSError:
        connection.close()
        raise
    return connection


def join() -> tuple[BufferedIOBase, BufferedIOBase, Callable[[], None]]:
    """Open a session for this process's agent, starting the server if none runs.

    Returns:
        The session's reader and writer, and a function that ends the server's input.

    Raises:
        OSError: No shared server can be had.
    """
    for _ in range(_MAX_STARTS):
        try:
            return _open_session()
        except OSError:
            _start_server()
    return _open_session()


def _open_session() -> tuple[BufferedIOBase, BufferedIOBase, Callable[[], None]]:
    variables = {
        name: value
        for name, value in os.environ.items()
        if name in _AGENT_VARIABLES or name.endswith(_RUN_VARIABLE_SUFFIX)
    }
    greeting = json.dumps({"environment": variables, "folder": os.getcwd()})
    with connect() as connection:  # The socket itself closes with the last of its two files.
        connection.sendall(greeting.encode() + b"\n")
        if connection.recv(len(WELCOME)) != WELCOME:
            raise OSError("the server is ending")
        connection.settimeout(None)
        reader, writer = connection.makefile("rb"), connection.makefile("wb")
    return reader, writer, lambda: connection.shutdown(socket.SHUT_WR)


def _start_server() -> None:
    try:
        subprocess.run(
            python_command("sayso.mcp.starter"),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            creationflags=NO_WINDOW,
            timeout=START_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise OSError(str(error)) from None


def _process_settings() -> dict[str, str]:
    names = _HUB_VARIABLES + (_NETWORK_VARIABLES if os.environ.get("SAYSO_URL") else ())
    return {name: value for name, value in os.environ.items() if value and name.upper() in names}
