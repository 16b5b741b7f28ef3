"""Asking whether a hub answers, the hook's way: a prompt may run this, so it has to be quick."""

import os
from urllib.parse import urlsplit

from sayso import hook
from sayso.system.address import Address
from sayso.system.paths import Paths


def probe_hub() -> tuple[str | None, bool]:
    """Where the hub should be, and whether it answers there."""
    url = os.environ.get("SAYSO_URL")
    address = Address(url) if url else Address.published(Paths.from_environment())
    return (address.url, answers_at(address)) if address else (None, False)


def answers_at(address: Address) -> bool:
    try:
        parts = urlsplit(address.url)
        connection = hook.connect(address.url, address.socket or "")
        try:
            request = (
                f"GET {parts.path.rstrip('/')}/health HTTP/1.0\r\nHost: {parts.netloc}\r\n\r\n"
            )
            connection.sendall(request.encode())
            return connection.recv(64).split()[1:2] == [b"200"]
        finally:
            connection.close()
    except (OSError, ValueError):
        return False
