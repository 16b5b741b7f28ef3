"""Routes for rules, and for the figures that suggest new ones."""

from asyncio import to_thread
from datetime import UTC, datetime

from starlette.responses import Response

from sayso.core.errors import InvalidInput
from sayso.core.insight import Insight
from sayso.core.permits.rules import NewRule, Rule, RuleUse
from sayso.hub.api.routing import PEOPLE, Call, Routes, respond
from sayso.hub.asking.insight import look_back

routes = Routes()


@routes.add("GET", "/v1/rules", PEOPLE)
async def list_rules(call: Call) -> list[Rule]:
    """The rules in force, newest first."""
    return await to_thread(call.hub.rules.in_force, call.caller)


@routes.add("GET", "/v1/insight", PEOPLE, query=("zone",))
async def get_insight(call: Call) -> Insight:
    """The last 14 days in the time `zone` (such as +0100), and the approvals most often asked."""
    try:
        zone = datetime.strptime(call.text("zone") or "Z", "%z").tzinfo or UTC
    except ValueError:
        raise InvalidInput("zone: write it like +0100") from None
    return await to_thread(look_back, call.hub.ledger, call.caller, zone)


@routes.add("POST", "/v1/rules", PEOPLE, takes=NewRule, gives=Rule)
async def add_rule(call: Call) -> Response:
    """Make a rule, or renew the one that says the same."""
    return respond(await to_thread(call.hub.rules.add, call.caller, await call.value(NewRule)), 201)


@routes.add("GET", "/v1/rules/{rule}/uses", PEOPLE)
async def list_uses(call: Call) -> list[RuleUse]:
    """The last 50 calls that the rule decided."""
    return await to_thread(call.hub.rules.uses, call.caller, call.path("rule"))


@routes.add("DELETE", "/v1/rules/{rule}", PEOPLE)
async def revoke_rule(call: Call) -> Rule:
    """Revoke the rule."""
    return await to_thread(call.hub.rules.revoke, call.caller, call.path("rule"))
