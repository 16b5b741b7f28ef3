"""Sending one phone what has waited long enough, and repeating it with back-off.

Nothing is queued: what is due follows from the open requests and the recorded deliveries. So
whatever a pause, quiet hours or a dead server held up is simply still due afterwards.
"""

import asyncio
from asyncio import to_thread
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sayso.core.errors import Unavailable
from sayso.core.phone import CHANNELS
from sayso.core.reminders import gap_after
from sayso.core.requests import Request
from sayso.hub.asking.requests import Requests
from sayso.hub.bus import ANYTHING
from sayso.hub.channels import wording
from sayso.hub.channels.pairings import Pairings
from sayso.hub.channels.retrying import Backoff
from sayso.hub.channels.transport import Account, Transport
from sayso.hub.ledger import Ledger
from sayso.store import channels, shown_requests
from sayso.store.channels import Pairing, Waiting
from sayso.system.settings_file import SettingsFile

MAX_SINGLE_REMINDERS = 3

# Neither a suspend nor an edit of the settings ends a sleep, so none is trusted for long.
_MAX_SLEEP_SECONDS = 30.0
_MIN_SLEEP_SECONDS = 0.1


@dataclass(frozen=True)
class Outbox:
    ledger: Ledger
    requests: Requests
    settings: SettingsFile
    pairings: Pairings
    account: Account
    transport: Transport

    async def serve(self, pairing_id: str) -> None:
        backoff = Backoff()
        with self.ledger.bus.watch(ANYTHING) as watch:
            while True:
                try:
                    sleep = await self._send_due(pairing_id)
                except Exception as error:
                    trouble, sleep = backoff.failed(error)
                    with suppress(Unavailable):  # The trouble may be the database.
                        await self._report(pairing_id, trouble)
                    await asyncio.sleep(sleep)
                else:
                    backoff.succeeded()
                    await watch.wait(min(sleep, _MAX_SLEEP_SECONDS))
                    await asyncio.sleep(_MIN_SLEEP_SECONDS)  # A burst of changes costs one round.

    async def _send_due(self, pairing_id: str) -> float:
        """Returns the seconds until more falls due."""
        has_rung = False
        while True:
            pairing, due, sleep = await to_thread(self._due, pairing_id)
            if not (pairing and due):
                return sleep
            reminders = [each for each in due if each.alerts]
            if len(reminders) > MAX_SINGLE_REMINDERS:
                await self._remind_of_all(pairing, reminders)
            else:
                await self._send(pairing, due[0], is_silent=has_rung)
            has_rung = True
            await self._report(pairing_id, None)

    def _due(self, pairing_id: str) -> tuple[Pairing | None, list[Waiting], float]:
        now, settings = self.ledger.now(), self.settings.current
        pairing = next((each for each in self.pairings.live(id=pairing_id) if each.peer), None)
        if not pairing or settings.phone.url_of(self.account.channel) != self.account.url:
            return None, [], _MAX_SLEEP_SECONDS
        with self.ledger.read() as db:
            paused_until = shown_requests.paused_until(db, pairing.person, now)
            waiting = channels.waiting_for(db, pairing)
        if held_until := paused_until or settings.general.quiet_until(now.astimezone()):
            return pairing, [], (held_until - now).total_seconds()
        delay = timedelta(seconds=settings.phone.delay)
        seconds_left = {
            each: ((each.remind_at or each.created_at + delay) - now).total_seconds()
            for each in waiting
            # The settings file is the local person's, so its mutes are theirs alone.
            if not (pairing.caller.is_local and settings.bot(each.bot).muted)
        }
        due = [each for each, seconds in seconds_left.items() if seconds <= 0]
        return pairing, due, min(seconds_left.values(), default=_MAX_SLEEP_SECONDS)

    async def _send(self, pairing: Pairing, waiting: Waiting, *, is_silent: bool) -> None:
        assert pairing.peer
        for request in await to_thread(self._still_open, pairing, [waiting]):
            now, limit = self.ledger.now(), CHANNELS[self.account.channel].max_quoted_bytes
            outgoing, is_whole = await to_thread(wording.message_for, request, now, limit)
            heading = "Still waiting · " * bool(waiting.alerts) + outgoing.heading
            outgoing = replace(outgoing, heading=heading, is_silent=is_silent)
            sent_at = await self.transport.send(pairing.peer, outgoing)
            if waiting.alerts:
                await to_thread(self._note_reminders, pairing, [waiting])
            else:
                await to_thread(self._note_delivery, pairing, request, is_whole, sent_at)

    async def _remind_of_all(self, pairing: Pairing, reminders: list[Waiting]) -> None:
        assert pairing.peer
        if requests := await to_thread(self._still_open, pairing, reminders):
            await self.transport.send(pairing.peer, await to_thread(wording.reminder_of, requests))
            await to_thread(self._note_reminders, pairing, reminders)

    def _still_open(self, pairing: Pairing, waiting: list[Waiting]) -> list[Request]:
        requests = (self.requests.get(pairing.caller, each.id) for each in waiting)
        return [request for request in requests if request.is_open]

    def _note_delivery(
        self, pairing: Pairing, request: Request, is_whole: bool, at: datetime
    ) -> None:
        with self.ledger.change() as change:
            remind_at = change.now + gap_after(1)
            channels.add_delivery(
                change.db, pairing, request.id, is_whole=is_whole, at=at, remind_at=remind_at
            )
            change.audit("request.sent", request.id, pairing.channel, to=pairing.caller.shown_name)

    def _note_reminders(self, pairing: Pairing, reminders: list[Waiting]) -> None:
        with self.ledger.change() as change:
            for each in reminders:
                next_at = change.now + gap_after((each.alerts or 0) + 1)
                channels.add_reminder(change.db, pairing, each.id, next_at)

    async def _report(self, pairing_id: str, trouble: str | None) -> None:
        await to_thread(self.pairings.report, "sending_trouble", trouble, id=pairing_id)
