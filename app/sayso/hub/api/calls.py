"""Routes for the calls and steps of bots that have no hooks."""

from asyncio import to_thread

from sayso.agents.showing import any_call
from sayso.core.actions import Step, ToolCall
from sayso.core.calls import CallCheck, CheckedCall, StepReport
from sayso.core.requests import Ask
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS, Call, Routes

routes = Routes()


@routes.add("POST", "/v1/calls", BOTS)
async def check_call(call: Call) -> CheckedCall:
    """Put a tool call through the risk check. If it is held, wait on the request given back."""
    hub, check = call.hub, parse(CallCheck, await call.from_bot())
    tool_call = ToolCall(check.tool, check.input)
    run = call.caller.own_run(check.run)
    risk = None
    if check.key:  # A retry of a held call stays held, whatever a check would say now.
        first = await to_thread(hub.requests.by_key, call.caller, check.bot, run, check.key)
        risk = first.risk if first else None
    risk = risk or await hub.watcher.risk_of(tool_call, check.task, check.folder)
    if not (risk and risk.held):
        return CheckedCall(risk=risk)
    ask = Ask(
        **vars(any_call(tool_call, check.folder or "")),
        **check.model_dump(include={"bot", "run", "key", "timeout"}),
        risk=risk,
    )
    request, _ = await to_thread(hub.requests.open, call.caller, ask)
    return CheckedCall(risk=risk, request=request)


@routes.add("POST", "/v1/steps", BOTS)
async def report_step(call: Call) -> dict[str, bool]:
    """Report a finished call. The person is told, once a turn, if the run goes in circles."""
    hub, report = call.hub, parse(StepReport, await call.from_bot())
    run = call.caller.own_run(report.run) or report.bot
    turn = hub.turns.of(call.caller.person, run)
    if report.task and report.task != turn.task:
        turn.begin(report.task, hub.ledger.now())
    steps = turn.add_step(Step.of(report.tool, report.input, report.result), None)
    await hub.watcher.check_steps(call.caller, report.bot, run, turn, steps)
    return {"stuck": turn.is_stuck}
