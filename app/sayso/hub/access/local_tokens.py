"""The credentials through which this machine's own clients reach its hub."""

import logging
import socket
import sys
from contextlib import suppress
from subprocess import PIPE, Popen

from sayso.core.callers import Role, new_token
from sayso.core.errors import Unavailable
from sayso.core.values import digest_of
from sayso.hub.access.tokens import Tokens
from sayso.system.files import OWNER_ONLY, write_atomically
from sayso.system.launching import NO_WINDOW
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon

logger = logging.getLogger(__name__)

# The hub starts without a keyring that is locked, or that the person has yet to create.
_KEYRING_TIMEOUT_SECONDS = 2.0


class LocalTokens:
    def __init__(self, tokens: Tokens, paths: Paths, *, is_shared: bool) -> None:
        self._tokens = tokens
        self._paths = paths
        # Homes that share a database must not replace each other's tokens.
        home = digest_of([socket.gethostname(), str(paths.data)])[:8]
        self._slot_ending = f" of home {home}" if is_shared else ""

    def adopt(self, token: str, role: Role, slot: str) -> bool:
        return self._tokens.adopt_local(token, role, slot + self._slot_ending)

    def provide(self) -> None:
        self._provide_agent_token()
        with suppress(TimeoutError):
            start_daemon(self._provide_approver_token).result(_KEYRING_TIMEOUT_SECONDS)

    def _provide_agent_token(self) -> None:
        token = ""
        with suppress(OSError, ValueError):
            token = self._paths.agent_token.read_text(encoding="ascii").strip()
        if not (token and self.adopt(token, Role.AGENT, "agent")):
            self.adopt(token := new_token(), Role.AGENT, "agent")
        write_atomically(self._paths.agent_token, token.encode(), mode=OWNER_ONLY)

    def _provide_approver_token(self) -> None:
        command = [
            sys.executable,
            "-P",
            "-m",
            f"{__package__}.keyring_token",
            str(self._paths.data),
        ]
        slot, token = f"keyring{self._slot_ending}", ""
        with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=NO_WINDOW) as child:
            assert child.stdout
            if line := child.stdout.readline():
                held = line.decode().strip()
                try:
                    if not (held and self._tokens.adopt_hash(held, Role.APPROVER, slot)):
                        self._tokens.adopt_local(token := new_token(), Role.APPROVER, slot)
                except Unavailable as error:
                    logger.info("the command line has no approver token: %s", error)
                    return
            _, said = child.communicate(token.encode())  # Last, since a client may wait for it.
        if child.returncode:
            why = said.decode(errors="replace").strip()
            logger.info("the command line has no approver token: %s", why)
