"""The server on stdio."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp.server import MCPServer

from sayso.client.asking import AsyncClient
from sayso.mcp import asking

_INSTRUCTIONS = (
    "Sayso reaches the person you work for on their desktop, even when they are not watching "
    "this conversation. Use it when you cannot go on without them. A call waits until they answer."
)


def create_server() -> MCPServer[AsyncClient]:
    @asynccontextmanager
    async def lifespan(_server: MCPServer[AsyncClient]) -> AsyncIterator[AsyncClient]:
        async with AsyncClient() as client:
            yield client

    server = MCPServer("sayso", instructions=_INSTRUCTIONS, lifespan=lifespan, log_level="WARNING")
    for tool in asking.TOOLS:
        server.add_tool(tool)
    return server
