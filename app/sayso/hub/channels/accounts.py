"""The channels' credentials: from the environment, else from the keyring, which is asked once."""

import asyncio
import os
import re
import secrets
import time
from collections.abc import Callable

from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.phone import CHANNELS, Channel
from sayso.decider.providers import check_credential
from sayso.hub.channels.transport import Account, Transport
from sayso.system.threads import in_daemon_thread
from sayso.system.vault import Vault

_MIN_SEED_CHARS = 20
_RETRY_KEYRING_SECONDS = 300


def token_variable(channel: Channel) -> str:
    return f"SAYSO_{channel.upper()}_TOKEN"


def check_token(channel: Channel, token: str) -> str:
    token = check_credential(token)
    if not re.fullmatch(CHANNELS[channel].token_pattern, token, re.ASCII):
        raise InvalidInput(CHANNELS[channel].token_advice)
    return token


class Accounts:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._lookups: dict[str, tuple[asyncio.Future[str | None], float]] = {}
        self._seeding = asyncio.Lock()

    async def get(self, channel: Channel, url: str) -> Account | None:
        """None while a credential is missing. Raises Unavailable or InvalidInput."""
        if not (variable := CHANNELS[channel].seed_variable):
            token = await self.token(channel, url)
            return Account(channel, url, token) if token else None
        if not (seed := os.environ.get(variable) or await self._look_up(_seed_name(channel))):
            return None
        if len(seed) < _MIN_SEED_CHARS:
            raise InvalidInput(f"{variable} needs {_MIN_SEED_CHARS} random characters or more")
        return Account(channel, url, await self.token(channel, url), seed)

    async def prepare(self, channel: Channel, url: str) -> Account:
        """Get the account for a new pairing, making the channel's seed on first use."""
        self.retry_keyring()
        seed_variable = CHANNELS[channel].seed_variable
        variable = seed_variable or token_variable(channel)
        try:
            async with self._seeding:
                if seed_variable and await self.get(channel, url) is None:
                    await self._save(_seed_name(channel), secrets.token_urlsafe(32))
            account = await self.get(channel, url)
        except Unavailable as error:
            raise Unavailable(f"{error}; a hub with no keyring reads {variable}") from None
        if account is None:
            raise InvalidInput(f"save the bot's token first, or give it to the hub in {variable}")
        return account

    async def token(self, channel: Channel, url: str) -> str | None:
        if from_environment := os.environ.get(token_variable(channel)):
            return check_token(channel, from_environment)
        if (variable := CHANNELS[channel].seed_variable) and os.environ.get(variable):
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


def _seed_name(channel: Channel) -> str:
    return f"{channel} seed"


def _token_name(channel: Channel, url: str) -> str:
    # With the address in its name, an edited URL finds no token to give away.
    return f"{channel} token at {url}"


def transport_for(account: Account) -> Transport:
    # Late: a hub with no phone needs no HTTP client.
    from sayso.hub.channels.ntfy import Ntfy
    from sayso.hub.channels.telegram import Telegram

    transports: dict[Channel, Callable[[Account], Transport]] = {
        Channel.NTFY: Ntfy,
        Channel.TELEGRAM: Telegram,
    }
    return transports[account.channel](account)
