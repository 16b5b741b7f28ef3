"""Routes for a turn's start."""

from sayso.core.recall.turns import Plan, TurnStart
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS_AND_PEOPLE, Call, Routes

routes = Routes()


@routes.add("POST", "/v1/turns", BOTS_AND_PEOPLE, takes=TurnStart)
async def start_turn(call: Call) -> Plan:
    """Plan a turn: its notes, skills, tools, place and model. `only` names the jobs to run."""
    return await call.hub.briefing.plan(call.caller, parse(TurnStart, await call.from_bot()))
