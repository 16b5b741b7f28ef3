"""The turns of bots that have no hooks, which report their own tasks and steps."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from sayso.core.actions import Step, ToolCall
from sayso.core.bots.messages import Message
from sayso.core.bots.record import Edit, Phase, RunRecord
from sayso.core.bots.roster import Taker
from sayso.core.bots.steps import step_of
from sayso.core.callers import Caller
from sayso.core.calls import StepReport
from sayso.core.events import EventKind
from sayso.hub.background import BackgroundWork
from sayso.hub.bots.roster import Roster
from sayso.hub.ledger import Change, Ledger
from sayso.hub.messages.mailbox import Mailbox, begun, inbox_of, mark_delivered
from sayso.hub.model.checks import Checks
from sayso.hub.runs.liveness import process_of
from sayso.hub.runs.records import Effect, RunRecords, RunRef
from sayso.hub.runs.turn_state import TurnStates
from sayso.store import messages


class BotCall(NamedTuple):
    """A bot's call to the hub about one of its runs."""

    caller: Caller
    ref: RunRef
    pid: int | None  # Its run leaves the list when this process ends.
    is_connected: Callable[[], Awaitable[bool]]


def ref_of(caller: Caller, about: Taker | StepReport) -> RunRef:
    return RunRef(caller.person, caller.own_run(about.run) or about.bot, about.bot)


@dataclass(frozen=True)
class BotTurns:
    ledger: Ledger
    background: BackgroundWork
    records: RunRecords
    turns: TurnStates
    roster: Roster
    checks: Checks
    mailbox: Mailbox

    async def begin(self, call: BotCall, task: str) -> None:
        """The run is busy with a task, against which new messages are judged."""
        now = self.ledger.now()
        self.turns.of(*call.ref.key).start_over()
        self._update(call, lambda record: record.begin(task, now))
        await asyncio.to_thread(self.records.store)

    async def report_step(self, call: BotCall, report: StepReport) -> bool:
        """Record a finished call, and return whether the turn goes in circles."""
        await self.background.let_catch_up()
        now, turn, task = self.ledger.now(), self.turns.of(*call.ref.key), report.task
        step = Step.of(report.tool, report.input, report.result)
        shown = step_of(ToolCall(step.tool, step.input), "ok", now)

        def edit(record: RunRecord) -> RunRecord:
            started = record.begin(task, now)
            is_new = started.task != record.task or record.phase is not Phase.WORKING
            return (started if is_new else record).with_step(shown)

        def announce(change: Change, _: RunRecord) -> None:  # This step may be its way out.
            change.announce(EventKind.ROSTER_CHANGED, call.ref.run, call.ref.person)

        before = await self.records.current(call.ref)
        record = self._update(call, edit, announce if turn.is_stuck else None)
        if record.task != before.task:
            turn.start_over()
        await self.checks.check_steps(call.caller, record, turn, turn.add_step(step, None))
        return turn.is_stuck

    async def take_hints(self, call: BotCall) -> list[Message]:
        """The messages that steer the running turn."""
        hints = await self.mailbox.reserve_hints(call.ref)
        if not (hints and await self.mailbox.hand_over(call.ref, hints, call.is_connected())):
            return []
        self.turns.of(*call.ref.key).start_over()
        delivered = {"delivered_at": self.ledger.now(), "run": call.ref.run}
        return [each.model_copy(update=delivered) for each in hints]

    async def next_message(self, call: BotCall, seconds: float) -> Message | None:
        """End the running turn, and wait for the message that begins the next."""
        ref, now = call.ref, self.ledger.now()
        self._update(call, lambda record: record.rest(now))

        async def take() -> Message | None:
            if not await call.is_connected():
                return None
            message = await self.records.when_stored(lambda: self._take(ref))
            if message and not await call.is_connected():
                await asyncio.to_thread(self._put_back, ref, message)
                return None
            return message

        subjects = {inbox_of(ref.person, name) for name in (ref.run, ref.bot)}
        if message := await self.ledger.bus.wait_until(subjects, take, seconds):
            self.turns.of(*ref.key).start_over()
        return message

    def _take(self, ref: RunRef) -> Message | None:
        """In one transaction, since another run of the bot may wait for the same message."""
        with self.ledger.read() as db:  # So that finding nothing keeps no writer waiting.
            if not self.mailbox.due(db, ref):
                return None
        with self.ledger.change() as change:
            if not (due := self.mailbox.due(change.db, ref)):
                return None
            self.records.amend(change, ref, lambda record: begun(record, due[0], change.now))
            return mark_delivered(change, ref, due[:1])[0]

    def _put_back(self, ref: RunRef, message: Message) -> None:
        with self.ledger.change() as change:
            messages.set_delivered(change.db, [message], ref.run, None)
            self.records.amend(change, ref, lambda record: record.rest(change.now))
            change.announce(EventKind.MESSAGE_CHANGED, ref.run, ref.person)
            change.subjects.add(inbox_of(ref.person, ref.bot))

    def _update(self, call: BotCall, edit: Edit, effect: Effect | None = None) -> RunRecord:
        self.roster.watch(process := process_of(call.pid))
        return self.records.update(
            call.ref,
            lambda record: edit(record if record.has_hooks else record.replace(process=process)),
            effect,
        )
