"""Asking whether a hub answers, the hook's way: a prompt may run this, so it has to be quick."""

import json
import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from sayso import hook
from sayso.system.address import Address
from sayso.system.paths import Paths


@dataclass(frozen=True)
class Probe:
    url: str | None = None  # Where the hub should be.
    is_running: bool = False
    trouble: str | None = None  # Why a hub that runs cannot store anything.

    @property
    def is_well(self) -> bool:
        return self.is_running and self.trouble is None


def probe_hub() -> Probe:
    url = os.environ.get("SAYSO_URL")
    address = Address(url) if url else Address.published(Paths.from_environment())
    return probe_at(address) if address else Probe()


def probe_at(address: Address) -> Probe:
    try:
        head, _, body = _health_of(address).partition(b"\r\n\r\n")
        if head.split()[1:2] == [b"200"]:
            return Probe(address.url, True)
        return Probe(address.url, True, str(json.loads(body)["error"]["message"]))
    except (OSError, ValueError, LookupError, TypeError):
        return Probe(address.url)


def _health_of(address: Address) -> bytes:
    parts = urlsplit(address.url)
    connection = hook.connect(address.url, address.socket or "")
    try:
        request = f"GET {parts.path.rstrip('/')}/health HTTP/1.0\r\nHost: {parts.netloc}\r\n\r\n"
        connection.sendall(request.encode())
        response = b""
        while len(response) < 2**16 and (chunk := connection.recv(2**16)):
            response += chunk
        return response
    finally:
        connection.close()
