"""Declaring a route with the roles that may call it, and reading what it is sent."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from sayso.core.callers import Caller, Role
from sayso.core.errors import InvalidInput, Malformed, NotFound, TooLarge
from sayso.core.json_limits import check_depth, check_size
from sayso.core.values import MAX_BODY_BYTES, V, Value, parse, read_json
from sayso.hub.access.admission import Admission
from sayso.hub.access.fairness import Lane, current_lane
from sayso.hub.access.rates import BURST_SECONDS, RateLimit
from sayso.hub.api.metrics import Metrics
from sayso.hub.hub import Hub
from sayso.hub.ledger import Ledger

BOTS = (Role.AGENT,)
PEOPLE = (Role.APPROVER,)
BOTS_AND_PEOPLE = (Role.AGENT, Role.APPROVER)
ANYONE: tuple[Role, ...] = ()

_MAX_NUMBER = 2**53
_MAX_LANE_NAME_CHARS = 200
_MAX_SMALL_BYTES = 2**12


class ApiState:
    """What one process keeps about its callers."""

    def __init__(self, ledger: Ledger, calls_per_second: int) -> None:
        self.admission = Admission(ledger)
        self.rate = RateLimit(calls_per_second, calls_per_second * BURST_SECONDS)
        self.metrics = Metrics(ledger)


@dataclass(frozen=True)
class RequestContext:
    hub: Hub
    caller: Caller
    http: Request
    state: ApiState
    is_limited: bool

    @property
    def has_body(self) -> bool:
        headers = self.http.headers
        is_sent = headers.get("content-length", "0") != "0" or "transfer-encoding" in headers
        return is_sent and self.http.method not in ("GET", "HEAD")

    @property
    def is_small(self) -> bool:
        """Whether checking its body takes less time than handing that to a thread."""
        return 0 < int(self.http.headers.get("content-length", 0)) <= _MAX_SMALL_BYTES

    def enter_lane(self, bot: object = None) -> None:
        """Count the call against its bot or, if it names none, against the path that it calls."""
        name = bot if isinstance(bot, str) else self.http.scope["path"]
        current_lane.set(lane := Lane(self.caller.token_hash, name[:_MAX_LANE_NAME_CHARS]))
        if self.is_limited:
            self.state.rate.take(lane)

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
        if not 0 <= number <= _MAX_NUMBER:
            raise InvalidInput(f"{name}: must be a number, 0 or more")
        return number

    async def body(self, limit: int = MAX_BODY_BYTES) -> bytes:
        self.enter_lane()
        return await self._read(limit)

    async def json(self, limit: int = MAX_BODY_BYTES) -> dict[str, Any]:
        data = None
        try:
            check_size(body := await self._read(limit))
            data = read_json(body)
        finally:  # What cannot be read counts too.
            self.enter_lane(data.get("bot") if isinstance(data, dict) else None)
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

    async def is_connected(self) -> bool:
        return not await self.http.is_disconnected()

    async def dropped(self) -> None:
        """Returns when the client has gone."""
        while (await self.http.receive())["type"] != "http.disconnect":
            pass

    async def _read(self, limit: int) -> bytes:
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


Handler = Callable[[RequestContext], Awaitable[object]]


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
