"""The route behind `sayso-hook`. `sayso/hook.py` describes the lines that it sends."""

import json
import secrets

from sayso.agents import agent_named
from sayso.agents.agent import Reply
from sayso.hub.api.hook_origin import from_header, origin_of
from sayso.hub.api.routing import BOTS, Call, Routes
from sayso.hub.api.streaming import Stream, Write

MAX_PAYLOAD_BYTES = 32 * 2**20

routes = Routes()


class _Line:
    def __init__(self, call: Call, write: Write) -> None:
        headers = call.http.headers
        self.key = headers.get("sayso-key", "")[:64].strip() or secrets.token_hex(12)
        self.is_resumed = headers.get("sayso-resume") == "1"
        self.is_idle = headers.get("sayso-idle") == "1"
        variables = map(from_header, headers.getlist("sayso-env"))
        self.environment = dict(each.partition("=")[::2] for each in variables)
        self.origin = origin_of(call.caller, headers, self.environment)
        self._call = call
        self._write = write

    async def hold(self, seconds: float, patience: float, fallback: Reply) -> None:
        await self._write(f"hold {seconds:.3f} {patience:.3f} {_printed(fallback)}\n".encode())

    async def wake(self, text: str) -> None:
        await self._write(f"wake {text.encode(errors='replace').hex()}\n".encode())

    async def dropped(self) -> None:
        await self._call.dropped()

    async def reply(self, reply: Reply) -> None:
        await self._write(f"reply {_printed(reply)}\n".encode())


def _printed(reply: Reply) -> str:
    return "" if reply is None else json.dumps(reply)


@routes.add("POST", "/v1/hooks/{agent}", BOTS)
async def hook(call: Call) -> Stream:
    """Take a coding agent's hook payload, as `sayso-hook` forwards it."""
    agent = agent_named(call.path("agent"))
    payload = await call.json(MAX_PAYLOAD_BYTES)

    async def converse(write: Write) -> None:
        line = _Line(call, write)
        event = (agent.read_idle if line.is_idle else agent.read)(payload, line.environment)
        handle = call.hub.hooks.handle
        await line.reply(await handle(call.caller, agent, event, line) if event else None)

    return Stream(converse, "text/plain")
