"""A response that is written bit by bit, by a coroutine that may wait in between."""

import logging
from collections.abc import Awaitable, Callable

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from sayso.core.errors import SaysoError

logger = logging.getLogger(__name__)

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
            await send({"type": "http.response.body", "body": data, "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        try:
            await self._produce(write)
        except SaysoError as error:
            logger.info("a stream ended early: %s", error.code)  # Its client will reconnect.
        await send({"type": "http.response.body"})
