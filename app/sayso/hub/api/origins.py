"""Keeping web pages out: a browser always says which host it meant, and which page asked."""

import socket
from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from sayso.core.errors import Forbidden
from sayso.core.urls import is_loopback
from sayso.hub.api.errors import error_response


class Hosts:
    """The names under which this hub is rightly known."""

    def __init__(self, bound: str, allowed: Sequence[str] = ()) -> None:
        self._is_shared = not is_loopback(bound)
        own = [bound, socket.gethostname()] if self._is_shared else []
        self._names = {name.lower() for name in (*own, *allowed)}

    def admits(self, header: str) -> bool:
        try:
            name = urlsplit(f"//{header}").hostname or ""
            # Only a name can be rebound to this machine; an address cannot.
            return (
                is_loopback(name)
                or name in self._names
                or (self._is_shared and bool(ip_address(name)))
            )
        except ValueError:
            return False


class RefuseWebPages:
    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        through_socket_file = scope["server"][1] is None
        app = self._app
        if not (through_socket_file or self._hosts.admits(host)):
            app = error_response(Forbidden("this hub is not known by that Host; see --allow-host"))
        elif origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            app = error_response(Forbidden("web pages may not call this hub (foreign Origin)"))
        await app(scope, receive, send)
