"""Routes for the calls and steps of bots that have no hooks."""

from asyncio import to_thread

from sayso.agents.display import any_call
from sayso.core.actions import Step, ToolCall
from sayso.core.calls import CallCheck, CheckedCall, CheckedPermission, PermissionCheck, StepReport
from sayso.core.errors import Forbidden, InvalidInput, RateLimited
from sayso.core.permits.rules import Place, command_of
from sayso.core.requests import Ask
from sayso.core.values import parse
from sayso.hub.api.hook_origin import own_pid
from sayso.hub.api.routing import BOTS, RequestContext, Routes
from sayso.hub.asking.requests import could_not_ask
from sayso.hub.permits.gate import Attempt

routes = Routes()


@routes.add("POST", "/v1/calls", BOTS, takes=CallCheck)
async def check_call(context: RequestContext) -> CheckedCall:
    """Put a tool call to the rules and the risk check. If a request comes back, wait on it."""
    hub, caller, check = context.hub, context.caller, parse(CallCheck, await context.from_bot())
    run = caller.own_run(check.run)
    if refusal := hub.gate.stop_refusal(caller.person, run or check.bot):
        return CheckedCall(refusal=refusal)
    place, folder = Place(check.bot, run, check.project or check.folder), check.folder or ""
    tool_call = ToolCall(check.tool, check.input)
    # A retry of a held call stays held, whatever a check would say now.
    first = None
    if check.key:
        first = await to_thread(hub.requests.by_key, caller, check.bot, run, check.key)
    if first:
        risk, permission = first.risk, first.permission
    else:
        attempt = Attempt(caller.person, place, tool_call, folder, check.task, check.permission)
        clearance = await hub.gate.clear(attempt, check.tier)
        risk, permission = clearance.judgement.risk, clearance.permission
        if clearance.verdict != "ask":
            return CheckedCall(risk=risk, refusal=clearance.judgement.refusal)
    ask = Ask(
        **vars(any_call(tool_call, folder)),
        **check.model_dump(include={"bot", "run", "key", "machine", "team", "to_team", "timeout"}),
        project=place.project,
        risk=risk,
        permission=permission,
    )
    try:
        request, _ = await to_thread(hub.requests.open, caller, ask)
    except (RateLimited, Forbidden, InvalidInput) as error:
        # Not an error status, which a caller may take for leave to go ahead.
        return CheckedCall(risk=risk, refusal=could_not_ask(error))
    return CheckedCall(risk=risk, request=request)


@routes.add("POST", "/v1/permissions/check", BOTS, takes=PermissionCheck)
async def check_permission(context: RequestContext) -> CheckedPermission:
    """Whether the rules allow or deny a permission key, or the person would have to be asked."""
    caller, check = context.caller, parse(PermissionCheck, await context.from_bot())
    action_type, _, target = check.key.partition(":")
    about = {"command" if command_of(check.key) else "target": target}
    place = Place(check.bot, caller.own_run(check.run), check.project)
    attempt = Attempt(caller.person, place, ToolCall(action_type, about), named_key=check.key)
    found = await context.hub.gate.clear(attempt, check.tier)
    return CheckedPermission(
        verdict=found.verdict, tier=found.permission.tier, decided_by=found.decided_by
    )


@routes.add("POST", "/v1/steps", BOTS, takes=StepReport)
async def report_step(context: RequestContext) -> dict[str, object]:
    """Report a finished call. The person is told, once a turn, if the run goes in circles."""
    hub, report = context.hub, parse(StepReport, await context.from_bot())
    await hub.background.let_catch_up()
    run = context.caller.own_run(report.run) or report.bot
    turn = hub.turns.of(context.caller.person, run)
    if report.task and report.task != turn.task:
        turn.begin(report.task, hub.ledger.now())
    step = Step.of(report.tool, report.input, report.result)
    pid = own_pid(context.caller, context.http.headers)
    hub.roster.step_reported(context.caller, report.bot, run, report.task, step, pid)
    await hub.checks.check_steps(context.caller, report.bot, run, turn, turn.add_step(step, None))
    if not report.take_hints:
        return {"stuck": turn.is_stuck}
    hints = await to_thread(hub.messages.take_hints, context.caller.person, run)
    found = {"stuck": turn.is_stuck, "hints": [each.to_json() for each in hints]}
    if hints:
        turn.start_over()
    return found
