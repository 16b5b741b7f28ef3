"""`sayso-hook AGENT`: hands a coding agent's hook payload to the hub, and prints the reply.

It runs before every tool call, so it imports only what the interpreter has already loaded and
parses no payload of a usual size. It stands alone: copied to another machine, it works with
Python 3.8.

The hub answers in lines:

    wait SECONDS                      the hub is at work; allow this long, even past a hold's end
    hold SECONDS RECONNECT FALLBACK   wait: a person is being asked, or a wake may come
    reply TEXT                        print TEXT, which may be empty, and end
    wake HEX                          print these bytes as an error, and exit with 2

With no hub to answer, it notes the call as unchecked and prints nothing, so the agent goes on as
it would without Sayso; or it denies the call, if `general.when_unchecked` says so. It also denies
a call that is too large to send, or whose hub falls silent after a `wait`.

After a `hold`, any failure prints FALLBACK, as does the agent's end, the passing of SECONDS, or
of RECONNECT seconds with no hub to come back to. Agents read the exit status 2 as a denial, so it
is 0 but for a `wake`, which is sent only to a hook that was started with `--idle`.
"""

import _socket
import os
import sys
import time

# A hub sends `wait` before it checks a call, so one that is silent for longer has hung.
FIRST_LINE_SECONDS = 4.0
RECONNECT_SECONDS = 0.2
AGENT_CHECK_SECONDS = 2.0  # How often a waiting hook looks whether its agent is still there.
MAX_PAYLOAD_BYTES = 32 * 2**20
MAX_UNCUT_BYTES = 2**20  # In a larger payload, the results of finished calls are cut.
MAX_RESULT_CHARS = 64_000
MAX_RESULT_ENTRIES = 50
MAX_NOTES_BYTES = 4 * 2**20  # About 100,000 unchecked calls.

_PRE_TOOL_USE = (
    "hook_event_name",
    "PreToolUse",
    '{"hookSpecificOutput": {"hookEventName": "PreToolUse", '
    '"permissionDecision": "deny", "permissionDecisionReason": "%s"}}',
)
# For each agent: the field and value that mark a call about to run, and the reply that denies it.
CALLS = {
    "claude-code": _PRE_TOOL_USE,
    "codex": _PRE_TOOL_USE,
    "gemini-cli": ("hook_event_name", "BeforeTool", '{"decision": "deny", "reason": "%s"}'),
    "opencode": ("type", "tool.execute.before", '{"deny": "%s"}'),
    "copilot": (
        *_PRE_TOOL_USE[:2],
        '{"permissionDecision": "deny", "permissionDecisionReason": "%s"}',
    ),
    "cursor": ("hook_event_name", "preToolUse", '{"permission": "deny", "agent_message": "%s"}'),
    **dict.fromkeys(("droid", "kimi", "pi", "qwen"), _PRE_TOOL_USE),
}
# These agents give up on a hook soon after, and then run the call.
MAX_WAIT_SECONDS = {"kimi": 585.0, "qwen": 50.0}
NO_OBJECTION = {"cursor": b'{"permission": "allow"}'}  # It would take silence for a failure.
WAITING_LINE = {
    "copilot": b'{"type": "progress", "message": "Sayso is waiting for you", "temporary": true}\n'
}
RESULT_FIELDS = ("tool_response", "tool_result", "tool_output", "error", "output")

TOO_LARGE = "This call is too large for Sayso to check, so it was not run. Make it in parts."
TOO_SLOW = "Sayso could not check this call in time, so it was not run. Try it once more."
NO_HUB = (
    "Sayso is not answering, and the person has chosen that no call runs unchecked, so this one "
    "was not run. Try nothing else: tell them to start Sayso, and end your turn."
)

# What an agent tells its hooks through the environment instead of the payload.
FORWARDED = (
    *("CLAUDE_CODE_ENTRYPOINT", "DISPLAY", "WINDOWID", "TMUX", "TMUX_PANE", "TERM_PROGRAM"),
    *("ITERM_SESSION_ID", "__CFBundleIdentifier", "WT_SESSION", "SAYSO_TEAM", "SAYSO_TO_TEAM"),
    "SAYSO_SELF_TEST",
)


