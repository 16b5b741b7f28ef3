"""Routes for kept copies. No route gives a copy's content."""

from asyncio import to_thread

from sayso.core.copies import Copy, UndoOrder, UndoPlan, UndoResult
from sayso.hub.api.routing import PEOPLE, RequestContext, Routes

routes = Routes()


@routes.add("GET", "/v1/copies", PEOPLE)
async def list_copies(context: RequestContext) -> list[Copy]:
    """The copies kept on the hub's machine, newest first."""
    return await to_thread(context.hub.copies.listed)


@routes.add("GET", "/v1/copies/{copy}/undo", PEOPLE)
async def plan_undo(context: RequestContext) -> UndoPlan:
    """What putting the copy back would do now."""
    return await to_thread(context.hub.copies.plan, context.path("copy"))


@routes.add("POST", "/v1/copies/{copy}/undo", PEOPLE, takes=UndoOrder)
async def undo(context: RequestContext) -> UndoResult:
    """Carry out the plan with this digest, after keeping what it overwrites."""
    order = await context.value(UndoOrder)
    return await to_thread(
        context.hub.copies.undo, context.caller, context.path("copy"), order.digest
    )
