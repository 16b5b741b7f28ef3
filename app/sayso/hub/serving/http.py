"""uvicorn's quick HTTP protocol, with the three things that only its slow one does."""

import httptools
from uvicorn._types import (
    ASGI3Application,
    ASGIReceiveCallable,
    ASGISendCallable,
    ASGISendEvent,
    Scope,
)
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MAX_HEAD_BYTES = 2**16


class Http(HttpToolsProtocol):
    """It limits a request's head, ignores an offer to upgrade, and never chunks for HTTP/1.0."""

    _head_bytes = 0  # Received since the last part that was handed on.

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._head_bytes += len(data)
        try:
            self._parse(data)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        else:
            if self._head_bytes > MAX_HEAD_BYTES:
                self.send_400_response(f"The request's head is over {MAX_HEAD_BYTES:,} bytes.")

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def _parse(self, data: bytes) -> None:
        """The parser skips the body of a request that offers HTTP/2, as Java's client does."""
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as offer:
                if (method := self.parser.get_method()) == b"CONNECT":
                    raise httptools.HttpParserError from None
                version = self.parser.get_http_version().encode()
                kept = (b"%s: %s" % header for header in self.headers if header[0] != b"upgrade")
                head = [b"%s %s HTTP/%s" % (method, self.url, version), *kept, b""]
                data = b"\r\n".join([*head, data[offer.args[0] :]])
                self.parser = httptools.HttpRequestParser(self)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        """The hook speaks HTTP/1.0, whose replies end when the connection does."""

        async def unchunked(
            scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable
        ) -> None:
            async def send_as_it_is(message: ASGISendEvent) -> None:
                if message["type"] == "http.response.body":
                    cycle.expected_content_length = len(message.get("body", b""))
                await send(message)

            cycle.chunked_encoding = False
            await app(scope, receive, send_as_it_is)

        super()._start_asgi_task(cycle, unchunked if cycle.scope["http_version"] == "1.0" else app)
