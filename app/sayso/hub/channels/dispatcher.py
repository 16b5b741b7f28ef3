"""Keeping a listener and the outboxes running for each channel that has a phone."""

import asyncio
from asyncio import to_thread
from contextlib import aclosing, suppress
from dataclasses import dataclass, field

from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.phone import CHANNELS_SUBJECT, Channel
from sayso.hub.asking.replies import Replies
from sayso.hub.asking.requests import Requests
from sayso.hub.channels.accounts import Accounts, transport_for
from sayso.hub.channels.lease import RENEWAL, ChannelLease
from sayso.hub.channels.listener import Listener
from sayso.hub.channels.outbox import Outbox
from sayso.hub.channels.pairings import Pairings
from sayso.hub.channels.retrying import Backoff
from sayso.hub.channels.transport import Account
from sayso.hub.ledger import Ledger
from sayso.store.channels import Pairing
from sayso.system.settings_file import SettingsFile

_KEYRING_TIMEOUT_SECONDS = 10  # Well within the lease, which is not renewed meanwhile.

ActiveAccount = tuple[Account, tuple[str, ...]]  # With the ids of its pairings.


@dataclass(frozen=True)
class Dispatcher:
    ledger: Ledger
    requests: Requests
    replies: Replies
    settings: SettingsFile
    pairings: Pairings
    accounts: Accounts
    _running: dict[ActiveAccount, asyncio.Task[None]] = field(default_factory=dict)

    async def run(self) -> None:
        """With no phone paired it sleeps, and touches neither the keyring nor the network."""
        lease, backoff = ChannelLease(self.ledger), Backoff()
        try:
            with self.ledger.bus.watch(CHANNELS_SUBJECT) as watch:
                while not self.ledger.bus.is_closed:
                    try:
                        sleep = await self._review(lease)
                        backoff.succeeded()
                    except Exception as error:
                        await self._keep_only([])  # Without the database, the lease may be lost.
                        _, sleep = backoff.failed(error)
                    await watch.wait(sleep)
        finally:
            await self._keep_only([])
            with suppress(Unavailable):
                await to_thread(lease.release)

    async def _review(self, lease: ChannelLease) -> float | None:
        """Returns the seconds until it must be done again."""
        pairings = await to_thread(self.pairings.live)
        wanted = [found for each in Channel if (found := await self._active(each, pairings))]
        if bool(wanted) and await to_thread(lease.claim):
            await self._keep_only(wanted)
        else:
            await self._keep_only([])
            await to_thread(lease.release)
        return RENEWAL.total_seconds() if pairings else None

    async def _active(self, channel: Channel, pairings: list[Pairing]) -> ActiveAccount | None:
        url = self.settings.current.phone.url_of(channel)
        if not url or all(pairing.channel != channel for pairing in pairings):
            return None
        with suppress(Unavailable, InvalidInput, TimeoutError):  # The channel's status says why.
            account = await asyncio.wait_for(
                self.accounts.get(channel, url), _KEYRING_TIMEOUT_SECONDS
            )
            if account and (ids := [each.id for each in pairings if each.account == account.id]):
                return account, tuple(ids)
        return None

    async def _keep_only(self, wanted: list[ActiveAccount]) -> None:
        if stale := [self._running.pop(active) for active in self._running.keys() - wanted]:
            for task in stale:
                task.cancel()
            await asyncio.wait(stale)
        for active in set(wanted) - self._running.keys():
            self._running[active] = asyncio.create_task(self._serve(*active))

    async def _serve(self, account: Account, pairing_ids: tuple[str, ...]) -> None:
        async with aclosing(transport_for(account)) as transport, asyncio.TaskGroup() as tasks:
            shared = self.settings, self.pairings, account, transport
            tasks.create_task(Listener(self.ledger, self.replies, *shared).serve(pairing_ids))
            for pairing_id in pairing_ids:
                tasks.create_task(Outbox(self.ledger, self.requests, *shared).serve(pairing_id))
