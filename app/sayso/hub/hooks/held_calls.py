"""Keeping a hook waiting while the person decides. A question fails closed."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pydantic import ValidationError

from sayso.agents.agent import Agent, Reply
from sayso.agents.diffs import read_local_file
from sayso.agents.events import CallProposed, PermissionAsked
from sayso.core.actions import Risk, ToolCall
from sayso.core.bots.steps import step_of
from sayso.core.errors import Forbidden, InvalidInput, RateLimited, Unavailable
from sayso.core.permits.permissions import permission_for
from sayso.core.requests import Ask, Request, Status
from sayso.core.teams import team_fields
from sayso.hub.asking.requests import Requests, could_not_ask
from sayso.hub.bus import run_until
from sayso.hub.hooks.recorder import post_prompt
from sayso.hub.leases import Leases
from sayso.hub.ledger import Ledger
from sayso.hub.permits.gate import Gate, Judgement
from sayso.hub.permits.policy import MAX_ALLOWED_COPY_SECONDS
from sayso.hub.runs import transitions
from sayso.hub.runs.context import HookConnection, HookContext
from sayso.hub.runs.records import RunRecords
from sayso.hub.runs.turn_state import PendingCall
from sayso.system.settings_file import SettingsFile

# The hook outlasts the request a little, so that it is the hub that says how it ended.
_GRACE_SECONDS = 2.0
# A permission prompt rides out a restart of the hub. After that the agent's own prompt stands.
_MAX_RECONNECT_SECONDS = 5.0

_UNANSWERED = (
    "Sayso held this call for the person's approval and got none, so it was not run. "
    "Do not reach the same effect another way: go on with other work, or tell them that it waits."
)
_HELD_BEFORE = Risk(level="high", reason="it was held before the hub restarted", held=True)

Asked = CallProposed | PermissionAsked


@dataclass(frozen=True)
class HeldCalls:
    ledger: Ledger
    requests: Requests
    leases: Leases
    settings: SettingsFile
    records: RunRecords
    gate: Gate

    async def ask(
        self,
        context: HookContext,
        asked: Asked,
        call: ToolCall,
        pending: PendingCall,
        connection: HookConnection,
    ) -> Reply:
        key = pending.open_key = context.turn.key_holding(call) or connection.key
        try:
            timeout = self._timeout(context)
            return await self._ask(context, asked, call, pending, connection, key, timeout)
        finally:
            pending.open_key = None

    async def _ask(
        self,
        context: HookContext,
        asked: Asked,
        call: ToolCall,
        pending: PendingCall,
        connection: HookConnection,
        key: str,
        timeout: float,
    ) -> Reply:
        # First, so that whatever fails from here on, the hook knows to deny.
        await self._hold(context, asked, connection, timeout)
        pending.was_asked = True

        def open_request() -> Request:
            is_outside = leaves_sandbox(context, asked)
            permission = permission_for(call, context.folder, pending.risk)
            read_file = read_local_file if context.origin.machine is None else lambda _: None
            ask = Ask(
                **vars(context.agent.show(call, context.folder, read_file)),
                bot=context.bot,
                run=context.run,
                key=key,
                risk=pending.risk,
                preview=pending.preview,
                permission=None if is_outside else permission,
                leaves_sandbox=is_outside,
                project=context.project or None,
                machine=context.origin.machine,
                # Never for a held call: with no opinion from the hook, that would run.
                hides_prompt=isinstance(asked, PermissionAsked) and asked.hides_prompt,
                timeout=timeout,
                **team_fields(connection.environment),
            )
            return self.requests.open(context.caller, ask, hooked=call)[0]

        try:
            request = await asyncio.to_thread(open_request)
        except ValidationError:  # Past the limits of a request, so it could not be shown whole.
            self._leave_to_terminal(
                context, asked, f"a call of {call.tool}, too large to show here"
            )
            return _without_answer(context.agent, asked)
        except (RateLimited, Forbidden, InvalidInput) as error:
            self._leave_to_terminal(context, asked, f"a call of {call.tool}")
            return _without_answer(context.agent, asked, could_not_ask(error))
        request = await self._wait(context, asked, request, connection)
        return await self._act_on(context, asked, call, pending, connection, request)

    async def _act_on(
        self,
        context: HookContext,
        asked: Asked,
        call: ToolCall,
        pending: PendingCall,
        connection: HookConnection,
        request: Request,
    ) -> Reply:
        """A yes waits for the copy, and is asked for again if more would be lost by now."""
        if request.approved and request.preview and request.preview.copy_status:
            await connection.wait(2 * MAX_ALLOWED_COPY_SECONDS)
        if request.approved and (ruling := await self.gate.confirm(context, call, request)):
            is_held = isinstance(asked, CallProposed) or bool(request.risk and request.risk.held)
            pending.risk = ruling.risk.model_copy(update={"held": is_held})
            pending.preview = ruling.preview
            # A second hold does not move the hook's deadline, so this must end by then too.
            left = max(int((request.expires_at - self.ledger.now()).total_seconds()), 1)
            key = _key_after(request)
            return await self._ask(context, asked, call, pending, connection, key, left)
        if request.approved and (refusal := self.gate.stop_refusal(*context.ref.key)):
            return context.agent.deny(asked, refusal)  # The Stop came after the yes.
        _remember(pending, asked, request)
        return _reply(context.agent, asked, request)

    async def resume(
        self,
        context: HookContext,
        asked: Asked,
        connection: HookConnection,
        judge: Callable[[], Awaitable[Judgement]],
    ) -> Reply:
        """A hook that lost its hub is back. Its call stays held, whatever a check would say now."""
        request = await asyncio.to_thread(self._latest_request, context, connection.key)
        if request is None:
            call, pending = context.turn.claim(asked.call)
            # With no risk on it, it could be remembered, or allowed with others unseen.
            if pending.risk is None:
                judgement = await judge()
                if judgement.refusal:
                    return context.agent.deny(asked, judgement.refusal)
                pending.risk, pending.preview = judgement.risk, judgement.preview
            risk = pending.risk
            if isinstance(asked, CallProposed) and not (risk and risk.held):
                pending.risk = _HELD_BEFORE
            return await self.ask(context, asked, call, pending, connection)
        await self._hold(
            context, asked, connection, (request.expires_at - self.ledger.now()).total_seconds()
        )
        request = await self._wait(context, asked, request, connection)
        if not request.approved:
            return _reply(context.agent, asked, request)
        context.turn.finish(asked.call)
        pending = context.turn.propose(asked.call)
        return await self._act_on(context, asked, asked.call, pending, connection, request)

    def _latest_request(self, context: HookContext, key: str) -> Request | None:
        latest = None
        while found := self.requests.by_key(context.caller, context.bot, context.run, key):
            latest, key = found, _key_after(found)
        return latest

    def _timeout(self, context: HookContext) -> float:
        """How long the person has: the setting, or what is left of the agent's longest hold."""
        timeout = self.settings.current.general.agent_timeout
        if (longest := context.agent.max_hold_seconds) is None:
            return timeout
        spent = (self.ledger.now() - context.received_at).total_seconds()
        return max(min(timeout, longest - int(spent)), 1)

    async def _hold(
        self, context: HookContext, asked: Asked, connection: HookConnection, seconds: float
    ) -> None:
        seconds += _GRACE_SECONDS
        reconnect_for = seconds if isinstance(asked, CallProposed) else _MAX_RECONNECT_SECONDS
        await connection.hold(seconds, reconnect_for, _without_answer(context.agent, asked))

    async def _wait(
        self, context: HookContext, asked: Asked, request: Request, connection: HookConnection
    ) -> Request:
        is_prompt, call = isinstance(asked, PermissionAsked), asked.call
        if is_prompt:
            opened = transitions.prompt_opened(call, request.created_at, is_asked_in_sayso=True)
            self.records.update(context.ref, opened)
        with self.leases.hold(request.id):
            ended = await run_until(
                connection.dropped(), self.requests.wait(context.caller, request.id, None)
            )
        if ended and ended.is_open:
            raise Unavailable("the hub is stopping")
        if is_prompt:
            stands = ended is not None and ended.decision is None
            edit = transitions.prompt_left if stands else transitions.prompt_closed
            self.records.update(context.ref, edit(call))
        elif ended:
            expired = ended.id if ended.status is Status.EXPIRED else None
            self.records.update(context.ref, lambda record: record.replace(expired_hold=expired))
            if not ended.approved:  # Most agents never report a call that was denied.
                step = step_of(call, "not-run", self.ledger.now())
                self.records.update(context.ref, lambda record: record.with_step(step))
        if ended:
            return ended
        why = "The agent stopped waiting, or was answered in its terminal."
        return await asyncio.to_thread(self.requests.withdraw, context.caller, request.id, why)

    def _leave_to_terminal(self, context: HookContext, asked: Asked, what: str) -> None:
        if isinstance(asked, PermissionAsked):
            self.records.update(
                context.ref,
                transitions.prompt_opened(asked.call, self.ledger.now(), is_asked_in_sayso=False),
                lambda change, _: post_prompt(change, context, what),
            )


