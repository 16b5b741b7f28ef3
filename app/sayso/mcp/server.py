"""One agent's MCP server. Run as a module, it is that agent's own process, on standard input."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool

from sayso.client.bot_session import Surroundings
from sayso.mcp import actions, asking, browser, notes, wakes
from sayso.mcp.calls import AgentSession
from sayso.mcp.sharing import needs_own_process

_INSTRUCTIONS = (
    "Sayso reaches the person you work for on their desktop, even when they are not watching "
    "this conversation. Use it when you cannot go on without them. A call waits until they answer."
)


class Server(MCPServer[AgentSession]):
    def __init__(self, surroundings: Surroundings | None) -> None:
        super().__init__(
            "sayso", instructions=_INSTRUCTIONS, lifespan=self._session, log_level="WARNING"
        )
        self._is_shared = surroundings is not None
        self.agent = AgentSession(surroundings or Surroundings())

    async def serve(self, incoming: Any, outgoing: Any) -> None:
        # The SDK has no public way to run this class on other streams than the process's own.
        server = self._lowlevel_server
        await server.run(incoming, outgoing, server.create_initialization_options())

    async def list_tools(self) -> list[Tool]:
        is_offered = await browser.is_offered(self.agent.surroundings)
        hidden = None if is_offered else browser.browser_click.__name__
        return [tool for tool in await super().list_tools() if tool.name != hidden]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], *more: Any, **named: Any
    ) -> Any:
        if self._is_shared and needs_own_process(name, arguments):
            raise ToolError("the shared server touches no files and runs no programs")
        return await super().call_tool(name, arguments, *more, **named)

    @asynccontextmanager
    async def _session(self, _server: object) -> AsyncIterator[AgentSession]:
        try:
            yield self.agent
        finally:
            with anyio.CancelScope(shield=True):
                await self.agent.close()


def create_server(surroundings: Surroundings | None = None) -> Server:
    """Return the server for this process's agent or, in the shared process, for another's."""
    server = Server(surroundings)
    for module in (asking, actions, wakes, notes):
        for tool in module.TOOLS:
            server.add_tool(tool)
    server.add_tool(browser.browser_click)
    return server


async def _serve_standard_input() -> None:
    server = create_server()
    ending = asyncio.create_task(_end_on_signal(server.agent))
    await server.run_stdio_async()
    ending.cancel()


async def _end_on_signal(agent: AgentSession) -> None:
    """Some agents signal their server's whole group, and nobody is then left to hear an answer."""
    if sys.platform == "win32":
        return
    with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM, signal.SIGHUP) as signals:
        number = await anext(signals)
        await agent.close()
    # A thread that reads standard input would keep an orderly exit waiting.
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


if __name__ == "__main__":
    asyncio.run(_serve_standard_input())
