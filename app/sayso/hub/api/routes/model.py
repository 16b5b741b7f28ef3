"""Routes for the decision model: its jobs, its credentials and the relay."""

from typing import Any

from sayso.core.callers import Role
from sayso.core.errors import Forbidden, NotFound
from sayso.core.settings import BackendName, ModelSettings
from sayso.core.values import Line, Value, parse
from sayso.core.verdicts import ModelStatus, Verdict
from sayso.decider import wire
from sayso.decider.jobs import job_named
from sayso.decider.providers import Slot
from sayso.hub.api.routing import BOTS_AND_PEOPLE, PEOPLE, RequestContext, Routes

routes = Routes()


class JobCase(Value):
    state: Any
    options: Any = None


class Credential(Value):
    secret: Line


@routes.add("POST", "/v1/jobs/{job}", BOTS_AND_PEOPLE, takes=JobCase)
async def decide(context: RequestContext) -> Verdict:
    """Ask one job. With its switch off, or on any failure, the result is its fallback."""
    job, given = job_named(context.path("job")), await context.value(JobCase)
    return await context.hub.model.decider.decide(job, job.case(given.state, given.options))


@routes.add("GET", "/v1/model", PEOPLE, query=("backend",))
async def get_status(context: RequestContext) -> ModelStatus:
    """The backend, any trouble with it, and each job's switch and recent use.

    Here and below, `backend` names one to try in place of the one in the settings.
    """
    return await context.hub.model.status(_backend(context))


@routes.add("POST", "/v1/model/test", PEOPLE, query=("backend",))
async def test_backend(context: RequestContext) -> None:
    """Make one test call to the backend."""
    _require_local(context)
    await context.hub.model.test(_backend(context))


@routes.add("PUT", "/v1/model/credentials/{slot}", PEOPLE, takes=Credential, query=("backend",))
async def save_credential(context: RequestContext) -> None:
    """Test the `key` or `relay` token, and keep it in the keyring if it works."""
    slot = _slot(context)
    secret = parse(Credential, await context.json()).secret
    await context.hub.model.save_credential(slot, secret, _backend(context))


@routes.add("DELETE", "/v1/model/credentials/{slot}", PEOPLE, query=("backend",))
async def remove_credential(context: RequestContext) -> None:
    """Remove the `key` or `relay` token from the keyring."""
    await context.hub.model.remove_credential(_slot(context), _backend(context))


@routes.add("POST", "/v1/systemone", (Role.RELAY,))
async def relay(context: RequestContext) -> dict[str, Any]:
    """Answer one of Sayso's jobs in the System One format."""
    return await context.hub.relay.answer(context.caller, await context.json(wire.MAX_BODY_BYTES))


def _backend(context: RequestContext) -> BackendName | None:
    if not (name := context.text("backend")):
        return None
    _require_local(context)
    return parse(ModelSettings, {"backend": name}).backend


def _slot(context: RequestContext) -> Slot:
    _require_local(context)
    match context.path("slot"):
        case "key":
            return "key"
        case "relay":
            return "relay"
    raise NotFound("the credentials are `key` and `relay`")


def _require_local(context: RequestContext) -> None:
    if not context.caller.is_local:
        raise Forbidden("only the person at the hub's own machine can change its decision model")
