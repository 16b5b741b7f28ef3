"""Routes for runs, and for the calls and steps of bots that have no hooks."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.agents.showing import any_call
from sayso.core.actions import Step, ToolCall
from sayso.core.requests import Ask
from sayso.core.runs import CallCheck, CheckedCall, Exit, Launch, Run, RunStatus, StepReport
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, Call, Routes, respond
from sayso.hub.api.streaming import Stream, Write
from sayso.hub.racing import unless
from sayso.hub.runs import exit_report

routes = Routes()


@routes.add("POST", "/v1/runs", BOTS)
async def launch_run(call: Call) -> Response:
    """Start a run, and get a token that is good for that run alone."""
    launch = parse(Launch, await call.from_bot())
    return respond(await to_thread(call.hub.runs.launch, call.caller, launch), 201)


@routes.add("GET", "/v1/runs/{run}", BOTS_AND_PEOPLE)
async def get_run(call: Call) -> Run:
    """A run's status, and its outcome if it was found to be blocked."""
    return await _run(call)


@routes.add("GET", "/v1/runs/{run}/hold", BOTS)
async def hold_run(call: Call) -> Stream:
    """The launcher keeps this open. If it drops before the run's exit, the run has failed."""
    hub, run = call.hub, await _run(call)

    async def ended() -> bool:
        with hub.ledger.bus.watch(run.id) as watch:
            while not hub.ledger.bus.is_closed and (await _run(call)).status is RunStatus.WORKING:
                await watch.wait()
        return True

    async def hold(write: Write) -> None:
        with hub.leases.hold(run.id):
            await write(b"held\n")
            if not await unless(call.dropped(), ended()):
                await to_thread(hub.runs.lost, call.caller.person, run.id)

    return Stream(hold, "text/plain")


@routes.add("POST", "/v1/runs/{run}/exit", BOTS)
async def end_run(call: Call) -> Run:
    """End the run: its token is revoked, its requests are withdrawn, and the person is told."""
    report = exit_report(await _run(call), await call.value(Exit))
    findings = await call.hub.watcher.findings(report)
    await to_thread(call.hub.runs.end, call.caller, report, findings)
    return await _run(call)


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


async def _run(call: Call) -> Run:
    return await to_thread(call.hub.runs.get, call.caller, call.path("run"))
