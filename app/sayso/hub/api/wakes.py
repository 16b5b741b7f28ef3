"""Routes for tasks and wakes. On the shared token, a bot names itself in the body or the query."""

from asyncio import to_thread
from typing import Any

from sayso.core.bots.runs import Run
from sayso.core.values import V, parse
from sayso.core.wakes import (
    Ack,
    Claim,
    ClaimedWake,
    Handover,
    SetWake,
    Signed,
    TaskContext,
    TaskRef,
    Wake,
)
from sayso.hub.api.requests import LONGEST_WAIT
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, PEOPLE, Call, Routes
from sayso.hub.racing import unless

routes = Routes()

_SIGNED = ("bot", "run")


@routes.add("PUT", "/v1/tasks/{task}/wake", BOTS, takes=SetWake, query=_SIGNED)
async def set_wake(call: Call) -> Wake:
    """Set the task's one wake, in place of any other. A retry with the same key sets nothing."""
    name, wanted = _task_name(call), await _sent(call, SetWake)
    return await to_thread(call.hub.wakes.tasks.set_wake, call.caller, name, wanted)


@routes.add("DELETE", "/v1/tasks/{task}/wake", BOTS, query=_SIGNED)
async def clear_wake(call: Call) -> Wake | None:
    """Clear the task's wake and give it back; 204 if it had none."""
    return await to_thread(call.hub.wakes.tasks.clear_wake, call.caller, await _task(call))


@routes.add("GET", "/v1/tasks/{task}", BOTS_AND_PEOPLE, query=("bot", "person"))
async def get_task(call: Call) -> TaskContext:
    """The task, with its scheduled wake and the last 20 that it consumed."""
    ref, person = await _task(call), call.text("person") or None
    return await to_thread(call.hub.wakes.tasks.context, call.caller, ref, person)


@routes.add("POST", "/v1/tasks/{task}/yield", BOTS, query=_SIGNED)
async def yield_run(call: Call) -> Run:
    """Finish the run by yielding to the task's wake, with no notice; 409 if it has none."""
    return await to_thread(call.hub.runs.yield_to_wake, call.caller, await _task(call))


@routes.add("POST", "/v1/tasks/{task}/finish", BOTS, query=_SIGNED)
async def finish_task(call: Call) -> TaskContext:
    """Finish the task for good. Its wake never fires."""
    return await to_thread(call.hub.wakes.tasks.finish, call.caller, await _task(call))


@routes.add("POST", "/v1/tasks/{task}/give", PEOPLE, takes=Handover)
async def give_task(call: Call) -> TaskContext:
    """Give the task to another bot. Its wake never fires."""
    name, handover = _task_name(call), await call.value(Handover)
    return await to_thread(call.hub.wakes.oversight.give, call.caller, name, handover)


@routes.add("GET", "/v1/current-task", BOTS, query=_SIGNED)
async def get_current_task(call: Call) -> TaskRef:
    """The task of the run that speaks, or else of the bot's only active run."""
    return await to_thread(call.hub.wakes.tasks.current, call.caller, await _sent(call, Signed))


@routes.add("GET", "/v1/wakes", BOTS_AND_PEOPLE, query=("bot", "all"))
async def list_wakes(call: Call) -> list[Wake]:
    """Open wakes, soonest first; with `all=1`, then the 200 that ended last."""
    signed, ended_too = await _sent(call, Signed), bool(call.number("all"))
    return await to_thread(
        call.hub.wakes.oversight.listed, call.caller, signed, ended_too=ended_too
    )


@routes.add("POST", "/v1/wakes/claim", BOTS, query=("wait", "lease", "task", *_SIGNED))
async def claim_wake(call: Call) -> ClaimedWake | None:
    """One due wake of this bot, under a lease; 204 if none falls due within `wait` seconds."""
    wanted, seconds = await _sent(call, Claim), min(call.number("wait") or 0, LONGEST_WAIT)
    return await unless(call.dropped(), call.hub.wakes.claims.wait(call.caller, wanted, seconds))


@routes.add("POST", "/v1/wakes/{wake}/ack", BOTS, query=("claim", "bot"))
async def ack_wake(call: Call) -> Wake:
    """Consume a claimed wake. 409 if it ended otherwise, or `claim` is no longer the latest."""
    ack = await _sent(call, Ack)
    return await to_thread(call.hub.wakes.claims.ack, call.caller, call.path("wake"), ack)


@routes.add("POST", "/v1/wakes/{wake}/run", PEOPLE)
async def run_wake(call: Call) -> Wake:
    """Make the wake due now."""
    return await to_thread(call.hub.wakes.oversight.run_now, call.caller, call.path("wake"))


@routes.add("POST", "/v1/wakes/{wake}/cancel", PEOPLE)
async def cancel_wake(call: Call) -> Wake:
    """Cancel the wake."""
    return await to_thread(call.hub.wakes.oversight.cancel, call.caller, call.path("wake"))


async def _sent(call: Call, kind: type[V], **known: str) -> V:
    """From the query and the body, which may be left out."""
    names = (*_SIGNED, "task", "lease", "claim")
    query = {name: call.text(name) for name in names if name in kind.model_fields}
    has_body = "transfer-encoding" in (headers := call.http.headers)
    has_body |= headers.get("content-length", "0") != "0"
    body: dict[str, Any] = await call.json() if has_body else {}
    given = {name: value for name, value in body.items() if value is not None}
    return parse(kind, {name: value for name, value in query.items() if value} | given | known)


async def _task(call: Call) -> TaskRef:
    return await _sent(call, TaskRef, task=_task_name(call))


def _task_name(call: Call) -> str:
    return parse(TaskRef, {"task": call.http.path_params["task"]}).task
