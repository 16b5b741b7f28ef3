"""The routes behind `sayso-hook`. `sayso/hook.py` describes the lines that it is sent."""

import json
import logging
from asyncio import to_thread
from contextlib import suppress
from dataclasses import replace

from sayso import hook as hook_program
from sayso.agents import agent_named, self_test
from sayso.agents.agent import Agent, Reply
from sayso.agents.events import CallProposed, PermissionAsked
from sayso.core.agents import Heard
from sayso.core.errors import SaysoError, TooLarge
from sayso.core.json_limits import MAX_DEPTH
from sayso.core.values import MAX_BODY_BYTES
from sayso.hub.api.hook_connection import Connection
from sayso.hub.api.hook_origin import origin_of
from sayso.hub.api.hook_payloads import ParsedPayload, parse_payload
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, RequestContext, Routes
from sayso.hub.api.streaming import Stream, Write
from sayso.system.threads import in_daemon_thread

logger = logging.getLogger(__name__)

_MAX_INLINE_BYTES = 2**16  # Parsing up to this much takes less time than starting a thread.
_UNREADABLE = (
    "Sayso cannot check a call that is not valid JSON or is nested over "
    f"{MAX_DEPTH} levels, so it was not run."
)
_FAILED = "Sayso failed while it checked this call, so it was not run. Try it once more."

routes = Routes()


@routes.add("POST", "/v1/hooks/{agent}", BOTS)
async def hook(context: RequestContext) -> Stream:
    """Take a coding agent's hook payload, as `sayso-hook` forwards it."""
    agent = agent_named(context.path("agent"))
    body = await context.body(hook_program.MAX_PAYLOAD_BYTES)
    is_resumed = context.http.headers.get("sayso-resume") == "1"  # And so is held already.
    is_new_call = hook_program.is_call(agent.name, body) and not is_resumed
    if len(body) > MAX_BODY_BYTES and not (is_new_call or is_resumed):
        raise TooLarge(f"only a call about to run may be over {MAX_BODY_BYTES:,} bytes")
    payload = None if is_new_call else await _parsed(body)

    async def converse(write: Write) -> None:
        connection = Connection(context, write)
        if payload:
            await connection.reply(await _handle(context, agent, payload, connection))
        else:
            await connection.reply(await _decide(context, agent, body, connection))

    return Stream(converse, "text/plain")


async def _decide(
    context: RequestContext, agent: Agent, body: bytes, connection: Connection
) -> Reply:
    """Handle a call about to run. With no reply it would run, so every failure denies it."""
    reason = _UNREADABLE
    try:
        async with connection.deciding():
            payload, reason = await _parsed(body), _FAILED
            return await _handle(context, agent, payload, connection)
    except Exception as error:
        if connection.is_held:
            raise  # The hook comes back, or prints the denial that it was given.
        if isinstance(error, TimeoutError):
            reason = hook_program.TOO_SLOW
        elif isinstance(error, TooLarge):
            reason = hook_program.TOO_LARGE
        elif not isinstance(error, SaysoError):
            logger.exception("a call could not be handled")
    denial: Reply = json.loads(hook_program.denial(agent.name, reason))
    return denial


async def _parsed(body: bytes) -> ParsedPayload:
    if len(body) <= _MAX_INLINE_BYTES:
        return parse_payload(body)
    return await in_daemon_thread(parse_payload, body)


async def _handle(
    context: RequestContext, agent: Agent, payload: ParsedPayload, connection: Connection
) -> Reply:
    read = agent.read_idle if connection.is_idle else agent.read
    if (event := read(payload.fields, connection.environment)) is None:
        return None
    if (
        isinstance(asked := event.what, CallProposed)
        and self_test.VARIABLE in connection.environment
    ):
        risk = await context.hub.checks.risk_of(asked.call, None, None)
        return agent.deny(asked, self_test.HELD if risk and risk.held else self_test.PASSED)
    if payload.has_odd_number and isinstance(asked, CallProposed | PermissionAsked):
        call = replace(asked.call, unread="it holds a number that cannot be read, such as NaN")
        event = replace(event, what=replace(asked, call=call))
    if isinstance(asked, PermissionAsked) and not connection.is_deciding:
        with suppress(TimeoutError):  # Its look and its copy may outlast the hook's first wait.
            async with connection.deciding():
                return await context.hub.hooks.handle(context.caller, agent, event, connection)
        return None
    return await context.hub.hooks.handle(context.caller, agent, event, connection)


@routes.add("POST", "/v1/unchecked", BOTS)
async def report_unchecked(context: RequestContext) -> None:
    """Take a remote hook's notes of the calls that it could not get checked, one a line."""
    machine = origin_of(context.caller, context.http.headers, {}).machine
    notes = await context.body()
    await to_thread(context.hub.unchecked.report_from, context.caller.person, machine, notes)


@routes.add("GET", "/v1/agents", BOTS_AND_PEOPLE)
async def agents_heard(context: RequestContext) -> list[Heard]:
    """When each coding agent was last heard from, on each machine."""
    return await to_thread(context.hub.roster.agents_heard, context.caller)
