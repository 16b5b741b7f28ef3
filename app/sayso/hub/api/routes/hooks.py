"""The route behind `sayso-hook`. `sayso/hook.py` describes the lines that it sends."""

import json
import re
import secrets
from asyncio import to_thread

from sayso.agents import agent_named
from sayso.agents.agent import Payload, Reply
from sayso.agents.events import CallProposed
from sayso.core.agents import Heard
from sayso.core.errors import InvalidInput
from sayso.core.values import MAX_DEPTH, check_depth, read_json
from sayso.hub.api.hook_origin import from_header, origin_of
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, RequestContext, Routes
from sayso.hub.api.streaming import Stream, Write

MAX_PAYLOAD_BYTES = 32 * 2**20

_TOO_DEEP = f"Sayso cannot check a call that is nested over {MAX_DEPTH} levels, so it was not run."
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')

routes = Routes()


class _Connection:
    def __init__(self, context: RequestContext, write: Write) -> None:
        headers = context.http.headers
        self.key = headers.get("sayso-key", "")[:64].strip() or secrets.token_hex(12)
        self.is_resumed = headers.get("sayso-resume") == "1"
        self.is_idle = headers.get("sayso-idle") == "1"
        variables = map(from_header, headers.getlist("sayso-env"))
        self.environment = dict(each.partition("=")[::2] for each in variables)
        self.origin = origin_of(context.caller, headers, self.environment)
        self.git_root = from_header(headers.get("sayso-root", ""))
        self.git_branch = from_header(headers.get("sayso-branch", ""))
        self._context = context
        self._write = write
        self._has_replied = False

    async def hold(self, seconds: float, patience: float, fallback: Reply) -> None:
        await self._write(f"hold {seconds:.3f} {patience:.3f} {_printed(fallback)}\n".encode())

    async def wake(self, text: str) -> None:
        await self._write(f"wake {text.encode(errors='replace').hex()}\n".encode())

    async def dropped(self) -> None:
        await self._context.dropped()

    async def reply(self, reply: Reply) -> bool:
        if self._has_replied or not await self._context.is_connected():
            return False
        self._has_replied = True
        await self._write(f"reply {_printed(reply)}\n".encode())
        return True


def _printed(reply: Reply) -> str:
    return "" if reply is None else json.dumps(reply)


def _parsed(body: bytes) -> Payload:
    # A stray byte must not cost the call its check.
    if not isinstance(payload := read_json(body.decode("utf-8-sig", "replace")), dict):
        raise InvalidInput("the body must be a JSON object")
    check_depth(payload)
    return payload


def _outer_levels(body: bytes) -> bytes:
    """The same JSON, with whatever lies at the deepest level allowed left empty."""
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(body):
        if token[0] in b"[{":
            if (depth := depth + 1) == MAX_DEPTH:
                kept.append(body[start : token.end()])
                start = len(body)
        elif token[0] in b"]}" and (depth := depth - 1) == MAX_DEPTH - 1:
            start = token.start()
    return b"".join([*kept, body[start:]])


@routes.add("POST", "/v1/hooks/{agent}", BOTS)
async def hook(context: RequestContext) -> Stream:
    """Take a coding agent's hook payload, as `sayso-hook` forwards it."""
    agent = agent_named(context.path("agent"))
    body = await context.body(MAX_PAYLOAD_BYTES)
    try:
        payload = _parsed(body)
    except InvalidInput:
        # A model can nest its arguments as it likes, and must not get past the check that way.
        shallow = agent.read(_parsed(await to_thread(_outer_levels, body)), {})
        if not (shallow and isinstance(shallow.what, CallProposed)):
            raise
        denial = agent.deny(shallow.what, _TOO_DEEP)
        return Stream(lambda write: _Connection(context, write).reply(denial), "text/plain")

    async def converse(write: Write) -> None:
        connection = _Connection(context, write)
        event = (agent.read_idle if connection.is_idle else agent.read)(
            payload, connection.environment
        )
        handle = context.hub.hooks.handle
        await connection.reply(
            await handle(context.caller, agent, event, connection) if event else None
        )

    return Stream(converse, "text/plain")


@routes.add("GET", "/v1/agents", BOTS_AND_PEOPLE)
async def agents_heard(context: RequestContext) -> list[Heard]:
    """When each coding agent was last heard from, on each machine."""
    return await to_thread(context.hub.roster.agents_heard, context.caller)
