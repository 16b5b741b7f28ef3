"""The OpenAI Agents SDK: its tool approvals, answered in Sayso, and a guardrail for the rest."""

import asyncio
import json
from typing import Any, Unpack

from agents import (
    Agent,
    Runner,
    RunResult,
    RunResultStreaming,
    RunState,
    ToolApprovalItem,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)

from sayso.client.adapters.checks import Checks, Options, Ruling
from sayso.core.permits.rules import Tier


class Approvals:
    """Asks the person about an agent's tool approvals. For its arguments, see `Options`.

    Give its `guardrail` to a tool that has no `needs_approval`, to apply the rules and the risk
    check.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._checks = Checks(**options)
        self.guardrail: ToolInputGuardrail[Any] = ToolInputGuardrail(self._guard, name="sayso")

    async def run(self, agent: Agent[Any], input: Any, **kwargs: Any) -> RunResult:
        """Run `Runner.run`, resuming after each approval, and return the final result.

        `input` may be a state that was saved earlier.
        """
        while (result := await Runner.run(agent, input, **kwargs)).interruptions:
            input = await self.answer(result)
        return result

    async def answer(self, result: RunResult | RunResultStreaming) -> RunState[Any]:
        """Decide each of the result's interruptions, and return the state to resume with."""
        state = result.to_state()
        rulings = await asyncio.gather(*map(self._check, result.interruptions))
        for item, ruling in zip(result.interruptions, rulings, strict=True):
            if ruling:
                state.approve(item)
            else:
                state.reject(item, rejection_message=ruling.refusal)
        return state

    async def _check(self, item: ToolApprovalItem) -> Ruling:
        # A shell or patch call has no `arguments`, and must still be shown whole.
        arguments = item.raw_item if item.arguments is None else _parsed(item.arguments)
        return await self._checks.check(item.name or "tool", arguments, Tier.MEDIUM)

    async def _guard(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        call = data.context
        if not call.is_tool_approved(call.tool_name, call.tool_call_id):
            ruling = await self._checks.check(call.tool_name, _parsed(call.tool_arguments))
            if not ruling:
                return ToolGuardrailFunctionOutput.reject_content(ruling.refusal)
        return ToolGuardrailFunctionOutput.allow()


def _parsed(arguments: str) -> object:
    try:
        return json.loads(arguments)
    except (ValueError, RecursionError):
        return arguments
