"""What the hub does with each event that a coding agent's hook reports."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache, partial
from pathlib import Path

from sayso.agents.agent import Agent, Reply
from sayso.agents.events import (
    CallProposed,
    CallResult,
    CallsEnded,
    HookEvent,
    Idling,
    Interrupted,
    PermissionAsked,
    RunEnded,
    SubagentEnded,
    TurnEnded,
    TurnStarted,
)
from sayso.agents.installing import IDLE_SECONDS
from sayso.core.actions import Step
from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.errors import Unavailable
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Report
from sayso.core.text import clip, clip_middle, one_line
from sayso.hub.asking.requests import Requests
from sayso.hub.background import BackgroundWork
from sayso.hub.bots.lifecycle import Runs
from sayso.hub.bots.roster import Roster
from sayso.hub.bus import run_until
from sayso.hub.hooks.held_calls import HeldCalls
from sayso.hub.hooks.last_seen import Hearing
from sayso.hub.ledger import Ledger
from sayso.hub.messages.delivery import Messages
from sayso.hub.model.checks import Checks
from sayso.hub.permits.gate import Gate
from sayso.hub.recall.turn_plan import TurnPlanner
from sayso.hub.runs.context import HookConnection, HookContext
from sayso.hub.runs.resume import ConversationResumer
from sayso.hub.runs.turn_state import TurnState, TurnStates
from sayso.system.paths import project_of

# After a shorter turn the person is most likely still looking at the terminal.
_SHORT_TURN = timedelta(seconds=30)
_MAX_TASK_CHARS = 2_000
_MAX_REPLY_CHARS = 50_000


@dataclass(frozen=True)
class Hooks:
    ledger: Ledger
    background: BackgroundWork
    turns: TurnStates
    requests: Requests
    runs: Runs
    checks: Checks
    holder: HeldCalls
    gate: Gate
    roster: Roster
    messages: Messages
    planner: TurnPlanner
    resumer: ConversationResumer

    @property
    def hearing(self) -> Hearing:
        return self.holder.hearing

    async def handle(
        self, caller: Caller, agent: Agent, event: HookEvent, connection: HookConnection
    ) -> Reply:
        """The agent waits for this, so what cannot change the reply is left to a chore."""
        if isinstance(event.what, CallsEnded):  # Never before a call, whose check has a deadline.
            await self.background.let_catch_up()
        run = caller.run or event.run
        project = _project(event.folder, connection)
        bot, turn = _bot_name(agent.title, project), self.turns.of(caller.person, run)
        context = HookContext(
            caller, agent, bot, run, event.folder, project, connection.origin, turn
        )
        self.hearing.notice(context, event.what)
        if isinstance(event.what, TurnEnded):
            return await self._on_turn_ended(context, event.what)
        self.roster.heard(context, event.what)
        match event.what:
            case CallProposed() | PermissionAsked() as asked if connection.is_resumed:
                judge = partial(self.gate.judge, context, asked.call, only_reads=asked.only_reads)
                return await self.holder.resume(context, asked, connection, judge)
            case CallProposed() as proposed:
                return await self._on_call_proposed(context, proposed, connection)
            case PermissionAsked() as asked:
                return await self._on_permission_asked(context, asked, connection)
            case CallsEnded() as ended:
                return await self._on_calls_ended(context, ended)
            case TurnStarted() as started:
                return await self._on_turn_started(context, started)
            case SubagentEnded() as subagent:
                self._wind_up(context, subagent.id)
            case Interrupted():
                self._wind_up(context, None)
                self.background.queue(self.runs.turn_paused, context)
            case Idling():
                await self._on_idling(context, connection)
            case RunEnded():
                turn.dismiss_idler()
                self.turns.forget(caller.person, run)
                self.background.queue(self.requests.turn_ended, caller.person, run, None)
                self.background.queue(self.runs.conversation_closed, context)
        return None

    async def _on_call_proposed(
        self, context: HookContext, asked: CallProposed, connection: HookConnection
    ) -> Reply:
        pending = context.turn.propose(asked.call)
        judgement = await self.gate.judge(context, asked.call, only_reads=asked.only_reads)
        if judgement.refusal:
            return context.agent.deny(asked, judgement.refusal)
        pending.risk = judgement.risk
        if not (pending.risk and pending.risk.held):
            return context.agent.let_pass(asked, context.run)
        if asked.can_prompt:
            # The prompt comes back as a permission request: one question, shown in both places.
            return context.agent.prompt(f"Sayso: {pending.risk.shown}")
        return await self.holder.ask(context, asked, asked.call, pending, connection)

    async def _on_permission_asked(
        self, context: HookContext, asked: PermissionAsked, connection: HookConnection
    ) -> Reply:
        call, pending = context.turn.claim(asked.call)
        if pending.approval is not None:
            return context.agent.allow(asked, pending.approval)
        if pending.risk is None:
            judgement = await self.gate.judge(context, call, only_reads=asked.only_reads)
            if judgement.refusal:
                return context.agent.deny(asked, judgement.refusal)
            pending.risk = judgement.risk and judgement.risk.model_copy(update={"held": False})
        if await self.gate.allows(context, call, pending.risk):
            return context.agent.allow(asked, None)
        return await self.holder.ask(context, asked, call, pending, connection)

    async def _on_calls_ended(self, context: HookContext, ended: CallsEnded) -> Reply:
        caller, turn, reply = context.caller, context.turn, None
        for each in ended.results:
            if not each.ran and turn.has_finished(each.call):
                continue
            pending = turn.finish(each.call)
            if pending is None or pending.was_asked:
                overtake = self.requests.call_ended
                self.background.queue(overtake, caller.person, context.run, each.call, ran=each.ran)
            if each.interrupted:
                self.roster.heard(context, Interrupted())
                turn.forget_steps(each.call.subagent)
                self.background.queue(self.runs.turn_paused, context)
            elif each.ran:
                reply = await self._words_after(context, each, pending.note if pending else "")
            if each.result is not None:
                step = Step.of(each.call.tool, each.call.input, each.result)
                steps = turn.add_step(step, each.call.subagent)
                self.background.start(
                    self.checks.check_steps(caller, context.bot, context.run, turn, steps)
                )
        return reply

    async def _words_after(self, context: HookContext, ended: CallResult, note: str) -> Reply:
        words = [f"The person allowed this, in Sayso. Their note: {note}"] if note else []
        person, is_main = context.caller.person, ended.call.subagent is None
        if is_main and (hints := await self.messages.hints(person, context.run)):
            context.turn.start_over()
            words.append(hints)
        return context.agent.tell(ended, "\n\n".join(words)) if words else None

    async def _on_turn_started(self, context: HookContext, started: TurnStarted) -> Reply:
        turn, task = context.turn, clip_middle(started.prompt, _MAX_TASK_CHARS)
        if not started.continues:
            turn.begin(task, self.ledger.now())
        elif turn.has_ended:
            turn.begin(turn.task, self.ledger.now())
        stored_task = turn.task and mask_text(turn.task)
        self.background.queue(self.runs.turn_started, context, stored_task)
        if not started.continues and (text := await self.planner.for_prompt(context, task)):
            return context.agent.brief(text)
        return None

    async def _on_turn_ended(self, context: HookContext, ended: TurnEnded) -> Reply:
        person, turn = context.caller.person, context.turn
        can_go_on = ended.can_go_on and not ended.failed
        continuation = await self.messages.continuation(person, context.run) if can_go_on else None
        self.roster.heard(context, replace(ended, still_working=True) if continuation else ended)
        self._wind_up(context, None)
        if continuation:
            turn.start_over()
            return context.agent.keep_going(continuation)
        if ended.still_working:
            self.background.queue(self.runs.turn_paused, context)
            return None
        if turn.has_ended and turn.end_id == ended.id:
            return None
        report = Report(
            bot=context.bot,
            kind=Kind.FAILED if ended.failed else Kind.DONE,
            body=clip_middle(ended.reply, _MAX_REPLY_CHARS),
            run=context.run,
            task=turn.task and mask_text(turn.task),
        )
        self.background.start(self._report(context, report, self._loudness(turn)))
        turn.end(ended.id)
        return None

    def _wind_up(self, context: HookContext, subagent: str | None) -> None:
        self.background.queue(
            self.requests.turn_ended, context.caller.person, context.run, subagent
        )
        context.turn.forget_steps(subagent)

    async def _on_idling(self, context: HookContext, connection: HookConnection) -> None:
        dismissed = context.turn.dismiss_idler()  # Each turn's end brings a new one.
        await connection.hold(IDLE_SECONDS, IDLE_SECONDS, None)
        if text := await run_until(dismissed.wait(), self.resumer.idle(context, connection)):
            await connection.wake(context.agent.as_prompt(text))
        elif self.ledger.bus.is_closed:
            raise Unavailable("the hub is stopping")  # With no last word, the hook comes back.

    def _loudness(self, turn: TurnState) -> Loudness:
        was_short = turn.started_at and self.ledger.now() - turn.started_at < _SHORT_TURN
        return Loudness.UNSHOWN if was_short else Loudness.NORMAL

    async def _report(self, context: HookContext, report: Report, loudness: Loudness) -> None:
        findings = await self.checks.findings(report, loudness)
        await self.background.in_order(self.runs.turn_ended, context, report, findings)


def _project(folder: str, connection: HookConnection) -> str:
    if connection.origin.machine is None:
        return _local_project(folder)
    root = connection.git_root
    return root if root and folder.startswith((f"{root}/", f"{root}\\")) else folder


@lru_cache(maxsize=256)
def _local_project(folder: str) -> str:
    return folder and str(project_of(Path(folder)))


def _bot_name(agent: str, project: str) -> str:
    """Such as "Claude Code · shop-api"."""
    name = one_line(Path(project.replace("\\", "/")).name)
    return clip(f"{agent} · {name}", 200) if name else agent
