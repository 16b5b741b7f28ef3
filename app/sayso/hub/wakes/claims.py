"""Delivery to a client that waits: it claims a due wake under a lease, and then consumes it."""

import asyncio
from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.core.callers import Caller
from sayso.core.errors import Conflict, NotFound
from sayso.core.wakes import Ack, Claim, ClaimedWake, Wake, WakeStatus
from sayso.hub.ledger import Ledger
from sayso.hub.wakes import lifecycle
from sayso.store import wakes
from sayso.store.wakes import DeliveryMethod, WakeRow

# A sleep does not count a suspend or a change of the clock, so none is trusted for long.
MAX_SLEEP_SECONDS = 15.0


class Claims:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def wait(self, caller: Caller, wanted: Claim, seconds: float) -> ClaimedWake | None:
        """None once `seconds` have passed, or the hub is stopping."""

        def claim_or_pause() -> ClaimedWake | float:
            began = self._ledger.now()
            return self.claim(caller, wanted) or self._pause(caller, wanted, began)

        found: ClaimedWake | float = await self._ledger.bus.wait_until(
            [lifecycle.topic(caller.person, lifecycle.bot_of(caller, wanted))],
            lambda: asyncio.to_thread(claim_or_pause),
            seconds,
            is_done=lambda found: isinstance(found, ClaimedWake),
            max_pause=lambda found: 0 if isinstance(found, ClaimedWake) else found,
        )
        return found if isinstance(found, ClaimedWake) else None

    def claim(self, caller: Caller, wanted: Claim) -> ClaimedWake | None:
        with self._ledger.read() as db:  # So that finding nothing keeps no writer waiting.
            if _claimable(db, caller, wanted, self._ledger.now()) is None:
                return None
        with self._ledger.change() as change:
            row = _claimable(change.db, caller, wanted, change.now)
            lease = timedelta(seconds=wanted.lease)
            return lifecycle.claim(change, row, DeliveryMethod.CLIENT, lease) if row else None

    def ack(self, caller: Caller, wake_id: str, ack: Ack) -> Wake:
        """Consume it. A repeat changes nothing, and a late one counts if the claim still stands."""
        named = lifecycle.bot_of(caller, ack) if ack.bot or caller.bot else None
        with self._ledger.change() as change:
            row = wakes.find(change.db, caller, wake_id)
            if row is None or named not in (None, row.wake.bot):
                raise NotFound("there is no such wake")
            wake = row.wake
            if not wake.status.is_open and wake.status is not WakeStatus.CONSUMED:
                raise Conflict(f"too late: that wake was {wake.status}")
            if row.claim is None or row.method != DeliveryMethod.CLIENT:
                raise Conflict("that wake has not been claimed by a client")
            if ack.claim not in (None, row.claim):
                raise Conflict("the lease ran out, and that wake was claimed again")
            if wake.status is WakeStatus.CONSUMED:
                return wake
            return lifecycle.end(change, wake, WakeStatus.CONSUMED, wake.bot)

    def _pause(self, caller: Caller, wanted: Claim, since: datetime) -> float:
        """Until a wake falls due or a lease runs out, if none had at `since`."""
        matching = _matching(caller, wanted)
        with self._ledger.read() as db:
            leases = [row.leased_until for row in wakes.due(db, since, **matching)]
            times = [wakes.next_time(db, since, **matching), *leases]
        now = self._ledger.now()
        return min(
            [MAX_SLEEP_SECONDS, *((at - now).total_seconds() for at in times if at and at > since)]
        )


def _matching(caller: Caller, wanted: Claim) -> dict[str, str]:
    task = {"task": wanted.task} if wanted.task else {}
    return {"person": caller.person, "bot": lifecycle.bot_of(caller, wanted), **task}


def _claimable(db: sa.Connection, caller: Caller, wanted: Claim, now: datetime) -> WakeRow | None:
    due, run = wakes.due(db, now, **_matching(caller, wanted)), caller.own_run(wanted.run)
    return next((row for row in due if lifecycle.is_claimable(db, row, now, run)), None)
