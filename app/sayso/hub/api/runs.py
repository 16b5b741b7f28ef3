"""Routes for runs."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.core.bots.runs import Exit, Launch, Launched, Run, RunStatus
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, Call, Routes, respond
from sayso.hub.api.streaming import Stream, Write
from sayso.hub.bots.runs import exit_report
from sayso.hub.racing import unless

routes = Routes()


@routes.add("POST", "/v1/runs", BOTS, takes=Launch, gives=Launched)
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


@routes.add("POST", "/v1/runs/{run}/exit", BOTS, takes=Exit)
async def end_run(call: Call) -> Run:
    """End the run: its token is revoked, its requests are withdrawn, and the person is told."""
    report = exit_report(await _run(call), await call.value(Exit))
    findings = await call.hub.watcher.findings(report)
    await to_thread(call.hub.runs.end, call.caller, report, findings)
    return await _run(call)


async def _run(call: Call) -> Run:
    return await to_thread(call.hub.runs.get, call.caller, call.path("run"))
