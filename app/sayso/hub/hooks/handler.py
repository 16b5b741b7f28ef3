"""What the hub does with each event that a coding agent's hook reports."""

from dataclasses import dataclass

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
from sayso.core.callers import Caller
from sayso.hub.hooks.calls import CallHooks
from sayso.hub.hooks.recorder import Recorder
from sayso.hub.hooks.turns import TurnHooks
from sayso.hub.runs.context import HookConnection


@dataclass(frozen=True)
class Hooks:
    recorder: Recorder
    calls: CallHooks
    turns: TurnHooks

    async def handle(
        self, caller: Caller, agent: Agent, event: HookEvent, connection: HookConnection
    ) -> Reply:
        """The agent waits for this, so whatever cannot change the reply is done afterwards."""
        context, what = await self.recorder.context(caller, agent, event, connection), event.what
        match what:
            case Idling():
                return await self.turns.idling(context, connection)
            case TurnStarted():
                what = context.turn.schedule.recognise(what, context.record)
                what = await self.recorder.attributed(context, what)
            case TurnEnded():  # How it is recorded depends on whether a message keeps it going.
                return await self.turns.ended(context, what, connection)
            case CallProposed(call=call) if not agent.reports_failures:
                if context.turn.is_pending(call):  # Its earlier try never ended, and so failed.
                    failure = CallsEnded((CallResult(call, "", ran=False, failed=True),))
                    context = self.recorder.record(context, failure)
                    await self.calls.ended(context, failure, connection)
        context = self.recorder.record(context, what)
        match what:
            case CallProposed() | PermissionAsked() if connection.is_resumed:
                return await self.calls.resumed(context, what, connection)
            case CallProposed():
                return await self.calls.proposed(context, what, connection)
            case PermissionAsked():
                return await self.calls.permission_asked(context, what, connection)
            case CallsEnded():
                return await self.calls.ended(context, what, connection)
            case TurnStarted():
                return await self.turns.started(context, what)
            case SubagentEnded():
                context.turn.forget_steps(what.id)
            case Interrupted():
                context.turn.forget_steps(None)
            case RunEnded():
                context.turn.end_idle_wait()
                self.recorder.turns.forget(*context.ref.key)
        return None
