"""What every call passes on its way to its route: the token, the limits, the count and the log."""

import asyncio
import logging
import time
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from sayso.core.callers import Caller, Role
from sayso.core.errors import RateLimited, SaysoError, Unauthorized, Unavailable
from sayso.hub.access.fairness import Lane, current_lane
from sayso.hub.api.errors import error_response
from sayso.hub.api.routing import ApiState, Endpoint, RequestContext, respond
from sayso.hub.api.streaming import Stream
from sayso.hub.hub import Hub
from sayso.store.tokens import ID_LENGTH
from sayso.system.logs import CALLS, Complaints

logger = logging.getLogger(CALLS)

# Their callers go ahead when they are refused, so a limit would let a risky call run unchecked.
_NEVER_LIMITED = ("/v1/hooks/", "/v1/calls")
# A bot that asks again as soon as it is refused would otherwise keep the hub busy refusing it.
_REFUSAL_DELAY_SECONDS = 1.0
_NOBODY = Caller("", Role.RELAY)

_complaints = Complaints(logging.getLogger(__name__), logging.WARNING)


@dataclass(frozen=True)
class EndpointMiddleware:
    hub: Hub
    state: ApiState
    endpoint: Endpoint

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        http, started = Request(scope, receive), time.perf_counter()
        caller, status = _NOBODY, 500
        response: Response | None = None
        self.state.metrics.open_calls.inc()
        try:
            async with self._admit(http) as caller:
                response = await self._handle(caller, http)
                status = response.status_code
                await response(scope, receive, send)
        except SaysoError as error:
            status = error.status
            if isinstance(error, Unavailable) and error.__cause__:  # From the database.
                _complaints.log(str(error))
            if isinstance(error, RateLimited):
                await asyncio.sleep(_REFUSAL_DELAY_SECONDS)
            if isinstance(response, Stream):
                await response.end(send, error)
            elif response is None:
                await error_response(error)(scope, receive, send)
        finally:
            self.state.metrics.open_calls.dec()
            self._note(caller, status, time.perf_counter() - started)

    def _admit(self, http: Request) -> AbstractAsyncContextManager[Caller]:
        if not self.endpoint.roles:
            return nullcontext(_NOBODY)
        scheme, _, token = http.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Unauthorized("send a token, as `Authorization: Bearer TOKEN`")
        # Checks queue by address, so that a flood of unknown tokens delays only its sender.
        current_lane.set(Lane("", http.client.host if http.client else ""))
        return self.state.admission.admit(token.strip())

    async def _handle(self, caller: Caller, http: Request) -> Response:
        endpoint = self.endpoint
        if endpoint.roles:
            caller.require(*endpoint.roles)
        is_limited = bool(endpoint.roles) and not endpoint.path.startswith(_NEVER_LIMITED)
        context = RequestContext(self.hub, caller, http, self.state, is_limited)
        if not context.has_body:
            context.enter_lane(http.query_params.get("bot"))
        result = await endpoint.handler(context)
        return result if isinstance(result, Response) else respond(result)

    def _note(self, caller: Caller, status: int, seconds: float) -> None:
        # The route's pattern, since a real path or query may hold what somebody wrote.
        route = f"{self.endpoint.method} {self.endpoint.path}"
        self.state.metrics.count(route, status, seconds)
        if logger.isEnabledFor(logging.DEBUG):
            token_id = caller.token_hash[:ID_LENGTH] or None
            facts = {"route": route, "status": status, "ms": round(seconds * 1e3, 1)}
            logger.debug("call", extra={"facts": facts | {"token_id": token_id}})
