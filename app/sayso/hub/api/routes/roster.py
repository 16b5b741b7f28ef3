"""Routes for live runs. A run is named in the query or the body, since any text may name it."""

from sayso.core.bots.roster import LiveRun, RunDetail, WhichRun
from sayso.core.values import parse
from sayso.hub.api.routing import PEOPLE, RequestContext, Routes
from sayso.hub.bus import run_until

MAX_WAIT_SECONDS = 60.0

routes = Routes()


@routes.add("GET", "/v1/roster", PEOPLE)
async def list_live_runs(context: RequestContext) -> list[LiveRun]:
    """Every live run, with those that need the person first."""
    return await context.hub.roster.live(context.caller)


@routes.add("GET", "/v1/roster/detail", PEOPLE, query=("run", "seen", "wait"))
async def get_run_detail(context: RequestContext) -> RunDetail | None:
    """A run with its last steps and messages, once its digest is no longer `seen`."""
    seconds = min(context.number("wait") or 0, MAX_WAIT_SECONDS)
    detail = context.hub.roster.detail(context.caller, _run(context), context.text("seen"), seconds)
    return await run_until(context.dropped(), detail)


@routes.add("DELETE", "/v1/roster/prompt", PEOPLE, query=("run",))
async def dismiss_prompt(context: RequestContext) -> LiveRun:
    """Stop counting the run as waiting at a prompt in its terminal."""
    return await context.hub.roster.dismiss_prompt(context.caller, _run(context))


@routes.add("PUT", "/v1/stops", PEOPLE, takes=WhichRun)
async def stop_run(context: RequestContext) -> LiveRun:
    """Refuse the run's further calls, until the Stop is lifted."""
    run = (await context.value(WhichRun)).run
    return await context.hub.roster.set_stopped(context.caller, run, stopped=True)


@routes.add("DELETE", "/v1/stops", PEOPLE, query=("run",))
async def lift_stop(context: RequestContext) -> LiveRun:
    """Let a stopped run make calls again."""
    return await context.hub.roster.set_stopped(context.caller, _run(context), stopped=False)


def _run(context: RequestContext) -> str:
    return parse(WhichRun, {"run": context.text("run")}).run
