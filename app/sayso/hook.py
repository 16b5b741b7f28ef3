"""`sayso-hook AGENT`: hands a coding agent's hook payload to the hub, and prints the reply.

It runs before every tool call, so it imports only what the interpreter has already loaded and
never parses the payload. It stands alone: copied to another machine, it works with just Python.

The hub answers in lines:

    hold SECONDS PATIENCE FALLBACK    a person is being asked
    reply TEXT                        print TEXT, which may be empty, and end

Until a `hold`, any failure prints nothing, and the agent goes on as it would without Sayso.
After it, any failure prints FALLBACK, as does the passing of SECONDS, or of PATIENCE seconds
with no hub to reconnect to. The exit status is always 0, since agents read 2 as a denial.
"""

import _socket
import os
import sys
import time

# The hub's own checks take up to 1.5 s; one that is silent for longer has hung.
FIRST_LINE_SECONDS = 4.0
RECONNECT_SECONDS = 0.2

# What an agent tells its hooks through the environment instead of the payload.
FORWARDED = ("CLAUDE_CODE_ENTRYPOINT",)


def data_folder(home: str | None = None) -> str:
    """What platformdirs would say, which is too slow to import here."""
    if home := home or os.environ.get("SAYSO_HOME"):
        return os.path.expanduser(home)
    base = os.environ.get("XDG_DATA_HOME", "").strip()
    if sys.platform == "win32":
        base = os.environ["LOCALAPPDATA"]
    elif not os.path.isabs(base):
        usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
        base = os.path.expanduser(usual)
    return os.path.join(base, "sayso")


def read(folder: str, name: str) -> str:
    with open(os.path.join(folder, name), "rb") as file:
        return file.read().decode(errors="surrogateescape")


def connect(url: str, socket_path: str) -> _socket.socket:
    if socket_path:
        return connect_to(_socket.AF_UNIX, socket_path)
    scheme, _, rest = url.partition("://")
    host, colon, port = rest.partition("/")[0].rpartition(":")
    if not colon or port.endswith("]"):
        host, port = host + colon + port, "443" if scheme == "https" else "80"
    host = host.strip("[]")
    # As bytes, the name is spared the import of the IDNA codec.
    *first_choices, last = _socket.getaddrinfo(host.encode(), int(port), 0, _socket.SOCK_STREAM)
    for family, *_, address in first_choices:
        try:
            connection = connect_to(family, address)
            break
        except OSError:
            continue
    else:
        connection = connect_to(last[0], last[-1])
    return secured(connection, host) if scheme == "https" else connection


def connect_to(family: int, address: "str | tuple[object, ...]") -> _socket.socket:
    connection = _socket.socket(family, _socket.SOCK_STREAM)
    connection.settimeout(FIRST_LINE_SECONDS)
    try:
        connection.connect(address)
    except OSError:
        connection.close()
        raise
    return connection


def secured(connection: _socket.socket, host: str) -> _socket.socket:
    import socket
    import ssl

    plain = socket.socket(fileno=connection.detach())
    plain.settimeout(FIRST_LINE_SECONDS)
    return ssl.create_default_context().wrap_socket(plain, server_hostname=host)


class Invocation:
    def __init__(self, agent: str, home: str | None, payload: bytes) -> None:
        self.agent = agent
        self.folder = data_folder(home)
        self.payload = payload
        self.key = os.urandom(12).hex()
        self.output = b""
        self.deadline: float | None = None
        self.patience = 0.0
        self.held_just_now = False

    def run(self) -> None:
        """Talk to the hub until `output` is final."""
        last_contact = 0.0
        while True:
            self.held_just_now = False
            try:
                if self.exchange():
                    return
            except OSError:
                pass
            now = time.time()
            if self.held_just_now:
                last_contact = now
            if self.deadline is None or now >= min(self.deadline, last_contact + self.patience):
                return
            time.sleep(RECONNECT_SECONDS)

    def exchange(self) -> bool:
        """One connection. Returns whether the hub had its last word."""
        url, socket_path = os.environ.get("SAYSO_URL"), ""
        if not url:
            url, socket_path, _ = read(self.folder, "hub.address").split("\n")
        token = os.environ.get("SAYSO_TOKEN") or read(self.folder, "agent.token")
        connection = connect(url, socket_path)
        try:
            connection.sendall(self.head(url, token.strip()) + self.payload)
            return self.listen(connection)
        finally:
            connection.close()

    def head(self, url: str, token: str) -> bytes:
        host, slash, prefix = url.partition("://")[2].rstrip("/").partition("/")
        lines = [
            # HTTP/1.0, so that the reply never comes in chunks.
            f"POST {slash}{prefix}/v1/hooks/{self.agent} HTTP/1.0",
            f"Host: {host}",
            f"Authorization: Bearer {token}",
            f"Content-Length: {len(self.payload)}",
            f"Sayso-Key: {self.key}",
            f"Sayso-Resume: {int(self.deadline is not None)}",
        ]
        for name in FORWARDED:
            if (value := os.environ.get(name)) and value.isprintable():
                lines.append(f"Sayso-Env: {name}={value}")
        return "\r\n".join([*lines, "", ""]).encode(errors="replace")

    def listen(self, connection: _socket.socket) -> bool:
        pending, in_body = b"", False
        while chunk := connection.recv(65_536):
            *lines, pending = (pending + chunk).split(b"\n")
            for line in lines:
                word, _, rest = line.partition(b" ")
                if not in_body:
                    if word.startswith(b"HTTP/") and rest.startswith(b"4"):
                        return True  # Refused; trying again would change nothing.
                    in_body = line == b"\r"
                elif word == b"reply":
                    self.output = rest
                    return True
                elif word == b"hold":
                    self.hold(*rest.split(b" ", 2))
            if self.deadline is not None and self.held_just_now:
                connection.settimeout(max(self.deadline - time.time(), 0.001))
        return False

    def hold(self, seconds: bytes, patience: bytes, fallback: bytes) -> None:
        self.output = fallback
        self.held_just_now = True
        if self.deadline is None:
            import signal

            self.deadline, self.patience = time.time() + float(seconds), float(patience)
            for name in ("SIGTERM", "SIGHUP"):
                if hasattr(signal, name):
                    signal.signal(getattr(signal, name), signal.default_int_handler)


def main() -> int:
    arguments = sys.argv[1:]
    if not arguments or not arguments[0].replace("-", "").isalnum() or arguments[0][0] == "-":
        print("usage: sayso-hook AGENT [--home FOLDER] < payload", file=sys.stderr)
        return 0
    home = arguments[2] if arguments[1:2] == ["--home"] and len(arguments) > 2 else None
    invocation = None
    try:
        invocation = Invocation(arguments[0], home, sys.stdin.buffer.read())
        invocation.run()
    except (Exception, KeyboardInterrupt):
        pass  # Whatever went wrong, `output` is already the right thing to say.
    if invocation and invocation.output:
        sys.stdout.buffer.write(invocation.output + b"\n")
        sys.stdout.buffer.flush()
    return 0


if __name__ == "__main__":
    sys.exit(main())
