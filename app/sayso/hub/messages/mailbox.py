"""Giving a run its messages: each once, in order, and none while the run is stopped.

A message counts as delivered only when its reader has it. Until that is stored it is reserved in
memory, so that a hook's reply waits for no write and the next hook does not repeat it.
"""

from collections import deque
from collections.abc import Awaitable, Sequence
from datetime import datetime
from itertools import accumulate

import sqlalchemy as sa

from sayso.core.bots.messages import MAX_MESSAGE_CHARS, Handling, Message
from sayso.core.bots.record import MAX_CONTINUATIONS, RunRecord
from sayso.core.callers import Caller, Role
from sayso.core.events import EventKind
from sayso.hub.asking import notices
from sayso.hub.ledger import Change, Ledger
from sayso.hub.runs import status
from sayso.hub.runs.records import RunRecords, RunRef
from sayso.store import messages, stops

# Claude Code cuts what a hook adds at 10,000 characters.
_MAX_HINT_CHARS = 2 * MAX_MESSAGE_CHARS
_MAX_REMEMBERED_DELIVERIES = 1_000


def inbox_of(person: str, name: str) -> str:
    """The subject on the bus for the messages to a bot or a run."""
    return f"sayso:messages:{person}:{name}"


class Mailbox:
    def __init__(self, ledger: Ledger, records: RunRecords) -> None:
        self._ledger = ledger
        self._records = records
        self._reserved: set[str] = set()
        # A read that began before a delivery was stored still finds that message waiting.
        self._delivered: deque[str] = deque(maxlen=_MAX_REMEMBERED_DELIVERIES)

    async def reserve_hints(self, ref: RunRef) -> list[Message]:
        """The hints for a run's next step. Each reservation must end in `hand_over`."""

        def read(db: sa.Connection) -> list[Message]:
            return self.due(db, ref) if messages.hints_wait(db, *ref.key) else []

        due = self._unreserved(await self._ledger.try_read(read) or [])
        hints = [each for each in due if each.handling is Handling.STEER and each.run == ref.run]
        sizes = accumulate(len(each.for_model) for each in hints)
        fitting = sum(size <= _MAX_HINT_CHARS for size in sizes)
        return self.reserve(hints[: max(fitting, 1)])

    async def reserve_turn(self, ref: RunRef, record: RunRecord) -> Message | None:
        """The message that keeps a coding agent going at a turn's end, if one may."""
        if record.continuations >= MAX_CONTINUATIONS:
            return None
        due = await self._ledger.try_read(lambda db: self.due(db, ref))
        return next(iter(self.reserve(self._unreserved(due or [])[:1])), None)

    def reserve(self, taken: list[Message]) -> list[Message]:
        self._reserved.update(each.id for each in taken)
        return taken

    async def hand_over(
        self,
        ref: RunRef,
        reserved: Sequence[Message],
        sending: Awaitable[bool],
        *,
        begins_turn: bool = False,
    ) -> bool:
        """Count the messages as delivered if `sending` succeeds. Otherwise they wait again."""
        ids, is_sent = [each.id for each in reserved], False
        try:
            is_sent = await sending
        finally:
            if not is_sent:
                self._reserved.difference_update(ids)
        if not is_sent:
            return False
        self._delivered.extend(ids)
        now = self._ledger.now()

        def edit(record: RunRecord) -> RunRecord:
            return begun(record, reserved[0], now) if begins_turn else _told(record, reserved)

        def effect(change: Change, _: RunRecord) -> None:
            mark_delivered(change, ref, reserved)
            change.on_commit.append(lambda: self._reserved.difference_update(ids))

        self._records.update(ref, edit, effect)
        return True

    def due(self, db: sa.Connection, ref: RunRef) -> list[Message]:
        """What the run may take. A hint that missed its step is about the work just done: first."""

        def is_with_another(message: Message) -> bool:
            if message.run is None or message.run == ref.run:
                return False
            now = self._ledger.now()
            other = status.find(db, Caller(ref.person, Role.AGENT), message.run, now)
            return other is not None and other.is_busy

        waiting = self._unreserved(messages.waiting(db, *ref))
        if not waiting or stops.is_stopped(db, *ref.key):
            return []
        due = (each for each in waiting if not is_with_another(each))
        return sorted(due, key=lambda each: each.handling is not Handling.STEER)

    def _unreserved(self, found: list[Message]) -> list[Message]:
        free = (each for each in found if each.id not in self._reserved)
        return [each for each in free if each.id not in self._delivered]


def begun(record: RunRecord, message: Message, now: datetime) -> RunRecord:
    """The record of a run that begins a turn with `message`."""
    record = record.begin(None if message.handling is Handling.STEER else message.text, now)
    continuations = record.continuations + record.has_hooks
    return _told(record, [message]).replace(continuations=continuations, reported_turn=None)


def mark_delivered(change: Change, ref: RunRef, taken: Sequence[Message]) -> list[Message]:
    for each in taken:
        change.record(EventKind.MESSAGE_CHANGED, ref.run, ref.person, each.bot, delivered=each.id)
    if any(each.from_bot is None for each in taken):  # It has the person's reply.
        notices.close_all(change, *ref.key)
    return messages.set_delivered(change.db, taken, ref.run, change.now)


def _told(record: RunRecord, taken: Sequence[Message]) -> RunRecord:
    for each in taken:
        if each.from_bot is None:
            record = record.replace(expired_hold=None)
        # One that began the turn was recorded then.
        if each.from_bot is None and not record.ends_with("person", each.text):
            record = record.with_said("person", each.text)
    return record