def data_folder(home: "str | None" = None) -> str:
    return user_folder(home, "XDG_DATA_HOME", "~/.local/share")


def config_folder(home: "str | None" = None) -> str:
    return user_folder(home, "XDG_CONFIG_HOME", "~/.config")


def user_folder(home: "str | None", variable: str, on_linux: str) -> str:
    """What platformdirs would say, which is too slow to import here."""
    if home := home or os.environ.get("SAYSO_HOME"):
        return os.path.expanduser(home)
    base = os.environ.get(variable, "").strip()
    if sys.platform == "win32":
        base = os.environ["LOCALAPPDATA"]
    elif not os.path.isabs(base):
        usual = "~/Library/Application Support" if sys.platform == "darwin" else on_linux
        base = os.path.expanduser(usual)
    return os.path.join(base, "sayso")


def read(folder: str, name: str) -> str:
    with open(os.path.join(folder, name), "rb") as file:
        return file.read().decode(errors="surrogateescape")


def is_call(agent: str, payload: bytes) -> bool:
    """Whether a payload is of a call about to run. It need not be JSON that can be parsed."""
    if agent not in CALLS:
        return False
    field, event, _ = CALLS[agent]
    # Within a JSON string the quotes would be escaped, so no text of the model's can match.
    *befores, _ = payload.split(f'"{event}"'.encode(), 100)
    key = f'"{field}":'.encode()
    return any(b"".join(before[-100:].split()).endswith(key) for before in befores)


def denial(agent: str, reason: str) -> bytes:
    """`reason` must need no escaping in JSON."""
    return (CALLS[agent][2] % reason).encode()


def denies_unchecked(home: "str | None") -> bool:
    """Whether the settings say `when_unchecked = "deny"`, even if the rest of them is broken."""
    try:
        lines = read(config_folder(home), "settings.toml").splitlines()
    except OSError:
        return False
    ignored = dict.fromkeys(b" \t\"'\0")  # NUL, for a file that was saved as UTF-16.
    return any("when_unchecked=deny" in line.partition("#")[0].translate(ignored) for line in lines)


def with_results_cut(payload: bytes) -> bytes:
    """Shorten what finished calls gave, so that the hub spends no other agent's time on it."""
    import gc
    import json

    def cut(value: object, levels: int = 3) -> object:
        if levels and isinstance(value, dict) and len(value) <= MAX_RESULT_ENTRIES:
            return {name: cut(each, levels - 1) for name, each in value.items()}
        if levels and isinstance(value, list):
            return [cut(each, levels - 1) for each in value[:MAX_RESULT_ENTRIES]]
        text, half = value if isinstance(value, str) else json.dumps(value), MAX_RESULT_CHARS // 2
        return value if len(text) <= MAX_RESULT_CHARS else f"{text[:half]}\n...\n{text[-half:]}"

    gc.disable()  # It would walk millions of new objects again and again, and find no garbage.
    try:
        event = json.loads(payload.decode("utf-8-sig", "replace"))
        for call in (event, *event.get("tool_calls", ())):
            call.update({name: cut(call[name]) for name in RESULT_FIELDS if name in call})
        return json.dumps(event).encode()
    except (ValueError, TypeError, AttributeError, RecursionError):
        return payload
    finally:
        gc.enable()


def append_notes(path: str, notes: bytes) -> None:
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    with open(path, "ab", buffering=0) as file:
        if file.tell() < MAX_NOTES_BYTES:
            file.write(notes)


def agent_pid() -> int:
    """The hook's parent, past any `sh -c`. With no /proc, the hub looks past the shell."""
    pid = os.getppid()
    try:
        while True:
            program, *words = read(f"/proc/{pid}", "cmdline").split("\0")
            if not (program.endswith("sh") and {"-c", "-lc"}.intersection(words[:4])):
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


def git_branch(root: str) -> str:
    try:
        folder = os.path.join(root, ".git")
        if os.path.isfile(folder):  # A linked worktree names its folder.
            folder = os.path.join(root, read(root, ".git").partition("gitdir:")[2].strip())
        return read(folder, "HEAD").partition("refs/heads/")[2].strip()
    except (OSError, ValueError):
        return ""


