"""Sending a message: whom it is for, and whether it steers their turn or is one of its own."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from sayso.core.bots.messages import Handling, Message, Outgoing
from sayso.core.bots.record import MAX_CONTINUATIONS, Phase, RunRecord
from sayso.core.callers import Caller, Role
from sayso.core.errors import Conflict, NotFound
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.text import one_line
from sayso.decider.decider import Decider
from sayso.decider.jobs import STEER_SPLIT
from sayso.hub.background import BackgroundWork
from sayso.hub.ledger import Ledger
from sayso.hub.messages.mailbox import Mailbox, begun, inbox_of
from sayso.hub.runs import status
from sayso.hub.runs.records import RunRecords, RunRef
from sayso.hub.runs.resume import ConversationResumer
from sayso.hub.runs.status import RunSnapshot
from sayso.store import messages, run_activity, run_records
from sayso.store.scope import slot_of

MAX_WAITING_MESSAGES = 50


@dataclass(frozen=True)
class Recipient:
    person: str
    bot: str
    run: str | None = None
    is_any_run: bool = True


def sender_of(caller: Caller, named: str | None) -> str | None:
    """The bot whose words they are. Only an approver's token speaks as the person."""
    if caller.role is Role.APPROVER:
        return None
    return caller.default_bot if caller.run else named or caller.default_bot


