"""The file through which the local hub tells its clients where it listens."""

import os
from dataclasses import dataclass

from sayso.system.files import OWNER_ONLY, write_atomically
from sayso.system.paths import Paths


@dataclass(frozen=True)
class Address:
    url: str
    socket: str | None = None

    def publish(self, paths: Paths) -> None:
        # Two plain lines, because the hook cannot afford to import a parser.
        lines = f"{self.url}\n{self.socket or ''}\n"
        write_atomically(paths.address, lines.encode(errors="surrogateescape"), mode=OWNER_ONLY)

    @classmethod
    def published(cls, paths: Paths) -> "Address | None":
        try:
            url, socket, _ = paths.address.read_bytes().decode(errors="surrogateescape").split("\n")
        except (OSError, ValueError):
            return None
        # Without its socket file, a hub can still be reached at its port.
        return cls(url, socket if os.path.exists(socket) else None)
