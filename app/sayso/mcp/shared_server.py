"""The process that serves the tools to all of a person's agents, and ends with the last of them.

Each connection gets a server, a client and a token of its own. The process's environment has no
agent's token, and it neither opens files nor runs programs for an agent.
"""

import asyncio
import json
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from mcp.server.stdio import stdio_server

from sayso.client.bot_session import Surroundings
from sayso.mcp import sharing
from sayso.mcp.server import create_server
from sayso.system.files import OWNER_ONLY, write_atomically

logger = logging.getLogger(__name__)


class _Lines:
    """A connection, as the text files that `stdio_server` reads and writes."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def __aiter__(self) -> AsyncIterator[str]:
        with suppress(OSError):
            async for line in self._reader:
                yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        if not self._writer.is_closing():
            self._writer.write(text.encode())

    async def flush(self) -> None:
        with suppress(OSError):  # The input ends too, and the session with it.
            await self._writer.drain()


class SharedServer:
    def __init__(self) -> None:
        self._key = os.urandom(sharing.KEY_BYTES)
        self._sessions: dict[asyncio.StreamReader, asyncio.StreamWriter] = {}
        self._is_ending = asyncio.Event()
        self._is_empty = asyncio.Event()

    async def serve(self) -> None:
        loop, address = asyncio.get_running_loop(), Path(sharing.address_file())
        listener = await asyncio.start_server(
            self._on_connection, sharing.HOST, 0, limit=sharing.MAX_MESSAGE_BYTES
        )
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                loop.add_signal_handler(number, self._is_ending.set)
        published = f"{listener.sockets[0].getsockname()[1]} {self._key.hex()}\n".encode()
        write_atomically(address, published, mode=OWNER_ONLY)
        with suppress(OSError):  # Its starter may have given up.
            os.write(sys.stdout.fileno(), b"ready\n")
        loop.call_later(sharing.START_SECONDS, self._end_if_empty)
        await self._is_ending.wait()
        _unpublish(address, published)
        listener.close()
        if self._sessions:
            for writer in self._sessions.values():
                writer.close()  # Its session then withdraws its requests.
            await self._is_empty.wait()

    def _end_if_empty(self) -> None:
        if not self._sessions:
            self._is_ending.set()
            self._is_empty.set()

    async def _on_connection(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        try:
            surroundings = await self._greet(reader, writer)
            if surroundings and not self._is_ending.is_set():
                self._sessions[reader] = writer
                writer.write(sharing.WELCOME)
                lines = cast(Any, _Lines(reader, writer))
                async with stdio_server(lines, lines) as streams:
                    await create_server(surroundings).serve(*streams)
        except Exception:
            logger.exception("An agent's session failed")
        finally:
            writer.close()
            if self._sessions.pop(reader, None):
                self._end_if_empty()

    async def _greet(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> Surroundings | None:
        """Whom the relay speaks for, or None if it has no key or only looked for a server."""
        challenge = os.urandom(sharing.NONCE_BYTES)
        with suppress(OSError, EOFError, ValueError):
            async with asyncio.timeout(sharing.START_SECONDS):
                nonce = await reader.readexactly(sharing.NONCE_BYTES)
                writer.write(sharing.proof(self._key, b"server", nonce) + challenge)
                given = await reader.readexactly(sharing.PROOF_BYTES)
                if sharing.is_proof(given, self._key, b"relay", challenge):
                    greeting = json.loads(await reader.readline())
                    # The hub is this process's, whatever a relay says.
                    hub = {"SAYSO_URL": os.environ.get("SAYSO_URL", "")}
                    return Surroundings(greeting["environment"] | hub, Path(greeting["folder"]))
        return None


def _unpublish(address: Path, published: bytes) -> None:
    with suppress(OSError):
        if address.read_bytes() == published:  # Else another server has taken this one's place.
            address.unlink()


if __name__ == "__main__":
    asyncio.run(SharedServer().serve())
