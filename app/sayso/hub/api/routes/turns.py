"""Routes for a turn's start."""

from sayso.core.recall.turns import Plan, TurnStart
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS_AND_PEOPLE, RequestContext, Routes

routes = Routes()


@routes.add("POST", "/v1/turns", BOTS_AND_PEOPLE, takes=TurnStart)
async def start_turn(context: RequestContext) -> Plan:
    """Plan a turn: its notes, skills, tools, place and model. `only` names the jobs to run."""
    return await context.hub.planner.plan(
        context.caller, parse(TurnStart, await context.from_bot())
    )
