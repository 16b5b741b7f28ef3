"""Finding the hub and talking to it, across its restarts."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from json import dumps
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

from sayso.core.durations import backoff
from sayso.core.errors import (
    HubUnreachable,
    InvalidInput,
    RateLimited,
    SaysoError,
    Unauthorized,
    Unavailable,
    error_from,
)
from sayso.core.urls import is_loopback
from sayso.system.address import Address
from sayso.system.paths import Paths

DEFAULT_TIMEOUT_SECONDS = 30.0
LONG_POLL_SECONDS = 55.0

_NO_HUB = "no Sayso hub is running; start one with `sayso`"
_BAD_URL = "the hub's URL must be like http://127.0.0.1:7297"


def segment(name: str) -> str:
    """A name as one part of a URL's path."""
    return quote(name, safe="", errors="replace")


class Connection:
    """With no URL or token it uses `SAYSO_URL` and `SAYSO_TOKEN`, else the local hub's."""

    def __init__(
        self, url: str | None = None, token: str | None = None, paths: Paths | None = None
    ) -> None:
        self.url = url or os.environ.get("SAYSO_URL")
        self.token = token or os.environ.get("SAYSO_TOKEN")
        self.has_reached_hub = False
        self._paths = paths or Paths.from_environment()
        self._clients: dict[Address, httpx.AsyncClient] = {}

    @property
    def is_local(self) -> bool:
        """Whether the hub is on this machine, and so may be shown this machine's own tokens."""
        return not self.url or is_loopback(_host_of(self.url))

    async def send(
        self,
        method: str,
        path: str,
        *,
        json: object = None,
        content: bytes | None = None,
        params: Mapping[str, str | float] | None = None,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
        retry_for: float = 0,
    ) -> httpx.Response:
        """Send one request. While the hub is away, repeat it for up to `retry_for` seconds.

        Set `retry_for` only where a repeat does no harm.
        """
        give_up_at, delays = None, backoff(0.05, 1)
        headers = None
        if json is not None:  # httpx's own encoder cannot write a lone surrogate.
            content, headers = dumps(json).encode(), {"Content-Type": "application/json"}
        while True:
            try:
                async with self.stream(
                    method, path, content=content, headers=headers, params=params, timeout=timeout
                ) as response:
                    await response.aread()
                    return response
            except (Unavailable, RateLimited):  # No hub, no database, or too fast.
                give_up_at = give_up_at or time.time() + retry_for
                if not self.has_reached_hub or time.time() >= give_up_at:
                    raise
            await asyncio.sleep(next(delays))

    @asynccontextmanager
    async def stream(self, method: str, path: str, **options: Any) -> AsyncIterator[httpx.Response]:
        address = self._address()
        headers = {"Authorization": f"Bearer {self._token()}"} | (
            options.pop("headers", None) or {}
        )
        if not self.url:  # A URL may be a tunnel, at whose end this number is another process's.
            headers["Sayso-Pid"] = str(os.getpid())
        try:
            http = self._client(address)
            async with http.stream(method, path, headers=headers, **options) as response:
                self.has_reached_hub = True
                if not response.is_success:
                    await response.aread()
                    raise _refusal(response)
                yield response
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise InvalidInput(_BAD_URL) from None
        except httpx.TransportError as error:
            if not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
                self.has_reached_hub = True  # It may have acted, so only a repeat can tell.
            where = f"no Sayso hub answers at {self.url}"
            raise HubUnreachable(f"{where}: {error}" if self.url else _NO_HUB) from None

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].aclose()

    def _address(self) -> Address:
        if address := Address(self.url) if self.url else Address.published(self._paths):
            return address
        raise HubUnreachable(_NO_HUB)

    def _token(self) -> str:
        if not (self.is_local or self.token):
            raise Unauthorized("a hub on another machine needs a token of its own, in SAYSO_TOKEN")
        try:
            token = (self.token or self._paths.agent_token.read_text(errors="replace")).strip()
        except OSError:
            return "none"  # The hub says what is wrong, unless the fault is that there is none.
        if not (token.isascii() and token.isprintable()):
            raise InvalidInput("the token holds characters that no token does")
        return token

    def _client(self, address: Address) -> httpx.AsyncClient:
        if address not in self._clients:
            parts = urlsplit(address.url)
            # Loading certificates is slow, and each waiting bot needs a connection of its own.
            options: dict[str, Any] = {
                "verify": parts.scheme == "https" and httpx.create_ssl_context(),
                "limits": httpx.Limits(max_connections=None, max_keepalive_connections=20),
            }
            if address.socket:
                options = {"transport": httpx.AsyncHTTPTransport(uds=address.socket, **options)}
            direct = bool(address.socket) or is_loopback(parts.hostname)
            self._clients[address] = httpx.AsyncClient(
                base_url=address.url, trust_env=not direct, **options
            )
        return self._clients[address]


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        host, _port = parts.hostname, parts.port
    except ValueError:
        raise InvalidInput(_BAD_URL) from None
    if not host:
        raise InvalidInput(_BAD_URL)
    return host


def _refusal(response: httpx.Response) -> SaysoError:
    try:
        error = response.json()["error"]
        return error_from(error["code"], error["message"])
    except (ValueError, LookupError, TypeError):
        # A proxy speaks for a hub that is away.
        is_proxy = response.status_code in (502, 503, 504)
        kind = HubUnreachable if is_proxy else Unavailable
        return kind(f"the hub's address answered with HTTP status {response.status_code}")
