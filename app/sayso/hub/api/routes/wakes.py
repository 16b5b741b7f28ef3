"""Routes for tasks and wakes. On the shared token, a bot names itself in the body or the query."""

from asyncio import to_thread
from typing import Any

from sayso.core.bots.runs import Run
from sayso.core.values import V, parse
from sayso.core.wakes import (
    Ack,
    BotRef,
    Claim,
    ClaimedWake,
    Handover,
    SetWake,
    TaskContext,
    TaskRef,
    Wake,
)
from sayso.hub.api.routes.requests import MAX_WAIT_SECONDS
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, PEOPLE, RequestContext, Routes
from sayso.hub.bus import run_until

routes = Routes()

_SIGNED = ("bot", "run")


@routes.add("PUT", "/v1/tasks/{task}/wake", BOTS, takes=SetWake, query=_SIGNED)
async def set_wake(context: RequestContext) -> Wake:
    """Set the task's one wake, in place of any other. A retry with the same key sets nothing."""
    name, wanted = _task_name(context), await _sent(context, SetWake)
    return await to_thread(context.hub.wakes.tasks.set_wake, context.caller, name, wanted)


@routes.add("DELETE", "/v1/tasks/{task}/wake", BOTS, query=_SIGNED)
async def clear_wake(context: RequestContext) -> Wake | None:
    """Clear the task's wake and give it back; 204 if it had none."""
    return await to_thread(context.hub.wakes.tasks.clear_wake, context.caller, await _task(context))


@routes.add("GET", "/v1/tasks/{task}", BOTS_AND_PEOPLE, query=("bot", "person"))
async def get_task(context: RequestContext) -> TaskContext:
    """The task, with its scheduled wake and the last 20 that it consumed."""
    ref, person = await _task(context), context.text("person") or None
    return await to_thread(context.hub.wakes.tasks.context, context.caller, ref, person)


@routes.add("POST", "/v1/tasks/{task}/yield", BOTS, query=_SIGNED)
async def yield_run(context: RequestContext) -> Run:
    """Finish the run by yielding to the task's wake, with no notice; 409 if it has none."""
    return await to_thread(context.hub.runs.yield_to_wake, context.caller, await _task(context))


@routes.add("POST", "/v1/tasks/{task}/finish", BOTS, query=_SIGNED)
async def finish_task(context: RequestContext) -> TaskContext:
    """Finish the task for good. Its wake never fires."""
    return await to_thread(context.hub.wakes.tasks.finish, context.caller, await _task(context))


@routes.add("POST", "/v1/tasks/{task}/give", PEOPLE, takes=Handover)
async def give_task(context: RequestContext) -> TaskContext:
    """Give the task to another bot. Its wake never fires."""
    name, handover = _task_name(context), await context.value(Handover)
    return await to_thread(context.hub.wakes.admin.give, context.caller, name, handover)


@routes.add("GET", "/v1/current-task", BOTS, query=_SIGNED)
async def get_current_task(context: RequestContext) -> TaskRef:
    """The task of the run that speaks, or else of the bot's only active run."""
    return await to_thread(
        context.hub.wakes.tasks.current, context.caller, await _sent(context, BotRef)
    )


@routes.add("GET", "/v1/wakes", BOTS_AND_PEOPLE, query=("bot", "all"))
async def list_wakes(context: RequestContext) -> list[Wake]:
    """Open wakes, soonest first; with `all=1`, then the 200 that ended last."""
    ref, ended_too = await _sent(context, BotRef), bool(context.number("all"))
    return await to_thread(context.hub.wakes.admin.listed, context.caller, ref, ended_too=ended_too)


@routes.add("POST", "/v1/wakes/claim", BOTS, query=("wait", "lease", "task", *_SIGNED))
async def claim_wake(context: RequestContext) -> ClaimedWake | None:
    """One due wake of this bot, under a lease; 204 if none falls due within `wait` seconds."""
    wanted, seconds = (
        await _sent(context, Claim),
        min(context.number("wait") or 0, MAX_WAIT_SECONDS),
    )
    return await run_until(
        context.dropped(), context.hub.wakes.claims.wait(context.caller, wanted, seconds)
    )


@routes.add("POST", "/v1/wakes/{wake}/ack", BOTS, query=("claim", "bot"))
async def ack_wake(context: RequestContext) -> Wake:
    """Consume a claimed wake. 409 if it ended otherwise, or `claim` is no longer the latest."""
    ack = await _sent(context, Ack)
    return await to_thread(context.hub.wakes.claims.ack, context.caller, context.path("wake"), ack)


@routes.add("POST", "/v1/wakes/{wake}/run", PEOPLE)
async def run_wake(context: RequestContext) -> Wake:
    """Make the wake due now."""
    return await to_thread(context.hub.wakes.admin.run_now, context.caller, context.path("wake"))


@routes.add("POST", "/v1/wakes/{wake}/cancel", PEOPLE)
async def cancel_wake(context: RequestContext) -> Wake:
    """Cancel the wake."""
    return await to_thread(context.hub.wakes.admin.cancel, context.caller, context.path("wake"))


async def _sent(context: RequestContext, kind: type[V], **known: str) -> V:
    """From the query and the body, which may be left out."""
    names = (*_SIGNED, "task", "lease", "claim")
    query = {name: context.text(name) for name in names if name in kind.model_fields}
    has_body = "transfer-encoding" in (headers := context.http.headers)
    has_body |= headers.get("content-length", "0") != "0"
    body: dict[str, Any] = await context.json() if has_body else {}
    given = {name: value for name, value in body.items() if value is not None}
    return parse(kind, {name: value for name, value in query.items() if value} | given | known)


async def _task(context: RequestContext) -> TaskRef:
    return await _sent(context, TaskRef, task=_task_name(context))


def _task_name(context: RequestContext) -> str:
    return parse(TaskRef, {"task": context.http.path_params["task"]}).task
