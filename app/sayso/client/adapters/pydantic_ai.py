"""A Pydantic AI capability: tool approvals are answered in Sayso, inside the run."""

import asyncio
from typing import Any, Unpack

from pydantic_ai import DeferredToolRequests, DeferredToolResults, RunContext, ToolDenied
from pydantic_ai.capabilities import AbstractCapability, ValidatedToolArgs, WrapToolExecuteHandler
from pydantic_ai.exceptions import ApprovalRequired, CallDeferred, ToolFailed
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from sayso.client.adapters.checks import Checks, Options
from sayso.core.permits.rules import Tier


class Approvals(AbstractCapability[Any]):
    """Asks the person about tools that require approval. For its arguments, see `Options`.

    Other tools are checked against the rules and the risk check.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        super().__init__()
        self._checks = Checks(**options)

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        async def decide(call: ToolCallPart) -> tuple[str, bool | ToolDenied]:
            ruling = await self._checks.check(
                call.tool_name, call.args_as_dict(), Tier.MEDIUM, task=_task(ctx)
            )
            return call.tool_call_id, True if ruling else ToolDenied(ruling.refusal)

        approvals = dict(await asyncio.gather(*map(decide, requests.approvals)))
        return requests.build_results(approvals=approvals) if approvals else None

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        name, arguments, task = call.tool_name, call.args_as_dict(), _task(ctx)
        if not (
            ctx.tool_call_approved
            or (ruling := await self._checks.check(name, arguments, task=task))
        ):
            raise ToolFailed(ruling.refusal)
        try:
            result = await handler(args)
        except (ApprovalRequired, CallDeferred):
            raise
        except Exception as error:  # A failure that repeats is the surest sign of a loop.
            await self._checks.report(name, arguments, f"Error: {error}", task=task)
            raise
        await self._checks.report(name, arguments, result, task=task)
        return result


def _task(ctx: RunContext[Any]) -> str | None:
    return ctx.prompt if isinstance(ctx.prompt, str) else None
