"""Routes for queued actions. A person decides one by answering its request."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.core.permits.queue import Claim, Execution, Proposal, QueuedAction, Renewal
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, RequestContext, Routes, respond

routes = Routes()


@routes.add("POST", "/v1/actions", BOTS, takes=Proposal, gives=QueuedAction)
async def queue_action(context: RequestContext) -> Response:
    """Queue an action. Unless its tier or a rule decides it, the person is asked."""
    proposal = parse(Proposal, await context.from_bot())
    action, is_new = await context.hub.actions.propose(context.caller, proposal)
    return respond(action, 201 if is_new else 200)


@routes.add("GET", "/v1/actions", BOTS_AND_PEOPLE, query=("bot",))
async def list_actions(context: RequestContext) -> list[QueuedAction]:
    """Unfinished actions and those that ended in the last day, oldest first."""
    is_bot = context.caller.role in BOTS
    bot = context.text("bot") or (context.caller.default_bot if is_bot else None)
    return await to_thread(context.hub.actions.recent, context.caller, bot)


@routes.add("POST", "/v1/actions/claim", BOTS, takes=Claim)
async def claim_action(context: RequestContext) -> QueuedAction | None:
    """Take the bot's oldest approved action, for 30 seconds at a time; 204 if there is none."""
    claim = parse(Claim, await context.from_bot())
    if context.hub.gate.stop_refusal(context.caller.person, context.caller.run or claim.bot):
        return None  # A stopped bot's actions stay approved, for when the Stop is lifted.
    return await to_thread(context.hub.actions.claim, context.caller, claim)


@routes.add("GET", "/v1/actions/{action}", BOTS_AND_PEOPLE)
async def get_action(context: RequestContext) -> QueuedAction:
    """One action, with its result once it has one."""
    return await to_thread(context.hub.actions.get, context.caller, context.path("action"))


@routes.add("POST", "/v1/actions/{action}/renew", BOTS, takes=Renewal)
async def renew_claim(context: RequestContext) -> QueuedAction:
    """Say that the executor is still at work."""
    renewal = await context.value(Renewal)
    return await to_thread(
        context.hub.actions.renew, context.caller, context.path("action"), renewal
    )


@routes.add("POST", "/v1/actions/{action}/result", BOTS, takes=Execution)
async def finish_action(context: RequestContext) -> QueuedAction:
    """Store how the action went."""
    execution = await context.value(Execution)
    return await to_thread(
        context.hub.actions.finish, context.caller, context.path("action"), execution
    )