def connect(url: str, socket_path: str) -> _socket.socket:
    if sys.platform != "win32" and socket_path:
        try:
            return connect_to(_socket.AF_UNIX, socket_path)
        except FileNotFoundError:
            # Only then: a hub that died leaves its socket, and its port may be another's by now.
            pass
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


def send(connection: _socket.socket, data: bytes) -> None:
    """Unlike with `sendall`, the timeout applies to each part and not to the whole."""
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[connection.send(rest[: 2**18]) :]
    except ConnectionError:
        pass  # The reply may say why.


class Invocation:
    def __init__(self, agent: str, home: "str | None", is_idle: bool, payload: bytes) -> None:
        self.agent = agent
        self.pid = agent_pid()
        self.is_idle = is_idle
        self.home = home
        self.folder = data_folder(home)
        self.is_remote = bool(os.environ.get("SAYSO_URL"))
        # This machine's hub reads the second file itself. The first is sent to the hub it is for.
        name = "unchecked-remote.log" if self.is_remote else "unchecked.log"
        self.notes_path = os.path.join(self.folder, name)
        is_cut = len(payload) > MAX_UNCUT_BYTES and not is_call(agent, payload)
        self.payload = with_results_cut(payload) if is_cut else payload
        self.failure: str | None = "absent"  # Why no hub has answered, until one has.
        self.key = os.urandom(12).hex()
        self.output = b""
        self.wake = b""
        self.give_up_at = time.time() + MAX_WAIT_SECONDS.get(agent, float("inf"))
        self.deadline: float | None = None
        self.reconnect_for = 0.0
        self.held_just_now = False

    def run(self) -> None:
        """Talk to the hub until `output` is final."""
        last_contact = 0.0
        while True:
            self.held_just_now = False
            try:
                if self.exchange():
                    return
            except _socket.timeout:
                if self.failure == "checking":
                    self.deny(TOO_SLOW)
                self.failure = self.failure and "silent"
            except OSError:
                pass
            now = time.time()
            if self.held_just_now:
                last_contact = now
            if not self.may_wait() or now >= last_contact + self.reconnect_for:
                return
            time.sleep(min(max(RECONNECT_SECONDS, (now - last_contact) / 20), AGENT_CHECK_SECONDS))

    def deny(self, reason: str) -> None:
        if is_call(self.agent, self.payload):
            self.output, self.failure = denial(self.agent, reason), None

    def finish(self) -> None:
        """Note a call that went unchecked, or pass earlier notes on to a remote hub."""
        if self.failure is None:
            if self.is_remote and os.path.exists(self.notes_path):
                self.send_notes()
        elif is_call(self.agent, self.payload) and "SAYSO_SELF_TEST" not in os.environ:
            cause = "failed" if self.failure == "checking" else self.failure
            if denies_unchecked(self.home):
                self.deny(NO_HUB)
            # Nothing of the payload, which may hold a secret.
            note = f"{time.time():.3f} {self.agent} {cause} {'denied' if self.output else 'ran'}\n"
            if not self.output:
                self.output = NO_OBJECTION.get(self.agent, b"")
            append_notes(self.notes_path, note.encode())

    def send_notes(self) -> None:
        taken = f"{self.notes_path}.{self.key}"
        os.rename(self.notes_path, taken)  # Of several hooks at once, one gets them.
        with open(taken, "rb") as file:
            notes = file.read()
        os.unlink(taken)
        status = [b"5"]
        try:
            connection = self.post("unchecked", notes)
            status = connection.recv(64).split()[1:2] or status
            connection.close()
        finally:
            if status[0].startswith(b"5"):
                append_notes(self.notes_path, notes)

    def may_wait(self) -> bool:
        # An orphan gets a new parent.
        return self.deadline is not None and time.time() < self.deadline and agent_pid() == self.pid

    def exchange(self) -> bool:
        """One connection. Returns whether the hub had its last word."""
        is_too_large = len(self.payload) > MAX_PAYLOAD_BYTES
        connection = self.post(f"hooks/{self.agent}", b"" if is_too_large else self.payload)
        self.failure = self.failure and "failed"
        try:
            if is_too_large:
                self.deny(TOO_LARGE)
            return is_too_large or self.listen(connection)
        finally:
            connection.close()

    def post(self, route: str, body: bytes) -> _socket.socket:
        url, socket_path = os.environ.get("SAYSO_URL"), ""
        if not url:
            url, socket_path, _ = read(self.folder, "hub.address").split("\n")
        token = os.environ.get("SAYSO_TOKEN") or read(self.folder, "agent.token")
        connection = connect(url, socket_path)
        send(connection, self.head(url, route, token.strip(), len(body)) + body)
        return connection

    def head(self, url: str, route: str, token: str, length: int) -> bytes:
        host, slash, prefix = url.partition("://")[2].rstrip("/").partition("/")
        may_be_remote = self.is_remote or os.environ.get("SAYSO_TOKEN")
        root = git_root() if may_be_remote else ""
        lines = [
            # HTTP/1.0, so that the reply never comes in chunks.
            f"POST {slash}{prefix}/v1/{route} HTTP/1.0",
            f"Host: {host}",
            f"Authorization: Bearer {token}",
            f"Content-Length: {length}",
            f"Sayso-Key: {self.key}",
            f"Sayso-Resume: {int(self.deadline is not None)}",
            f"Sayso-Idle: {int(self.is_idle)}",
            f"Sayso-Remote: {int(self.is_remote)}",
            "Sayso-Waits: 1",
            f"Sayso-Machine: {os.environ.get('SAYSO_MACHINE') or _socket.gethostname()}",
            f"Sayso-Platform: {sys.platform}",
            f"Sayso-Root: {root}",
            f"Sayso-Branch: {root and git_branch(root)}",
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
                        self.failure = self.failure and "refused"
                        if rest.startswith(b"413"):  # As from a proxy with a lower limit.
                            self.deny(TOO_LARGE)
                        return True  # Trying again would change nothing.
                    in_body = line == b"\r"
                elif word == b"reply":
                    self.output, self.failure = rest, None
                    return True
                elif word == b"wait":
                    self.wait(connection, float(rest))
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
            connection.settimeout(min(max(self.deadline - time.time(), 0.001), AGENT_CHECK_SECONDS))
            try:
                return connection.recv(65_536)
            except _socket.timeout as error:
                if error.errno:  # The connection itself has timed out.
                    raise
        return b""

    def wait(self, connection: _socket.socket, seconds: float) -> None:
        self.failure = self.failure and "checking"
        until = min(time.time() + seconds, self.give_up_at)
        if self.deadline and self.held_just_now:
            self.deadline = max(self.deadline, until)
        connection.settimeout(max(until - time.time(), 0.001))

    def hold(self, seconds: bytes, reconnect_for: bytes, fallback: bytes) -> None:
        self.output, self.failure = fallback, None
        self.held_just_now = True
        if self.deadline is None:
            import signal

            self.deadline = min(time.time() + float(seconds), self.give_up_at)
            self.reconnect_for = float(reconnect_for)
            sys.stdout.buffer.write(WAITING_LINE.get(self.agent, b""))
            sys.stdout.buffer.flush()
            for name in ("SIGTERM", "SIGHUP"):
                if hasattr(signal, name):
                    signal.signal(getattr(signal, name), signal.default_int_handler)


def forward() -> int:
    """Do the hook's work, and return its exit status."""
    arguments = sys.argv[1:]
    if not arguments or not arguments[0].replace("-", "").isalnum() or arguments[0][0] == "-":
        print("usage: sayso-hook AGENT [--home FOLDER] [--idle] < payload", file=sys.stderr)
        return 0
    home = arguments[2] if arguments[1:2] == ["--home"] and len(arguments) > 2 else None
    invocation = None
    try:
        invocation = Invocation(arguments[0], home, "--idle" in arguments, sys.stdin.buffer.read())
        try:
            invocation.run()
        finally:
            invocation.finish()
    except (Exception, KeyboardInterrupt):
        pass  # Whatever went wrong, `output` is already the right thing to say.
    if invocation and invocation.wake:
        sys.stderr.buffer.write(invocation.wake + b"\n")
        return 2
    if invocation and invocation.output:
        sys.stdout.buffer.write(invocation.output + b"\n")
    return 0


def main() -> None:
    status = forward()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)  # The interpreter's own tidying up would add a tenth to every call.


if __name__ == "__main__":
    main()
