"""Routes for rules, and for the figures that suggest new ones."""

from asyncio import to_thread
from datetime import UTC, datetime
from functools import partial

from starlette.responses import Response

from sayso.core.errors import InvalidInput
from sayso.core.insight import Insight
from sayso.core.permits.rules import NewRule, Rule, RuleUse
from sayso.hub.api.routing import PEOPLE, RequestContext, Routes, respond
from sayso.hub.asking.insight import look_back

routes = Routes()


@routes.add("GET", "/v1/rules", PEOPLE)
async def list_rules(context: RequestContext) -> list[Rule]:
    """The rules in force, newest first."""
    return await context.hub.records.when_stored(
        partial(context.hub.rules.in_force, context.caller)
    )


@routes.add("GET", "/v1/insight", PEOPLE, query=("zone",))
async def get_insight(context: RequestContext) -> Insight:
    """The last 14 days in the time `zone` (such as +0100), and the approvals most often asked."""
    try:
        zone = datetime.strptime(context.text("zone") or "Z", "%z").tzinfo or UTC
    except ValueError:
        raise InvalidInput("zone: write it like +0100") from None
    read = partial(look_back, context.hub.ledger, context.caller, zone)
    return await context.hub.records.when_stored(read)


@routes.add("POST", "/v1/rules", PEOPLE, takes=NewRule, gives=Rule)
async def add_rule(context: RequestContext) -> Response:
    """Make a rule, or renew the one that says the same."""
    return respond(
        await to_thread(context.hub.rules.add, context.caller, await context.value(NewRule)), 201
    )


@routes.add("PUT", "/v1/rules/{rule}", PEOPLE, takes=NewRule)
async def edit_rule(context: RequestContext) -> Rule:
    """Change what the rule says and how long it lasts. It keeps its id and its uses."""
    new = await context.value(NewRule)
    return await to_thread(context.hub.rules.edit, context.caller, context.path("rule"), new)


@routes.add("GET", "/v1/rules/{rule}/uses", PEOPLE)
async def list_uses(context: RequestContext) -> list[RuleUse]:
    """The last 50 calls that the rule decided."""
    read = partial(context.hub.rules.uses, context.caller, context.path("rule"))
    return await context.hub.records.when_stored(read)


@routes.add("DELETE", "/v1/rules/{rule}", PEOPLE)
async def revoke_rule(context: RequestContext) -> Rule:
    """Revoke the rule."""
    return await to_thread(context.hub.rules.revoke, context.caller, context.path("rule"))
