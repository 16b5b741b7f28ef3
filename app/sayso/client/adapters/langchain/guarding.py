"""The middleware that guards each tool call."""

from collections.abc import Awaitable, Callable
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import ToolMessage
from langgraph.types import Command

from sayso.client.adapters.checks import Checks, Options, Ruling, wait_for
from sayso.client.adapters.langchain.steering import turn_start, words_of

Outcome = ToolMessage | Command[Any]


class ToolGuard(AgentMiddleware[Any, Any]):
    """Puts each tool call to the rules and the risk check, and reports it to the stuck check."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._checks = Checks(**options)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]
    ) -> Outcome:
        if not (ruling := wait_for(self._check(request))):
            return refused(request, ruling.refusal)
        outcome = handler(request)
        wait_for(self._report(request, outcome))
        return outcome

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        if not (ruling := await self._check(request)):
            return refused(request, ruling.refusal)
        outcome = await handler(request)
        await self._report(request, outcome)
        return outcome

    async def _check(self, request: ToolCallRequest) -> Ruling:
        call = request.tool_call
        return await self._checks.check(call["name"], call["args"], task=_task(request))

    async def _report(self, request: ToolCallRequest, outcome: Outcome) -> None:
        call = request.tool_call
        result = outcome.text if isinstance(outcome, ToolMessage) else outcome.update
        await self._checks.report(call["name"], call["args"], result, task=_task(request))


def refused(request: ToolCallRequest, why: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(why, name=call["name"], tool_call_id=call["id"], status="error")


def _task(request: ToolCallRequest) -> str | None:
    messages = request.state["messages"]
    return None if (at := turn_start(messages)) is None else words_of(messages[at])
