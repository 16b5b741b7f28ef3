"""A response that is written bit by bit, by a coroutine that may wait in between."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from sayso.core.errors import SaysoError, Unavailable
from sayso.core.text import one_line

logger = logging.getLogger(__name__)

EVENTS = "text/event-stream"
STALL_SECONDS = 30.0

Write = Callable[[bytes], Awaitable[None]]


class Stream(Response):
    """Unlike Starlette's, it is not cancelled when its client goes, so it can tidy up."""

    def __init__(self, produce: Callable[[Write], Awaitable[object]], media_type: str) -> None:
        self._produce = produce
        self.media_type = media_type
        self.status_code = 200
        # The second header keeps nginx from holding the lines back.
        self.init_headers({"Cache-Control": "no-store", "X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(data: bytes) -> None:
            try:
                # Sending waits for a client that is behind, so nothing piles up in memory.
                async with asyncio.timeout(STALL_SECONDS):
                    await send({"type": "http.response.body", "body": data, "more_body": True})
            except TimeoutError:
                logger.warning("ended a stream, as its client had stopped reading")
                raise Unavailable("you read too slowly; reconnect to get the rest") from None

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        try:
            await self._produce(write)
        except SaysoError as error:
            await self.end(send, error)
        else:
            await send({"type": "http.response.body"})

    async def end(self, send: Send, error: SaysoError) -> None:
        """End it early. The client will reconnect; an event stream tells it why, in a comment."""
        logger.info("a stream ended early: %s", error.code)
        why = f": ended: {one_line(str(error))}\n\n" if self.media_type == EVENTS else ""
        await send({"type": "http.response.body", "body": why.encode()})
