"""`sayso-hook AGENT`: hands a coding agent's hook payload to the hub, and prints the reply.

It runs before every tool call, so it imports only what the interpreter has already loaded and
never parses the payload. It stands alone: copied to another machine, it works with Python 3.8.

The hub answers in lines:

    hold SECONDS PATIENCE FALLBACK    wait: a person is being asked, or a wake may come
    reply TEXT                        print TEXT, which may be empty, and end
    wake HEX                          print these bytes as an error, and exit with 2

Until a `hold`, any failure prints nothing, and the agent goes on as it would without Sayso.
After it, any failure prints FALLBACK, as does the agent's end, the passing of SECONDS, or of
PATIENCE seconds with no hub to reconnect to. Agents read the exit status 2 as a denial, so it is
0 but for a `wake`, which is sent only to a hook that was started with `--idle`.
"""

import _socket
import os
import sys
import time

# The hub's own checks take up to 1.5 s; one that is silent for longer has hung.
FIRST_LINE_SECONDS = 4.0
RECONNECT_SECONDS = 0.2
GLANCE_SECONDS = 2.0  # How often a waiting hook looks whether its agent is still there.

# What an agent tells its hooks through the environment instead of the payload.
FORWARDED = (
    *("CLAUDE_CODE_ENTRYPOINT", "DISPLAY", "WINDOWID", "TMUX", "TMUX_PANE", "TERM_PROGRAM"),
    *("ITERM_SESSION_ID", "__CFBundleIdentifier", "WT_SESSION", "SAYSO_TEAM", "SAYSO_TO_TEAM"),
)


def data_folder(home: "str | None" = None) -> str:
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


def agent_pid() -> int:
    """The hook's parent, past any `sh -c`. With no /proc, the shell is one that steps aside."""
    pid = os.getppid()
    try:
        while True:
            program, *words = read(f"/proc/{pid}", "cmdline").split("\0")
            if not (program.endswith("sh") and {"-c", "-lc"}.intersection(words[:2])):
                return pid
            pid = int(read(f"/proc/{pid}", "stat").rpartition(")")[2].split()[1])
    except OSError:
        return pid


def git_root() -> str:
    """Of the folder that the agent runs its hooks in. A hub elsewhere cannot look for it."""
    try:
        folder = os.getcwd()
    except OSError:
        return ""
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return ""
    return folder


def connect(url: str, socket_path: str) -> _socket.socket:
    if sys.platform != "win32" and socket_path:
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
    def __init__(self, agent: str, home: "str | None", is_idle: bool, payload: bytes) -> None:
        self.agent = agent
        self.pid = agent_pid()
        self.is_idle = is_idle
        self.folder = data_folder(home)
        self.payload = payload
        self.key = os.urandom(12).hex()
        self.output = b""
        self.wake = b""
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
            if not self.may_wait() or now >= last_contact + self.patience:
                return
            time.sleep(min(max(RECONNECT_SECONDS, (now - last_contact) / 20), GLANCE_SECONDS))

    def may_wait(self) -> bool:
        # An orphan gets a new parent.
        return self.deadline is not None and time.time() < self.deadline and agent_pid() == self.pid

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
        may_be_remote = os.environ.get("SAYSO_URL") or os.environ.get("SAYSO_TOKEN")
        lines = [
            # HTTP/1.0, so that the reply never comes in chunks.
            f"POST {slash}{prefix}/v1/hooks/{self.agent} HTTP/1.0",
            f"Host: {host}",
            f"Authorization: Bearer {token}",
            f"Content-Length: {len(self.payload)}",
            f"Sayso-Key: {self.key}",
            f"Sayso-Resume: {int(self.deadline is not None)}",
            f"Sayso-Idle: {int(self.is_idle)}",
            f"Sayso-Remote: {int(bool(os.environ.get('SAYSO_URL')))}",
            f"Sayso-Machine: {os.environ.get('SAYSO_MACHINE') or _socket.gethostname()}",
            f"Sayso-Root: {git_root() if may_be_remote else ''}",
            # On Windows the parent is a launcher, past which only the hub can look.
            f"Sayso-{'Parent' if sys.platform == 'win32' else 'Pid'}: {self.pid}",
            *(f"Sayso-Env: {name}={os.environ[name]}" for name in FORWARDED if name in os.environ),
        ]
        # An odd variable must not cost the call its check.
        sound = (line for line in lines if line.isprintable() and len(line) < 2_000)
        return "\r\n".join([*sound, "", ""]).encode()

    def listen(self, connection: _socket.socket) -> bool:
        pending, in_body = b"", False
        while chunk := self.receive(connection):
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
                elif word == b"wake" and self.is_idle:
                    self.wake = bytes.fromhex(rest.decode())
                    return True
                elif word == b"hold":
                    self.hold(*rest.split(b" ", 2))
        return False

    def receive(self, connection: _socket.socket) -> bytes:
        if not self.held_just_now:
            return connection.recv(65_536)
        while self.deadline and self.may_wait():
            connection.settimeout(min(max(self.deadline - time.time(), 0.001), GLANCE_SECONDS))
            try:
                return connection.recv(65_536)
            except _socket.timeout as error:
                if error.errno:  # The connection itself has timed out.
                    raise
        return b""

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
        print("usage: sayso-hook AGENT [--home FOLDER] [--idle] < payload", file=sys.stderr)
        return 0
    home = arguments[2] if arguments[1:2] == ["--home"] and len(arguments) > 2 else None
    invocation = None
    try:
        invocation = Invocation(arguments[0], home, "--idle" in arguments, sys.stdin.buffer.read())
        invocation.run()
    except (Exception, KeyboardInterrupt):
        pass  # Whatever went wrong, `output` is already the right thing to say.
    if invocation and invocation.wake:
        sys.stderr.buffer.write(invocation.wake + b"\n")
        return 2
    if invocation and invocation.output:
        sys.stdout.buffer.write(invocation.output + b"\n")
        sys.stdout.buffer.flush()
    return 0


if __name__ == "__main__":
    sys.exit(main())
