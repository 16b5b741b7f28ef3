"""A coding agent's turns: their start, their end, and the wait between them."""

import asyncio
import time
from asyncio import to_thread
from dataclasses import dataclass, replace
from datetime import timedelta

from sayso.agents.agent import Reply
from sayso.agents.events import TurnEnded, TurnStarted
from sayso.agents.installing import IDLE_SECONDS
from sayso.core.bots.record import MAX_TASK_CHARS, Phase, RunRecord
from sayso.core.credentials import mask_and_clip
from sayso.core.errors import Unavailable
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Report
from sayso.core.text import clip_middle
from sayso.hub.background import BackgroundWork
from sayso.hub.bots import lifecycle
from sayso.hub.bus import run_until
from sayso.hub.copies import Copies
from sayso.hub.hooks.recorder import Recorder
from sayso.hub.ledger import Change, Ledger
from sayso.hub.messages.mailbox import Mailbox
from sayso.hub.messages.sending import Sender
from sayso.hub.model.endings import Endings, TurnFacts
from sayso.hub.recall.turn_plan import TurnPlanner
from sayso.hub.runs.context import HookConnection, HookContext
from sayso.hub.runs.resume import ConversationResumer
from sayso.hub.runs.schedule import Ending
from sayso.system.threads import in_daemon_thread

# After a shorter turn the person is most likely still looking at the terminal.
_SHORT_TURN = timedelta(seconds=30)
_MAX_REPLY_CHARS = 50_000


@dataclass(frozen=True)
class TurnHooks:
    ledger: Ledger
    background: BackgroundWork
    recorder: Recorder
    endings: Endings
    planner: TurnPlanner
    mailbox: Mailbox
    sender: Sender
    resumer: ConversationResumer
    copies: Copies

    async def started(self, context: HookContext, started: TurnStarted) -> Reply:
        context.turn.begin(started)
        if started.continues:
            return None
        text = await self.planner.for_prompt(context, clip_middle(started.prompt, MAX_TASK_CHARS))
        return context.agent.brief(text) if text else None

    async def ended(
        self, context: HookContext, ended: TurnEnded, connection: HookConnection
    ) -> Reply:
        before, can_go_on = context.record, ended.can_go_on and not ended.failed
        if can_go_on and await self._keep_going(context, ended, connection):
            return None
        context = self.recorder.record(context, ended)
        if ended.still_working:  # In the background, so it can be woken meanwhile.
            self.recorder.records.write(
                context.ref,
                lambda change, _: lifecycle.rest(change, *context.ref.key),
            )
        elif not before.has_reported(ended.id):
            turn = context.turn
            facts = TurnFacts(turn.history.steps, turn.history.is_whole, turn.schedule.is_tick)
            self.background.start(self._report(context, ended, before, facts))
        if can_go_on:  # For a message that came just too late.
            self.background.start(self.sender.turn_ended(context.ref))
        return None

    async def idling(self, context: HookContext, connection: HookConnection) -> Reply:
        dismissed = context.turn.end_idle_wait()  # Each turn's end brings a new one.
        await connection.hold(IDLE_SECONDS, IDLE_SECONDS, None)
        if text := await run_until(dismissed.wait(), self.resumer.idle(context, connection)):
            await connection.wake(context.agent.as_prompt(text))
        elif self.ledger.bus.is_closed:
            raise Unavailable("the hub is stopping")  # With no last word, the hook comes back.
        return None

    async def _keep_going(
        self, context: HookContext, ended: TurnEnded, connection: HookConnection
    ) -> bool:
        """Whether the hook took a message, with which the agent goes on."""
        if (message := await self.mailbox.reserve_turn(context.ref, context.record)) is None:
            return False

        async def send() -> bool:
            if is_sent := await connection.reply(context.agent.keep_going(message.for_model)):
                self.recorder.record(context, replace(ended, still_working=True))
                context.turn.start_over()
            return is_sent

        return await self.mailbox.hand_over(context.ref, [message], send(), begins_turn=True)

    async def _with_reply(self, context: HookContext, ended: TurnEnded) -> TurnEnded:
        """Fill in a reply that the payload left out, from the record or the agent's transcript."""
        if ended.reply or ended.failed:
            return ended
        reply = ""
        if context.origin.machine is None:
            read = context.agent.final_reply
            reply = await in_daemon_thread(read, ended, context.run, time.time())
        if reply:
            self.recorder.records.update(
                context.ref, lambda record: record.with_said("agent", reply)
            )
        elif (dialogue := context.record.dialogue) and dialogue[-1].by == "agent":
            reply = dialogue[-1].text
        return replace(ended, reply=reply)

    async def _report(
        self, context: HookContext, ended: TurnEnded, before: RunRecord, facts: TurnFacts
    ) -> None:
        ended = await self._with_reply(context, ended)
        report = Report(
            bot=context.bot,
            kind=Kind.FAILED if ended.failed else Kind.DONE,
            body=mask_and_clip(ended.reply, _MAX_REPLY_CHARS),
            run=context.run,
            task=before.task,
        )
        is_timed = before.phase is Phase.WORKING and before.turn_count > 0
        was_short = is_timed and self.ledger.now() - before.since < _SHORT_TURN
        loudness = Loudness.UNSHOWN if was_short and not facts.is_tick else Loudness.NORMAL
        await self.endings.wait_for_model()
        findings = await self.endings.findings(report, loudness, facts)
        ending = await asyncio.to_thread(Ending.of, report, findings, facts.steps)
        is_repeat = context.turn.schedule.is_repeat(ending) and facts.is_tick

        if kept := await to_thread(self.copies.mention, context.run, before.since):
            report = report.model_copy(update={"body": f"{report.body}\n\n{kept}".lstrip()})

        def conclude(change: Change, _: RunRecord) -> None:
            if is_repeat:
                lifecycle.rest(change, *context.ref.key)
            else:
                lifecycle.turn_ended(change, context, report, findings, began_at=before.since)

        self.recorder.records.write(context.ref, conclude)
