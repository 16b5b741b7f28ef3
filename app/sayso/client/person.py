"""Reaching the hub as the person, from code that blocks."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from sayso.client.approver import Approver
from sayso.client.connection import Connection
from sayso.core.errors import Unauthorized, Unavailable
from sayso.core.replies import Acknowledgement
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon
from sayso.system.vault import APPROVER_TOKEN, Vault

T = TypeVar("T")

_MAX_STORING_SECONDS = 5
_ADVICE = (
    "Make one with `sayso token create YOUR-NAME --role approver`, and put it in SAYSO_TOKEN "
    "in a shell from which you start no agents."
)


def as_person(
    work: Callable[[Approver], Awaitable[T]], url: str | None = None, token: str | None = None
) -> T:
    """Use `token` or `SAYSO_TOKEN`, else the approver token that the hub left in the keyring."""

    async def run() -> T:
        async with Approver(Connection(url, token)) as approver:
            if not approver.hub.token:  # For a hub on another machine, this call is refused.
                await approver.hub.send("GET", "/health")
                approver.hub.token = _keyring_token()
            return await work(approver)

    return asyncio.run(run())


def reply(text: str, *, url: str | None = None, token: str | None = None) -> Acknowledgement:
    """Answer requests as the person, in words.

    Args:
        text: Such as `yes k3f9` or `always no k3f9`. Other prose decides nothing.
        url: The hub's address. Default: `SAYSO_URL`, else the local hub.
        token: An approver token. Default: `SAYSO_TOKEN`, else the one in the keyring.

    Returns:
        What was understood and decided, with a remark on each request.

    Raises:
        Unauthorized: There is no approver token.
        Forbidden: The token is a bot's.
        HubUnreachable: No hub is running.
    """
    # On a thread of its own, so that it also works where an event loop already runs.
    return start_daemon(lambda: as_person(lambda it: it.reply(text), url, token)).result()


def _keyring_token() -> str:
    vault = Vault(Paths.from_environment())
    try:
        # The hub stores the token as soon as the keyring is open.
        wait = _MAX_STORING_SECONDS if vault.open() else 0
        deadline = time.monotonic() + wait
        while (token := vault.get(APPROVER_TOKEN)) is None and time.monotonic() < deadline:
            time.sleep(0.1)
    except Unavailable as error:
        raise Unauthorized(f"there is no approver token, since {error}. {_ADVICE}") from None
    if token is None:
        raise Unauthorized(f"the keyring holds no approver token. {_ADVICE}")
    return token
