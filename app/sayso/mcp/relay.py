"""`sayso mcp`: relays an agent's messages to a process that has the tools loaded.

Each connected agent keeps one running, so it imports only the standard library. Most calls go to
the process that all agents share. A call that reads or writes a file, or runs a program, goes to
a child process, which has this agent's folder, environment and sandbox. An unused link is closed,
which lets its process end, and the next call opens it again.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from io import BufferedIOBase

from sayso.core.text import clip_middle
from sayso.mcp import sharing

IDLE_SECONDS = 30.0
_ENDING_SECONDS = 10.0  # For the servers to withdraw the agent's requests.
_MAX_RESULT_CHARS = sharing.MAX_MESSAGE_BYTES // 13  # One may take 12 bytes in JSON.
_INTERNAL_ERROR = -32603
_REFUSED = 5  # As the other commands exit.
_STOPPED = "Sayso's tool server stopped before this call ended. That is not a yes; call again."

Message = dict[str, object]
RequestId = int | str


class Link:
    """One MCP session with a server."""

    def __init__(
        self, reader: BufferedIOBase, writer: BufferedIOBase, end_input: Callable[[], None]
    ) -> None:
        self.reader = reader
        self.writer = writer
        self.end_input = end_input
        self.unanswered: set[RequestId] = set()
        self.is_open = True
        self.is_kept = False
        self.used_at = time.monotonic()
        self.ended = threading.Event()

    def send(self, line: bytes) -> None:
        with suppress(OSError):  # The reader then finds the link's end.
            self.writer.write(line)
            self.writer.flush()

    def close(self) -> None:
        """The server withdraws what is unanswered, and then closes its own side."""
        self.is_open = False
        with suppress(OSError):
            self.end_input()


class Relay:
    def __init__(self) -> None:
        self._links: dict[bool, Link] = {}  # By whether it leads to a child process.
        self._handshake: list[bytes] = []
        self._initialize_id: RequestId | None = None
        # Apart, so that a server's replies flow while a write to that server blocks.
        self._sending = threading.Lock()
        self._replying = threading.Lock()

    def forward(self, line: bytes) -> None:
        message = _parse(line)
        method, params = message.get("method"), _params_of(message)
        request_id = _as_id(message.get("id")) if method else None
        with self._sending:
            if method and "id" not in message:
                self._notify(method, params, line)
            elif method == "ping" and self._handshake:  # Not worth starting a process.
                self._respond(request_id, result={})
            else:
                self._request(request_id, method, params, line)

    def close(self) -> None:
        links = set(self._links.values())
        with self._sending:
            for link in links:
                link.close()
        for link in links:
            link.ended.wait(_ENDING_SECONDS)

    def _notify(self, method: object, params: Message, line: bytes) -> None:
        if method == "notifications/initialized" and len(self._handshake) == 1:
            self._handshake.append(line)
        for link in set(self._links.values()):  # One link may serve both purposes.
            if method == "notifications/cancelled":
                link.unanswered -= {_as_id(params.get("requestId"))}
            if link.is_open:
                link.send(line)

    def _request(
        self, request_id: RequestId | None, method: object, params: Message, line: bytes
    ) -> None:
        tool = params.get("name") if method == "tools/call" else None
        if tool == "finish_action" and len(line) > sharing.MAX_MESSAGE_BYTES:
            line = _with_shorter_result(line)  # Only the server that has the claim can take it.
        needs_child = len(line) > sharing.MAX_MESSAGE_BYTES or sharing.needs_own_process(
            tool, params.get("arguments")
        )
        try:
            link = self._link(needs_child)
        except OSError as error:
            self._fail(request_id, f"Sayso's tool server did not start: {error}")
            return
        if method == "initialize" and not self._handshake:
            self._handshake, self._initialize_id = [line], request_id
        if request_id is not None:
            link.unanswered.add(request_id)
        link.is_kept |= tool == "claim_action"  # The server renews claims while the link lasts.
        link.used_at = time.monotonic()
        link.send(line)

    def _link(self, to_child: bool) -> Link:
        if (link := self._links.get(to_child)) and link.is_open:
            return link
        try:
            link = _link_to_child() if to_child else Link(*sharing.join())
        except OSError:
            if to_child:
                raise
            # A sandbox may forbid the socket, or a process that outlives the agent.
            link = self._link(to_child=True)
        else:
            if self._handshake:
                link.send(self._handshake[0])
                with suppress(OSError):
                    link.reader.readline()  # The agent has had this reply.
                link.send(b"".join(self._handshake[1:]))
            for work in (self._relay_replies, self._close_when_idle):
                threading.Thread(target=work, args=[link], daemon=True).start()
        self._links[to_child] = link
        return link

    def _relay_replies(self, link: Link) -> None:
        with suppress(OSError), link.reader:
            while (line := link.reader.readline()).endswith(b"\n"):
                message = _parse(line)
                request_id = None if "method" in message else _as_id(message.get("id"))
                if request_id is not None and request_id == self._initialize_id:
                    self._initialize_id = None
                    if "error" in message:
                        self._handshake = []
                link.used_at = time.monotonic()
                link.unanswered -= {request_id}
                self._write(line)
        with self._sending:
            lost = link.unanswered if link.is_open else set()
            link.close()
        for request_id in list(lost):
            self._fail(request_id, _STOPPED)
        with suppress(OSError):
            link.writer.close()
        link.ended.set()

    def _close_when_idle(self, link: Link) -> None:
        left = IDLE_SECONDS
        while not (link.ended.wait(left) or link.is_kept):
            with self._sending:
                is_busy = link.unanswered or link.is_kept
                left = IDLE_SECONDS - (0 if is_busy else time.monotonic() - link.used_at)
                if left <= 0:
                    link.close()
                    return

    def _fail(self, request_id: RequestId | None, reason: str) -> None:
        self._respond(request_id, error={"code": _INTERNAL_ERROR, "message": reason})

    def _respond(self, request_id: RequestId | None, **fields: object) -> None:
        self._write(json.dumps({"jsonrpc": "2.0", "id": request_id, **fields}).encode() + b"\n")

    def _write(self, line: bytes) -> None:
        with self._replying, suppress(OSError):  # The agent has gone, and its input ends next.
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()


def _link_to_child() -> Link:
    child = subprocess.Popen(
        sharing.python_command("sayso.mcp.server"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=sharing.NO_WINDOW,
    )
    assert isinstance(child.stdout, BufferedIOBase)
    assert isinstance(child.stdin, BufferedIOBase)
    threading.Thread(target=child.wait, daemon=True).start()
    return Link(child.stdout, child.stdin, child.stdin.close)


def _with_shorter_result(line: bytes) -> bytes:
    message = _parse(line)
    arguments = _params_of(message).get("arguments")
    if isinstance(arguments, dict) and isinstance(result := arguments.get("result"), str):
        arguments["result"] = clip_middle(result, _MAX_RESULT_CHARS)
    return json.dumps(message).encode() + b"\n"


def _parse(line: bytes) -> Message:
    """What is no JSON object is relayed all the same, for the server to refuse."""
    try:
        message = json.loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}


def _params_of(message: Message) -> Message:
    params = message.get("params")
    return params if isinstance(params, dict) else {}


def _as_id(value: object) -> RequestId | None:
    return value if isinstance(value, int | str) else None


def run() -> None:
    """Relay standard input until it ends, or until a signal, as agents end their servers so."""
    if find_spec("mcp") is None:
        print("sayso: the MCP tools need an extra; install `sayso-client[mcp]`", file=sys.stderr)
        sys.exit(_REFUSED)
    relay = Relay()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        try:
            for line in sys.stdin.buffer:
                if line.strip():
                    relay.forward(line if line.endswith(b"\n") else line + b"\n")
        finally:
            relay.close()
    os._exit(0)  # A thread may still hold standard output, which an orderly exit would flush.
