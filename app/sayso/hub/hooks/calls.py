"""A coding agent's tool calls: before each runs, at its permission prompt, and after it."""

from dataclasses import dataclass
from functools import partial

from sayso import look
from sayso.agents.agent import Reply
from sayso.agents.events import CallProposed, CallResult, CallsEnded, PermissionAsked
from sayso.core.requests import Request
from sayso.hub.activity import ActivityLog
from sayso.hub.asking import requests
from sayso.hub.background import BackgroundWork
from sayso.hub.hooks.held_calls import Asked, HeldCalls, leaves_sandbox
from sayso.hub.messages.mailbox import Mailbox
from sayso.hub.model.checks import Checks
from sayso.hub.permits.gate import Gate, Judgement
from sayso.hub.permits.policy import MAX_ALLOWED_COPY_SECONDS
from sayso.hub.runs.context import HookConnection, HookContext
from sayso.hub.runs.records import RunRecords
from sayso.hub.runs.step_history import step_of
from sayso.system.threads import in_daemon_thread


@dataclass(frozen=True)
class CallHooks:
    background: BackgroundWork
    records: RunRecords
    gate: Gate
    held_calls: HeldCalls
    checks: Checks
    mailbox: Mailbox
    activity: ActivityLog

    async def proposed(
        self, context: HookContext, asked: CallProposed, connection: HookConnection
    ) -> Reply:
        allowed = context.turn.take_allowed(asked.call) if context.agent.prompts_first else None
        pending = context.turn.propose(asked.call)
        judgement = await self.gate.judge(context, asked.call, only_reads=asked.only_reads)
        if judgement.refusal:
            self.activity.log(context, asked.call, judgement.logged)
            return context.agent.deny(asked, judgement.refusal)
        pending.risk, pending.preview = judgement.risk, judgement.preview
        if allowed:
            pending.note = allowed.note
        if not (pending.risk and pending.risk.held):
            await connection.reply(passed := context.agent.let_pass(asked, context.run))
            self.activity.log(context, asked.call, judgement.logged)  # The agent need not wait.
            return passed
        if allowed and _covers(allowed, judgement):
            return context.agent.let_pass(asked, context.run)
        if asked.can_prompt:
            # The prompt comes back as a permission request: one question, shown in both places.
            prompt = context.agent.prompt(f"Sayso: {pending.risk.shown}")
            if pending.preview and pending.preview.copy_status == "will-keep":
                await connection.hold(MAX_ALLOWED_COPY_SECONDS, 0, prompt)
                await self.gate.prepare(context, asked.call, pending.risk)
            return prompt
        return await self.held_calls.ask(context, asked, asked.call, pending, connection)

    async def permission_asked(
        self, context: HookContext, asked: PermissionAsked, connection: HookConnection
    ) -> Reply:
        call, pending = context.turn.claim(asked.call)
        if pending.approval is not None:
            return context.agent.allow(asked, pending.approval)
        if pending.risk is None:
            judgement = await self.gate.judge(context, call, only_reads=asked.only_reads)
            if judgement.refusal:
                self.activity.revise(context, call, judgement.logged)
                return context.agent.deny(asked, judgement.refusal)
            pending.risk = judgement.risk and judgement.risk.model_copy(update={"held": False})
        is_high = pending.risk is not None and pending.risk.level == "high"
        if not is_high and await _is_left_to_agent(context, asked):
            return None
        passing = None
        if not await in_daemon_thread(leaves_sandbox, context, asked):
            passing = await self.gate.allows(context, call, pending.risk)
        if not (pending.risk and pending.risk.held):  # A held call has no row.
            self.activity.revise(context, call, passing)
        if passing:
            return context.agent.allow(asked, None)
        if pending.risk:
            pending.preview = await self.gate.prepare(context, call, pending.risk)
        return await self.held_calls.ask(context, asked, call, pending, connection)

    async def resumed(
        self, context: HookContext, asked: Asked, connection: HookConnection
    ) -> Reply:
        judge = partial(self.gate.judge, context, asked.call, only_reads=asked.only_reads)
        return await self.held_calls.resume(context, asked, connection, judge)

    async def ended(
        self, context: HookContext, ended: CallsEnded, connection: HookConnection
    ) -> Reply:
        await self.background.let_catch_up()  # Never before a call, whose check has a deadline.
        turn, reply = context.turn, None
        for each in ended.results:
            if not each.ran and turn.has_finished(each.call):
                continue
            pending = turn.finish(each.call)
            if pending is None or pending.was_asked:
                self._end_its_request(context, each)
            if each.interrupted:
                turn.forget_steps(each.call.subagent)
            elif each.ran:
                reply = await self._tell(context, each, pending.note if pending else "", connection)
            if each.result is not None:
                steps = turn.add_step(step_of(each), each.call.subagent)
                self.background.start(
                    self.checks.check_steps(context.caller, context.record, turn, steps)
                )
        if ended.ends_batch and ended.results:
            turn.end_batch(ended.results[0].call.subagent)
        return reply

    def _end_its_request(self, context: HookContext, ended: CallResult) -> None:
        (person, run), call, ran = context.ref.key, ended.call, ended.ran
        self.records.write(
            context.ref,
            lambda change, _: requests.call_ended(change, person, run, call, ran=ran),
        )

    async def _tell(
        self, context: HookContext, ended: CallResult, note: str, connection: HookConnection
    ) -> Reply:
        """What the model reads beside the call's result: the person's note, and their hints."""
        words = [f"The person allowed this, in Sayso. Their note: {note}"] if note else []
        hints = [] if ended.call.subagent else await self.mailbox.reserve_hints(context.ref)
        words += [each.for_model for each in hints]
        reply = context.agent.tell(ended, "\n\n".join(words)) if words else None

        async def send() -> bool:
            return reply is not None and await connection.reply(reply)

        if hints and await self.mailbox.hand_over(context.ref, hints, send()):
            context.turn.start_over()
        return reply


def _covers(yes: Request, held: Judgement) -> bool:
    """Whether an earlier yes was to this much. Other calls may have run since it was given."""
    was_grave = yes.risk is not None and yes.risk.level == "high"
    return was_grave and not look.shows_more(held.preview, yes.preview)


async def _is_left_to_agent(context: HookContext, asked: PermissionAsked) -> bool:
    """Whether the person has the agent review its own prompts. Another machine does not tell."""
    is_readable = bool(asked.transcript) and context.origin.machine is None
    return is_readable and await in_daemon_thread(context.agent.reviews_itself, asked)
