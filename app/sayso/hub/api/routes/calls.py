"""Routes for the calls and steps of bots that have no hooks."""

from sayso.core.calls import CallCheck, CheckedCall, CheckedPermission, PermissionCheck, StepReport
from sayso.core.values import parse
from sayso.hub.api.routes.messages import bot_call
from sayso.hub.api.routing import BOTS, RequestContext, Routes

routes = Routes()


@routes.add("POST", "/v1/calls", BOTS, takes=CallCheck)
async def check_call(context: RequestContext) -> CheckedCall:
    """Put a tool call to the rules and the risk check. If a request comes back, wait on it."""
    return await context.hub.calls.check(context.caller, parse(CallCheck, await context.from_bot()))


@routes.add("POST", "/v1/permissions/check", BOTS, takes=PermissionCheck)
async def check_permission(context: RequestContext) -> CheckedPermission:
    """Whether the rules allow or deny a permission key, or the person would have to be asked."""
    check = parse(PermissionCheck, await context.from_bot())
    return await context.hub.calls.check_permission(context.caller, check)


@routes.add("POST", "/v1/steps", BOTS, takes=StepReport)
async def report_step(context: RequestContext) -> dict[str, object]:
    """Report a finished call. The person is told, once a turn, if the run goes in circles."""
    turns, report = context.hub.bot_turns, parse(StepReport, await context.from_bot())
    call = bot_call(context, report)
    found: dict[str, object] = {"stuck": await turns.report_step(call, report)}
    return found | {"hints": await turns.take_hints(call)} if report.take_hints else found
