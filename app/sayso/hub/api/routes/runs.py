"""Routes for runs."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.core.bots.runs import Exit, Launch, Launched, Run, RunStatus
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, RequestContext, Routes, respond
from sayso.hub.api.streaming import Stream, Write
from sayso.hub.bots.lifecycle import exit_report
from sayso.hub.bus import run_until

routes = Routes()


@routes.add("POST", "/v1/runs", BOTS, takes=Launch, gives=Launched)
async def launch_run(context: RequestContext) -> Response:
    """Start a run, and get a token that is good for that run alone."""
    launch = parse(Launch, await context.from_bot())
    return respond(await to_thread(context.hub.runs.launch, context.caller, launch), 201)


@routes.add("GET", "/v1/runs/{run}", BOTS_AND_PEOPLE)
async def get_run(context: RequestContext) -> Run:
    """A run's status, and its outcome if it was found to be blocked."""
    return await _run(context)


@routes.add("GET", "/v1/runs/{run}/hold", BOTS)
async def hold_run(context: RequestContext) -> Stream:
    """The launcher keeps this open. If it drops before the run's exit, the run has failed."""
    hub, run = context.hub, await _run(context)

    async def ended() -> bool:
        with hub.ledger.bus.watch(run.id) as watch:
            while (
                not hub.ledger.bus.is_closed and (await _run(context)).status is RunStatus.WORKING
            ):
                await watch.wait()
        return True

    async def hold(write: Write) -> None:
        with hub.leases.hold(run.id):
            await write(b"held\n")
            if not await run_until(context.dropped(), ended()):
                await to_thread(hub.runs.lost, context.caller.person, run.id)

    return Stream(hold, "text/plain")


@routes.add("POST", "/v1/runs/{run}/exit", BOTS, takes=Exit)
async def end_run(context: RequestContext) -> Run:
    """End the run: its token is revoked, its requests are withdrawn, and the person is told."""
    report = exit_report(await _run(context), await context.value(Exit))
    findings = await context.hub.endings.findings(report)
    await to_thread(context.hub.runs.end, context.caller, report, findings)
    return await _run(context)


async def _run(context: RequestContext) -> Run:
    return await to_thread(context.hub.runs.get, context.caller, context.path("run"))
