"""Taking what phones send: pairing codes, and the replies of those who are paired."""

import asyncio
from asyncio import to_thread
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import timedelta

from sayso.core.errors import Unavailable
from sayso.core.replies import READING_TIME
from sayso.core.requests import Via
from sayso.hub.asking.replies import Replies, Writer
from sayso.hub.channels import wording
from sayso.hub.channels.pairings import Pairings
from sayso.hub.channels.retrying import Backoff
from sayso.hub.channels.transport import Account, Incoming, OutgoingMessage, Transport
from sayso.hub.ledger import Ledger
from sayso.store import channels
from sayso.store.channels import Pairing
from sayso.system.settings_file import SettingsFile

MAX_REPLY_AGE = timedelta(minutes=15)

# Telegram keeps a message for a day, and after a silent week it numbers them afresh.
_OFFSET_LIFE = timedelta(days=1)
_RECEIPT_LIFE = 2 * _OFFSET_LIFE
_BETWEEN_CONNECTIONS = 0.1
_FINISHING_SECONDS = 5
_TOO_OLD = (
    "Nothing was decided: Sayso was not listening when you sent that. Send it again if it stands."
)


@dataclass(frozen=True)
class Listener:
    ledger: Ledger
    replies: Replies
    settings: SettingsFile
    pairings: Pairings
    account: Account
    transport: Transport

    async def serve(self, pairing_ids: Sequence[str]) -> None:
        backoff = Backoff()
        while True:
            try:
                after = await to_thread(self._offset)
                async with aclosing(self.transport.listen(pairing_ids, after)) as messages:
                    async for message in messages:
                        if message:
                            await self._take(message)
                        else:
                            backoff.succeeded()
                            await self._report(None)
            except Exception as error:
                trouble, sleep = backoff.failed(error)
                with suppress(Unavailable):  # The trouble may be the database.
                    await self._report(trouble)
                await asyncio.sleep(sleep)
            await asyncio.sleep(_BETWEEN_CONNECTIONS)

    async def _take(self, message: Incoming) -> None:
        """Any change of pairings restarts the listener, which must not leave a reply half done."""
        answering = asyncio.create_task(self._answer(message))
        try:
            await asyncio.shield(answering)
        except asyncio.CancelledError:
            with suppress(Exception):
                await asyncio.wait_for(answering, _FINISHING_SECONDS)
            raise

    async def _answer(self, message: Incoming) -> None:
        outgoing = await to_thread(self._deal_with, message)
        if outgoing and message.sender:
            # The decision stands without it, and a second try is told so.
            with suppress(Unavailable):
                await self.transport.send(message.sender, outgoing)

    def _offset(self) -> str | None:
        with self.ledger.read() as db:
            return channels.last_receipt(db, self.account.id, self.ledger.now() - _OFFSET_LIFE)

    def _deal_with(self, message: Incoming) -> OutgoingMessage | None:
        with self.ledger.read() as db:
            is_replayed = channels.has_receipt(db, self.account.id, message.id)
        is_on = self.settings.current.phone.url_of(self.account.channel) == self.account.url
        outgoing = self._respond(message) if is_on and not is_replayed else None
        # Last, so that a crash loses no reply. Carried out twice, it decides nothing more.
        with self.ledger.change() as change:
            channels.add_receipt(change.db, self.account.id, message.id, change.now)
            channels.prune_receipts(change.db, change.now - _RECEIPT_LIFE)
        return outgoing

    def _respond(self, message: Incoming) -> OutgoingMessage | None:
        """Strangers are not answered, so they learn nothing."""
        if message.sender is None:
            return None
        if self.pairings.accept(self.account, message.sender, message.text):
            return wording.PAIRED
        paired = self.pairings.live(account=self.account.id, peer=message.sender)
        return wording.answer_to_reply(self._carry_out(paired[0], message)) if paired else None

    def _carry_out(self, pairing: Pairing, message: Incoming) -> str:
        if message.sent_at is None or self.ledger.now() - message.sent_at > MAX_REPLY_AGE:
            return _TOO_OLD
        with self.ledger.read() as db:
            is_whole = channels.delivered_by(db, pairing, message.sent_at - READING_TIME)
        whole = {request_id for request_id in is_whole if is_whole[request_id]}
        via: Via = self.account.channel.value
        writer = Writer(
            pairing.caller, via, message.sent_at, whole, saw_part=is_whole.keys() - whole
        )
        return str(self.replies.carry_out(writer, message.text))

    async def _report(self, trouble: str | None) -> None:
        await to_thread(self.pairings.report, "listening_trouble", trouble, account=self.account.id)
