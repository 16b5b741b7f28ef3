"""Routes for live runs. A run is named in the query or the body, since any text may name it."""

from asyncio import to_thread

from sayso.core.bots.roster import LiveRun, RunDetail, WhichRun
from sayso.core.values import parse
from sayso.hub.api.routing import PEOPLE, Call, Routes
from sayso.hub.racing import unless

LONGEST_WAIT = 60.0

routes = Routes()


@routes.add("GET", "/v1/roster", PEOPLE)
async def list_live_runs(call: Call) -> list[LiveRun]:
    """Every live run, with those that need the person first."""
    return await to_thread(call.hub.roster.live, call.caller)


@routes.add("GET", "/v1/roster/detail", PEOPLE, query=("run", "seen", "wait"))
async def get_run_detail(call: Call) -> RunDetail | None:
    """A run with its last steps and messages, once its digest is no longer `seen`."""
    seconds = min(call.number("wait") or 0, LONGEST_WAIT)
    detail = call.hub.roster.detail(call.caller, _run(call), call.text("seen"), seconds)
    return await unless(call.dropped(), detail)


@routes.add("PUT", "/v1/stops", PEOPLE, takes=WhichRun)
async def stop_run(call: Call) -> LiveRun:
    """Refuse the run's further calls, until the Stop is lifted."""
    run = (await call.value(WhichRun)).run
    return await call.hub.messages.set_stopped(call.caller, run, stopped=True)


@routes.add("DELETE", "/v1/stops", PEOPLE, query=("run",))
async def lift_stop(call: Call) -> LiveRun:
    """Let a stopped run make calls again."""
    return await call.hub.messages.set_stopped(call.caller, _run(call), stopped=False)


def _run(call: Call) -> str:
    return parse(WhichRun, {"run": call.text("run")}).run
