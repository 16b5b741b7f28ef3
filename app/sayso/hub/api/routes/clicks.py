"""The route that the browser tool asks before it clicks."""

from asyncio import to_thread

from sayso.core.bots.runs import RunStatus
from sayso.core.callers import Caller
from sayso.core.calls import ClickCheck, Clicker
from sayso.core.kinds import Kind
from sayso.core.values import parse
from sayso.decider.decider import is_on
from sayso.decider.jobs import BROWSER_CLICK
from sayso.hub.api.routing import BOTS, RequestContext, Routes
from sayso.hub.ledger import Ledger
from sayso.store import requests, runs

routes = Routes()


@routes.add("POST", "/v1/clicks/check", BOTS, takes=Clicker)
async def check_click(context: RequestContext) -> ClickCheck:
    """Whether browserClick is on, and whether the run has ended or the person has taken over."""
    hub, caller, clicker = context.hub, context.caller, parse(Clicker, await context.from_bot())
    run = caller.own_run(clicker.run)
    refusal = hub.gate.stop_refusal(caller.person, run or clicker.bot) or await to_thread(
        _hindrance, hub.ledger, caller, clicker.bot, run
    )
    return ClickCheck(is_on=is_on(BROWSER_CLICK, hub.model.settings), refusal=refusal)


def _hindrance(ledger: Ledger, caller: Caller, bot: str, run: str | None) -> str | None:
    with ledger.read() as db:
        record = runs.of_person(db, caller.person, run) if run else None
        if record and record.status is not RunStatus.WORKING:
            return "This run has ended."
        # Help is what a bot asks for to have the person sign in, or solve a captcha.
        for request in requests.waiting(db, caller):
            is_own = request.run == run if run else request.bot == bot
            if is_own and request.kind is Kind.HELP:
                return "The person has taken over, until they answer your request for help."
    return None
