"""Deciding what becomes of each due wake that no client has claimed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

import sqlalchemy as sa

from sayso.core.callers import LOCAL_PERSON
from sayso.core.wakes import ClaimedWake, Wake, WakeStatus
from sayso.hub.ledger import SAYSO, Change, Ledger
from sayso.hub.runs.liveness import is_here
from sayso.hub.wakes import lifecycle
from sayso.store import wakes
from sayso.store.wakes import DeliveryMethod, WakeRow
from sayso.system.settings_file import SettingsFile

# A client that waits, on whichever process of the hub, gets the first go.
HEAD_START = timedelta(seconds=1)
_WAIT_FOR_CLAIM = timedelta(seconds=30)

_LEASES = {
    DeliveryMethod.COMMAND: timedelta(seconds=30),
    DeliveryMethod.CONVERSATION: timedelta(seconds=90),
}
_RECHECK = timedelta(seconds=5)  # Nothing tells of a process that was killed.

_NOBODY = "No client was waiting for it, and its bot has no resume command in Settings → Bots."
_NOBODY_ELSEWHERE = "No client was waiting for it, and the hub starts only its own person's bots."
_NEVER_CONSUMED = f"It was claimed {lifecycle.MAX_CLAIMS} times, and never consumed."
_IN_DOUBT = "The hub stopped while handing it over, so the conversation may not have it."
_TOO_LATE = "Its task's deadline passed first."


@dataclass(frozen=True)
class PendingDelivery:
    """A wake that the hub has claimed, and where it is to go."""

    wake: ClaimedWake
    method: DeliveryMethod
    target: str  # The resume command, or the conversation's run.


@dataclass
class DispatchResult:
    deliveries: list[PendingDelivery] = field(default_factory=list)
    times: list[datetime] = field(default_factory=list)  # At which to look again.


Step = Callable[[Change], PendingDelivery | None]


class WakeDispatcher:
    def __init__(self, ledger: Ledger, settings: SettingsFile) -> None:
        self._ledger = ledger
        self._settings = settings

    def dispatch(self) -> DispatchResult:
        """Take the next step with every due wake. Other processes may be doing the same."""
        with self._ledger.read() as db:
            now = self._ledger.now()
            plans = [self._plan(db, row, now) for row in wakes.due(db, now)]
            times = [wakes.next_time(db, now), *plans]
        found = DispatchResult(times=[at for at in times if isinstance(at, datetime)])
        if any(map(callable, plans)):
            with self._ledger.change() as change:
                for row in wakes.due(change.db, change.now):
                    step = self._plan(change.db, row, change.now)
                    if callable(step) and (delivery := step(change)):
                        found.deliveries.append(delivery)
            found.times.append(now)
        return found

    def _plan(self, db: sa.Connection, row: WakeRow, now: datetime) -> Step | datetime | None:
        """What to do with it now, or when to think again, or nothing for good."""
        wake = row.wake
        if lifecycle.is_leased(row, now):
            return row.leased_until
        if lifecycle.is_past_deadline(wake, now):
            return partial(_expire, wake)
        if wake.status is WakeStatus.UNDELIVERED:
            return wake.deadline and max(wake.deadline, now + _WAIT_FOR_CLAIM)
        if lifecycle.is_in_doubt(row):
            return partial(lifecycle.give_up, wake=wake, why=_IN_DOUBT)
        if row.claims >= lifecycle.MAX_CLAIMS:
            return partial(lifecycle.give_up, wake=wake, why=_NEVER_CONSUMED)
        if lifecycle.is_blocked(db, row, now):
            return partial(_offer, wake, None) if row.offered_at else now + _RECHECK
        if row.offered_at is None or row.offered_at > now:
            return partial(_offer, wake, now)
        return self._plan_delivery(db, row, row.offered_at, now)

    def _plan_delivery(
        self, db: sa.Connection, row: WakeRow, offered_at: datetime, now: datetime
    ) -> Step | datetime:
        wake = row.wake
        conversation = lifecycle.conversation_of(db, row)
        # The settings are those of the hub's own person, and name programs on the hub's machine.
        is_ours = (
            is_here(wake.person, conversation) if conversation else wake.person == LOCAL_PERSON
        )
        command = self._settings.current.bot(wake.bot).resume_command.strip() if is_ours else ""
        if now < offered_at + HEAD_START:
            return offered_at + HEAD_START
        if command:
            return partial(_send, row, DeliveryMethod.COMMAND, command)
        if conversation:
            return partial(_send, row, DeliveryMethod.CONVERSATION, conversation.run)
        if now < offered_at + _WAIT_FOR_CLAIM:
            return offered_at + _WAIT_FOR_CLAIM
        return partial(lifecycle.give_up, wake=wake, why=_NOBODY if is_ours else _NOBODY_ELSEWHERE)


def _offer(wake: Wake, since: datetime | None, change: Change) -> None:
    wakes.update(change.db, wake, offered_at=since)
    lifecycle.notify_waiters(change, wake)


def _send(row: WakeRow, method: DeliveryMethod, target: str, change: Change) -> PendingDelivery:
    return PendingDelivery(lifecycle.claim(change, row, method, _LEASES[method]), method, target)


def _expire(wake: Wake, change: Change) -> None:
    expired = lifecycle.end(change, wake, WakeStatus.EXPIRED, SAYSO, _TOO_LATE)
    if wake.status is not WakeStatus.UNDELIVERED:  # The person is told once.
        lifecycle.post_undelivered(change, expired)