def leaves_sandbox(context: HookContext, asked: Asked) -> bool:
    """By the call itself or, on this machine, by the agent's own files. It blocks."""
    is_readable = bool(asked.transcript) and context.origin.machine is None
    return asked.call.leaves_sandbox or (is_readable and context.agent.escalates(asked))


def _key_after(request: Request) -> str:
    """The key of the request that asks again. A hook that comes back finds it by this."""
    return f"after:{request.id}"


def _remember(pending: PendingCall, asked: Asked, request: Request) -> None:
    if request.approved:
        pending.note = request.note
        if isinstance(asked, PermissionAsked) and pending.id is None:
            pending.early_approval = request
    if isinstance(asked, CallProposed) and request.approved:
        pending.approval = request
    else:
        pending.is_claimed = True  # No prompt can follow, so a later one is for another call.


def _reply(agent: Agent, asked: Asked, request: Request) -> Reply:
    if request.decision is None:
        return _without_answer(agent, asked)
    if request.approved:
        return agent.allow(asked, request)
    note = f" Their note: {request.note}" if request.note else ""
    return agent.deny(asked, f"The person said no to this, in Sayso.{note}")


def _without_answer(agent: Agent, asked: Asked, why: str = _UNANSWERED) -> Reply:
    """A held call is denied; a permission prompt is left to the agent's terminal."""
    return agent.deny(asked, why) if isinstance(asked, CallProposed) else None
