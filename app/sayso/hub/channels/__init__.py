"""Reaching the person on their phone, and taking their replies."""

import asyncio
import os
from asyncio import to_thread
from contextlib import aclosing

from sayso.core.callers import Caller
from sayso.core.errors import Conflict, Forbidden, InvalidInput, Unavailable
from sayso.core.phone import CHANNELS_SUBJECT, Channel, ChannelStatus, Invitation
from sayso.hub.asking.pauses import Pauses
from sayso.hub.asking.replies import Replies
from sayso.hub.asking.requests import Requests
from sayso.hub.channels.accounts import Accounts, check_token, token_variable, transport_for
from sayso.hub.channels.dispatcher import Dispatcher
from sayso.hub.channels.pairings import Pairings, draft
from sayso.hub.channels.transport import Account
from sayso.hub.ledger import Ledger
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile
from sayso.system.vault import Vault

_KEYRING_TIMEOUT_SECONDS = 1.0


class Channels:
    """The hub's machine switches a channel on and holds its token; each person pairs a phone."""

    def __init__(
        self, ledger: Ledger, requests: Requests, settings: SettingsFile, paths: Paths
    ) -> None:
        self.replies = Replies(ledger, requests)
        self.pauses = Pauses(ledger)
        self._ledger = ledger
        self._settings = settings
        self._pairings = Pairings(ledger)
        self._accounts = Accounts(Vault(paths))
        self._dispatcher = Dispatcher(
            ledger, requests, self.replies, settings, self._pairings, self._accounts
        )

    async def run(self) -> None:
        """Runs for as long as the hub does, and is then cancelled."""
        await self._dispatcher.run()

    async def statuses(self, caller: Caller) -> list[ChannelStatus]:
        # Whoever asks has probably just changed the settings, of which no event tells.
        self._ledger.bus.publish([CHANNELS_SUBJECT])
        return [await self._status(caller, channel) for channel in Channel]

    async def pair(self, caller: Caller, channel: Channel) -> Invitation:
        """A phone that was paired stops answering as soon as this succeeds."""
        account = await self._accounts.prepare(channel, self._url(channel))
        pairing, code = draft(caller, account, self._ledger.now())
        async with aclosing(transport_for(account)) as transport:
            address, advice = await transport.invite(pairing.id, code)
        await to_thread(self._pairings.invite, pairing)
        return Invitation(
            address=address, message=f"pair {code}", advice=advice, expires_at=pairing.invited_until
        )

    def unpair(self, caller: Caller, channel: Channel) -> None:
        self._pairings.remove(caller, channel)

    async def save_token(self, caller: Caller, channel: Channel, secret: str) -> None:
        """Make one test call, and keep the token only if that is answered."""
        _require_local(caller)
        url, token = self._url(channel), check_token(channel, secret)
        try:
            async with aclosing(transport_for(Account(channel, url, token))) as transport:
                await transport.check()
        except Unavailable as error:
            raise InvalidInput(f"not saved: {error}") from None
        await self._accounts.save_token(channel, url, token)
        await to_thread(self._pairings.note_token, "channel.token-saved", caller, channel)

    async def remove_token(self, caller: Caller, channel: Channel) -> None:
        _require_local(caller)
        await self._accounts.remove_token(channel, self._url(channel))
        await to_thread(self._pairings.note_token, "channel.token-removed", caller, channel)

    async def _status(self, caller: Caller, channel: Channel) -> ChannelStatus:
        if not (url := self._settings.current.phone.url_of(channel)):
            return ChannelStatus(channel=channel, is_on=False)
        own = await to_thread(self._pairings.live, channel=channel, person=caller.person)
        token = trouble = None
        variable = token_variable(channel)
        try:
            async with asyncio.timeout(_KEYRING_TIMEOUT_SECONDS):
                token = await self._accounts.token(channel, url)
                account = await self._accounts.get(channel, url)
            own = [pairing for pairing in own if account and pairing.account == account.id]
        except (TimeoutError, Unavailable, InvalidInput) as error:
            trouble = str(error) or "the keyring has not answered; it may be locked"
        for pairing in own:
            trouble = trouble or pairing.sending_trouble or pairing.listening_trouble
        return ChannelStatus(
            channel=channel,
            is_on=True,
            has_token=bool(token),
            token_variable=variable if os.environ.get(variable) else None,
            is_paired=any(pairing.peer for pairing in own),
            is_pairing=any(not pairing.peer for pairing in own),
            trouble=trouble,
        )

    def _url(self, channel: Channel) -> str:
        if url := self._settings.current.phone.url_of(channel):
            return url
        raise Conflict(
            f"{channel.label} is off on this hub; switch it on in Settings → Phone, "
            f"or set phone.{channel}.enabled in the hub's settings file"
        )


def _require_local(caller: Caller) -> None:
    if not caller.is_local:
        raise Forbidden("only the person at the hub's own machine can change a channel's token")
