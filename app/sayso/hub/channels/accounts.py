"""The channels' credentials: from the environment, else from the keyring, which is asked once."""

import asyncio
import os
import re
import secrets
import time

from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.phone import Channel
from sayso.decider.providers import check_credential
from sayso.hub.channels.transport import Account, Transport
from sayso.system.threads import in_daemon_thread
from sayso.system.vault import Vault

SEED_VARIABLE = "SAYSO_NTFY_SEED"

_SEED = "ntfy seed"
_SHORTEST_SEED = 20
_BOT_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
_RETRY_KEYRING_SECONDS = 300


def token_variable(channel: Channel) -> str:
    return f"SAYSO_{channel.upper()}_TOKEN"


def check_token(channel: Channel, token: str) -> str:
    token = check_credential(token)
    if channel is Channel.TELEGRAM and not _BOT_TOKEN.fullmatch(token):
        raise InvalidInput("a bot's token is a number, a colon and a code, as @BotFather gives it")
    return token


class Accounts:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._lookups: dict[str, tuple[asyncio.Future[str | None], float]] = {}
        self._seeding = asyncio.Lock()

    async def get(self, channel: Channel, url: str) -> Account | None:
        """None while a credential is missing. Raises Unavailable or InvalidInput."""
        if channel is Channel.TELEGRAM:
            token = await self.token(channel, url)
            return Account(channel, url, token) if token else None
        if not (seed := os.environ.get(SEED_VARIABLE) or await self._look_up(_SEED)):
            return None
        if len(seed) < _SHORTEST_SEED:
            raise InvalidInput(f"{SEED_VARIABLE} needs {_SHORTEST_SEED} random characters or more")
        return Account(channel, url, await self.token(channel, url), seed)

    async def prepare(self, channel: Channel, url: str) -> Account:
        """For a new pairing. ntfy's seed is made on first use."""
        self.retry_keyring()
        variable = SEED_VARIABLE if channel is Channel.NTFY else token_variable(channel)
        try:
            async with self._seeding:
                if channel is Channel.NTFY and await self.get(channel, url) is None:
                    await self._save(_SEED, secrets.token_urlsafe(32))
            account = await self.get(channel, url)
        except Unavailable as error:
            raise Unavailable(f"{error}; a hub with no keyring reads {variable}") from None
        if account is None:
            raise InvalidInput(f"save the bot's token first, or give it to the hub in {variable}")
        return account

    async def token(self, channel: Channel, url: str) -> str | None:
        if from_environment := os.environ.get(token_variable(channel)):
            return check_token(channel, from_environment)
        if channel is Channel.NTFY and os.environ.get(SEED_VARIABLE):
            return None  # Such a hub does without a keyring.
        return await self._look_up(_token_name(channel, url))

    async def save_token(self, channel: Channel, url: str, token: str) -> None:
        await self._save(_token_name(channel, url), token)

    async def remove_token(self, channel: Channel, url: str) -> None:
        await in_daemon_thread(self._vault.remove, name := _token_name(channel, url))
        self._lookups.pop(name, None)

    def retry_keyring(self, after_seconds: float = 0) -> None:
        """Ask again for what it failed to give, since the person may have unlocked it."""
        for name, (lookup, asked_at) in list(self._lookups.items()):
            has_failed = lookup.done() and lookup.exception()
            if has_failed and time.monotonic() - asked_at >= after_seconds:
                del self._lookups[name]

    async def _save(self, name: str, secret: str) -> None:
        await in_daemon_thread(self._vault.set, name, secret)
        self._lookups.pop(name, None)
        self.retry_keyring()

    async def _look_up(self, name: str) -> str | None:
        self.retry_keyring(_RETRY_KEYRING_SECONDS)
        if name not in self._lookups:
            lookup = asyncio.ensure_future(in_daemon_thread(self._vault.get, name))
            self._lookups[name] = lookup, time.monotonic()
        return await asyncio.shield(self._lookups[name][0])


def _token_name(channel: Channel, url: str) -> str:
    # With the address in its name, an edited URL finds no token to give away.
    return f"{channel} token at {url}"


def transport_for(account: Account) -> Transport:
    # Late: a hub with no phone needs no HTTP client.
    from sayso.hub.channels.ntfy import Ntfy
    from sayso.hub.channels.telegram import Telegram

    return Ntfy(account) if account.channel is Channel.NTFY else Telegram(account)
