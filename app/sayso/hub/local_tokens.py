"""The credentials through which this machine's own clients reach its hub."""

import logging
from contextlib import suppress

from sayso.core.callers import Role, new_token
from sayso.core.errors import Unavailable
from sayso.hub.tokens import Tokens
from sayso.system.files import OWNER_ONLY, write_atomically
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon
from sayso.system.vault import APPROVER_TOKEN, Vault

logger = logging.getLogger(__name__)

# A locked keyring may take as long as the person does; the hub starts without it.
_KEYRING_PATIENCE = 2.0


def provide_local_tokens(tokens: Tokens, paths: Paths) -> None:
    _provide_agent_token(tokens, paths)
    with suppress(TimeoutError):
        start_daemon(_provide_approver_token, tokens, paths).result(_KEYRING_PATIENCE)


def _provide_agent_token(tokens: Tokens, paths: Paths) -> None:
    try:
        token = paths.agent_token.read_text(encoding="ascii").strip() or new_token()
    except (OSError, ValueError):
        token = new_token()
    tokens.adopt_local(token, Role.AGENT, "agent")
    write_atomically(paths.agent_token, token.encode(), mode=OWNER_ONLY)


def _provide_approver_token(tokens: Tokens, paths: Paths) -> None:
    vault = Vault(paths, patience=3_600)
    try:
        if (token := vault.get(APPROVER_TOKEN)) is None:
            vault.set(APPROVER_TOKEN, token := new_token())
        tokens.adopt_local(token, Role.APPROVER, "keyring")
    except Unavailable as error:
        logger.info("the command line has no approver token: %s", error)