@dataclass
class Sender:
    _ledger: Ledger
    _background: BackgroundWork
    _records: RunRecords
    _mailbox: Mailbox
    _decider: Decider
    _resumer: ConversationResumer

    def __post_init__(self) -> None:
        self._locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def send(
        self, caller: Caller, outgoing: Outgoing, room: str | None = None, *, is_hint: bool = False
    ) -> Message:
        """In a room, `to` is a bot, which need not have been seen yet.

        With `is_hint`, the message is known to be about the bot's own task.
        """
        to = await self._records.when_stored(
            partial(self._recipient, caller, outgoing.to, bool(room))
        )
        from_bot = sender_of(caller, outgoing.bot)
        slot = slot_of(caller.person, from_bot or "", None, outgoing.key)
        # One at a time, or a quick verdict would overtake a slow one.
        async with self._locks.setdefault((to.person, to.run or to.bot), asyncio.Lock()):
            found = await asyncio.to_thread(self._snapshot, to)
            handling, probability = await self._split(found, outgoing.text, is_hint)
            message = Message(
                id=long_id(),
                bot=to.bot,
                run=to.run,
                text=outgoing.text,
                from_bot=from_bot,
                room=room,
                handling=handling,
                probability=probability,
                created_at=self._ledger.now(),
            )
            message = await asyncio.to_thread(self._store, caller, to, message, slot)
            if to.run and message.delivered_at is None:
                await self.resume(to.person, to.run, by_person=from_bot is None)
        return message

    async def resume(self, person: str, run: str, *, by_person: bool) -> None:
        """Have an idle coding agent begin on the first message that waits for it."""

        def begin() -> tuple[RunRecord, Message] | None:
            with self._ledger.change() as change:
                record = run_records.find(change.db, person, run, lock=True)
                if record is None or not record.has_hooks or record.phase is Phase.WORKING:
                    return None
                if by_person:
                    record = record.replace(continuations=0)
                elif record.phase is Phase.GONE or record.continuations >= MAX_CONTINUATIONS:
                    return None  # Only the person reopens a conversation, or goes past the cap.
                ref = RunRef(person, run, record.bot)
                if not (due := self._mailbox.due(change.db, ref)):
                    return None
                self._records.amend(change, ref, lambda _: begun(record, due[0], change.now))
            return record, self._mailbox.reserve(due[:1])[0]

        if taken := await self._records.when_stored(begin):
            # Resuming a conversation can take a minute, which the sender need not wait for.
            self._background.start(self._hand_over(person, *taken))

    async def turn_ended(self, ref: RunRef) -> None:
        """A coding agent's turn has ended with no message to keep it going."""
        if await self._ledger.try_read(lambda db: messages.waiting(db, *ref)) == []:
            self._records.update(ref, _counted_afresh)
        else:
            await self.resume(*ref.key, by_person=False)

    async def _hand_over(self, person: str, before: RunRecord, message: Message) -> None:
        ref = RunRef(person, before.run, before.bot)
        resuming = self._resumer.resume(person, before.run, message.for_model)
        if not await self._mailbox.hand_over(ref, [message], resuming):
            restored = ("phase", "since", "task", "dialogue", "changed_files", "continuations")
            as_it_was = {name: getattr(before, name) for name in restored}
            self._records.update(ref, lambda record: record.replace(**as_it_was))

    async def _split(
        self, found: RunSnapshot | None, text: str, is_hint: bool
    ) -> tuple[Handling, float | None]:
        if found is None or not found.is_busy:
            return Handling.TURN, None
        if is_hint or not found.record.task:
            return Handling.STEER, None
        case = STEER_SPLIT.case({"running_task": found.record.task, "new_message": text})
        verdict = await self._decider.decide(STEER_SPLIT, case)
        odds = verdict.probabilities
        handling = Handling.SEPARATE if verdict.result == "separate" else Handling.STEER
        return handling, STEER_SPLIT.probability(odds) if odds else None

    def _recipient(self, caller: Caller, name: str, is_in_room: bool) -> Recipient:
        now, caller = self._ledger.now(), replace(caller, run=None)
        with self._ledger.read() as db:
            runs = [each for each in status.live(db, caller, now) if each.record.bot == name]
            if not (runs or is_in_room) and (found := status.find(db, caller, name, now)):
                bot = found.record.bot
                return Recipient(found.person, bot, name, is_any_run=bot == name)
            conversations = [each.record.run for each in runs if each.record.has_hooks]
            if len(conversations) > 1 and not is_in_room:
                listed = ", ".join(sorted(conversations))
                raise Conflict(f"{one_line(name)} has several runs; name one of them: {listed}")
            if runs:
                latest = max(runs, key=lambda each: (each.is_busy, each.record.heard_at))
                return Recipient(latest.person, name, latest.record.run)
            last = run_records.latest_of_bot(db, caller, name, now - status.REMEMBERED)
            if last and last.record.has_hooks:
                return Recipient(last.person, name, last.record.run)
            if (person := run_activity.owner_of_bot(db, caller, name)) or is_in_room:
                return Recipient(person or caller.person, name)
        raise NotFound(f"there is no bot or run named {one_line(name)}")

    def _snapshot(self, to: Recipient) -> RunSnapshot | None:
        if to.run is None:
            return None
        with self._ledger.read() as db:
            return status.find(db, Caller(to.person, Role.AGENT), to.run, self._ledger.now())

    def _store(self, caller: Caller, to: Recipient, message: Message, slot: str | None) -> Message:
        with self._ledger.change() as change:
            db = change.db
            if slot and (first := messages.find_by_slot(db, slot)):
                return first
            waiting = messages.waiting(db, to.person, to.run, to.bot)
            # Counted apart, so that bots cannot crowd the person out.
            alike = [each for each in waiting if bool(each.from_bot) == bool(message.from_bot)]
            if len(alike) >= MAX_WAITING_MESSAGES:
                raise Conflict(
                    f"{MAX_WAITING_MESSAGES} messages wait for {one_line(to.bot)} already"
                )
            messages.add(db, to.person, message, slot, is_for_any_run=to.is_any_run)
            actor = message.from_bot or caller.shown_name
            subject = to.run or to.bot
            change.record(EventKind.MESSAGE_CHANGED, subject, to.person, actor, sent=message.id)
            change.subjects |= {inbox_of(to.person, name) for name in (subject, to.bot)}
        return message


def _counted_afresh(record: RunRecord) -> RunRecord:
    return record if record.phase is Phase.WORKING else record.replace(continuations=0)
