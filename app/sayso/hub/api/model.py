"""Routes for the decision model: its jobs, its credentials and the relay."""

from typing import Any

from sayso.core.callers import Role
from sayso.core.errors import Forbidden, NotFound
from sayso.core.values import Line, Value, parse
from sayso.core.verdicts import ModelStatus, Verdict
from sayso.decider import wire
from sayso.decider.jobs import job_named
from sayso.decider.providers import Slot
from sayso.hub.api.routing import BOTS_AND_PEOPLE, PEOPLE, Call, Routes

routes = Routes()


class JobCase(Value):
    state: Any
    options: Any = None


class Credential(Value):
    secret: Line


@routes.add("POST", "/v1/jobs/{job}", BOTS_AND_PEOPLE, takes=JobCase)
async def decide(call: Call) -> Verdict:
    """Ask one job. With its switch off, or on any failure, the result is its fallback."""
    job, given = job_named(call.path("job")), await call.value(JobCase)
    return await call.hub.model.decider.decide(job, job.case(given.state, given.options))


@routes.add("GET", "/v1/model", PEOPLE)
async def get_status(call: Call) -> ModelStatus:
    """The backend, any trouble with it, and each job's switch and recent use."""
    return await call.hub.model.status()


@routes.add("POST", "/v1/model/test", PEOPLE)
async def test_backend(call: Call) -> None:
    """Make one test call to the backend."""
    _require_local(call)
    await call.hub.model.test()


@routes.add("PUT", "/v1/model/credentials/{slot}", PEOPLE, takes=Credential)
async def save_credential(call: Call) -> None:
    """Test the `key` or `relay` token, and keep it in the keyring if it works."""
    slot = _slot(call)
    await call.hub.model.save_credential(slot, parse(Credential, await call.json()).secret)


@routes.add("DELETE", "/v1/model/credentials/{slot}", PEOPLE)
async def remove_credential(call: Call) -> None:
    """Remove the `key` or `relay` token from the keyring."""
    await call.hub.model.remove_credential(_slot(call))


@routes.add("POST", "/v1/systemone", (Role.RELAY,))
async def relay(call: Call) -> dict[str, Any]:
    """Answer one of Sayso's jobs in the System One format."""
    return await call.hub.relay.answer(call.caller, await call.json(wire.MAX_BODY_BYTES))


def _slot(call: Call) -> Slot:
    _require_local(call)
    match call.path("slot"):
        case "key":
            return "key"
        case "relay":
            return "relay"
    raise NotFound("the credentials are `key` and `relay`")


def _require_local(call: Call) -> None:
    if not call.caller.is_local:
        raise Forbidden("only the person at the hub's own machine can change its decision model")
