"""The server on stdio."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from mcp.server import MCPServer
from mcp.types import Tool

from sayso.client.async_client import AsyncClient
from sayso.mcp import actions, asking, browser, notes, wakes
from sayso.mcp.calls import withdraw_all

_INSTRUCTIONS = (
    "Sayso reaches the person you work for on their desktop, even when they are not watching "
    "this conversation. Use it when you cannot go on without them. A call waits until they answer."
)


class _Server(MCPServer[AsyncClient]):
    async def list_tools(self) -> list[Tool]:
        hidden = None if await browser.is_offered() else browser.browser_click.__name__
        return [tool for tool in await super().list_tools() if tool.name != hidden]


def create_server() -> MCPServer[AsyncClient]:
    @asynccontextmanager
    async def lifespan(_server: MCPServer[AsyncClient]) -> AsyncIterator[AsyncClient]:
        async with AsyncClient() as client:
            ending = asyncio.create_task(_end_on_signal())
            try:
                yield client
            finally:
                await withdraw_all()
                ending.cancel()

    server = _Server("sayso", instructions=_INSTRUCTIONS, lifespan=lifespan, log_level="WARNING")
    for module in (asking, actions, wakes, notes):
        for tool in module.TOOLS:
            server.add_tool(tool)
    server.add_tool(browser.browser_click)
    return server


async def _end_on_signal() -> None:
    """Agents end their servers with a signal, and nobody is then left to hear an answer."""
    if sys.platform == "win32":
        return
    with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM, signal.SIGHUP) as signals:
        number = await anext(signals)
        await withdraw_all()
    # A thread that reads standard input would keep an orderly exit waiting.
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
