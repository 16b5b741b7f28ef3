"""The credentials through which this machine's own clients reach its hub."""

import logging
import socket
from contextlib import suppress

from sayso.core.callers import Role, new_token
from sayso.core.errors import Unavailable
from sayso.core.values import digest_of
from sayso.hub.access.tokens import Tokens
from sayso.system.files import OWNER_ONLY, write_atomically
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon
from sayso.system.vault import APPROVER_TOKEN, Vault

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
        vault = Vault(self._paths, timeout=3_600)
        try:
            vault.wait_until_open()  # A dialog at login would not say what it is for.
            token = vault.get(APPROVER_TOKEN)
            if not (token and self.adopt(token, Role.APPROVER, "keyring")):
                self.adopt(token := new_token(), Role.APPROVER, "keyring")
                vault.set(APPROVER_TOKEN, token)  # Last, since a client may be waiting for it.
        except Unavailable as error:
            logger.info("the command line has no approver token: %s", error)
