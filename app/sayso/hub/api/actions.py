"""Routes for queued actions. A person decides one by answering its request."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.core.permits.queue import Claim, Execution, Proposal, QueuedAction, Renewal
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, Call, Routes, respond

routes = Routes()


@routes.add("POST", "/v1/actions", BOTS, takes=Proposal, gives=QueuedAction)
async def queue_action(call: Call) -> Response:
    """Queue an action. Unless its tier or a rule decides it, the person is asked."""
    proposal = parse(Proposal, await call.from_bot())
    action, is_new = await call.hub.actions.propose(call.caller, proposal)
    return respond(action, 201 if is_new else 200)


@routes.add("GET", "/v1/actions", BOTS_AND_PEOPLE, query=("bot",))
async def list_actions(call: Call) -> list[QueuedAction]:
    """Unfinished actions and those that ended in the last day, oldest first."""
    is_bot = call.caller.role in BOTS
    bot = call.text("bot") or (call.caller.default_bot if is_bot else None)
    return await to_thread(call.hub.actions.recent, call.caller, bot)


@routes.add("POST", "/v1/actions/claim", BOTS, takes=Claim)
async def claim_action(call: Call) -> QueuedAction | None:
    """Take the bot's oldest approved action, for 30 seconds at a time; 204 if there is none."""
    claim = parse(Claim, await call.from_bot())
    if await call.hub.messages.refusal(call.caller.person, call.caller.run or claim.bot):
        return None  # A stopped bot's actions stay approved, for when the Stop is lifted.
    return await to_thread(call.hub.actions.claim, call.caller, claim)


@routes.add("GET", "/v1/actions/{action}", BOTS_AND_PEOPLE)
async def get_action(call: Call) -> QueuedAction:
    """One action, with its result once it has one."""
    return await to_thread(call.hub.actions.get, call.caller, call.path("action"))


@routes.add("POST", "/v1/actions/{action}/renew", BOTS, takes=Renewal)
async def renew_claim(call: Call) -> QueuedAction:
    """Say that the executor is still at work."""
    renewal = await call.value(Renewal)
    return await to_thread(call.hub.actions.renew, call.caller, call.path("action"), renewal)


@routes.add("POST", "/v1/actions/{action}/result", BOTS, takes=Execution)
async def finish_action(call: Call) -> QueuedAction:
    """Store how the action went."""
    execution = await call.value(Execution)
    return await to_thread(call.hub.actions.finish, call.caller, call.path("action"), execution)
