"""Declaring a route with the roles that may call it, and reading what it is sent."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from sayso.core.callers import Caller, Role
from sayso.core.errors import InvalidInput, Malformed, NotFound, TooLarge, Unauthorized
from sayso.core.values import MAX_BODY_BYTES, V, Value, check_depth, parse, read_json
from sayso.hub.hub import Hub

BOTS = (Role.AGENT,)
PEOPLE = (Role.APPROVER,)
BOTS_AND_PEOPLE = (Role.AGENT, Role.APPROVER)
ANYONE: tuple[Role, ...] = ()

_NOBODY = Caller("", Role.RELAY)
_LARGEST_NUMBER = 2**53


@dataclass(frozen=True)
class Call:
    hub: Hub
    caller: Caller
    http: Request

    def path(self, name: str) -> str:
        value: str = self.http.path_params[name]
        if not value.isprintable():
            raise NotFound(f"there is no such {name}")
        return value

    def text(self, name: str) -> str:
        if "\x00" in (value := self.http.query_params.get(name, "")):
            raise InvalidInput(f"{name}: contains a NUL character")
        return value

    def number(self, name: str, written: str | None = None) -> float | None:
        if not (written := written or self.text(name)):
            return None
        try:
            number = float(written)
        except ValueError:
            number = math.nan
        if not 0 <= number <= _LARGEST_NUMBER:
            raise InvalidInput(f"{name}: must be a number, 0 or more")
        return number

    async def body(self, limit: int = MAX_BODY_BYTES) -> bytes:
        too_large = TooLarge(f"the body is over the limit of {limit:,} bytes")
        if int(self.http.headers.get("content-length", 0)) > limit:
            raise too_large
        body = bytearray()
        try:
            async for chunk in self.http.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
        except ClientDisconnect:
            raise Malformed("the body was cut short") from None
        return bytes(body)

    async def json(self, limit: int = MAX_BODY_BYTES) -> dict[str, Any]:
        data = read_json(await self.body(limit))
        if not isinstance(data, dict):
            raise InvalidInput("the body must be a JSON object")
        check_depth(data)
        return data

    async def from_bot(self) -> dict[str, Any]:
        """The body, with the token's own name for a `bot` that it leaves out."""
        data = await self.json()
        return data | {"bot": self.caller.default_bot} if data.get("bot") is None else data

    async def value(self, kind: type[V]) -> V:
        return parse(kind, await self.json())

    async def dropped(self) -> None:
        """Returns when the client has gone."""
        while (await self.http.receive())["type"] != "http.disconnect":
            pass


Handler = Callable[[Call], Awaitable[object]]


def respond(data: object, status: int = 200) -> Response:
    if data is None:
        return Response(status_code=204)
    return Response(to_json(data), status, media_type="application/json")


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    roles: tuple[Role, ...]
    handler: Handler
    takes: type[Value] | None = None
    query: tuple[str, ...] = ()
    gives: type[Value] | None = None

    def bound_to(self, hub: Hub) -> Route:
        async def handle(http: Request) -> Response:
            caller = await _authenticate(hub, http) if self.roles else _NOBODY
            if self.roles:
                caller.require(*self.roles)
            result = await self.handler(Call(hub, caller, http))
            return result if isinstance(result, Response) else respond(result)

        return Route(self.path, handle, methods=[self.method])


@dataclass(frozen=True)
class Routes:
    endpoints: list[Endpoint] = field(default_factory=list)

    def add(
        self,
        method: str,
        path: str,
        roles: tuple[Role, ...],
        *,
        takes: type[Value] | None = None,
        query: tuple[str, ...] = (),
        gives: type[Value] | None = None,
    ) -> Callable[[Handler], Handler]:
        """For the OpenAPI document: its body, its parameters, and what a `Response` creates."""

        def register(handler: Handler) -> Handler:
            self.endpoints.append(Endpoint(method, path, roles, handler, takes, query, gives))
            return handler

        return register


async def _authenticate(hub: Hub, http: Request) -> Caller:
    scheme, _, token = http.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorized("send a token, as `Authorization: Bearer TOKEN`")
    return await asyncio.to_thread(hub.tokens.authenticate, token.strip())
