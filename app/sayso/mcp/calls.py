"""What every tool needs: who is calling, and a way to wait that its agent will put up with."""

import asyncio
import itertools
from collections.abc import Coroutine
from typing import Any, TypedDict, TypeVar

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from sayso.agents import AGENTS
from sayso.agents.fields import name_in, object_in
from sayso.client.actions import Claimed
from sayso.client.async_client import AsyncClient
from sayso.client.bot_session import BotSession, Surroundings
from sayso.client.connection import Connection
from sayso.core.agents import RUN_ARGUMENT
from sayso.core.errors import SaysoError
from sayso.core.text import one_line
from sayso.system.paths import project_of

T = TypeVar("T")

_PROGRESS_SECONDS = 15  # Some agents give up on a tool that stays silent for a minute.
_AGENTS = {agent.mcp_client: agent for agent in AGENTS.values()}


class AgentClient(AsyncClient):
    """A client with an agent's token, team and folder."""

    def __init__(self, surroundings: Surroundings) -> None:
        hub = Connection(token=surroundings.environment.get("SAYSO_TOKEN"))
        self._begin(BotSession(hub, None, None, surroundings))


class AgentSession:
    """All that the tools keep for one agent. They keep nothing elsewhere."""

    def __init__(self, surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self.client = AgentClient(surroundings)
        self.waiting: set[asyncio.Task[Any]] = set()
        self.claimed: dict[str, Claimed] = {}

    async def close(self) -> None:
        """Cancel each call that waits, which takes its request back, and stop renewing claims."""
        if cancelled := [task for task in self.waiting if task.cancelling() or task.cancel()]:
            await asyncio.wait(cancelled)
        while self.claimed:
            await self.claimed.popitem()[1].abandon()
        await self.client.close()


Call = Context[AgentSession, Any]


class Identity(TypedDict):
    bot: str
    run: str | None


def agent_of(call: Call) -> AgentSession:
    return call.request_context.lifespan_context


def client_of(call: Call) -> AsyncClient:
    return agent_of(call).client


def _variable(call: Call, name: str) -> str | None:
    return agent_of(call).surroundings.environment.get(name)


def identity(call: Call) -> Identity:
    """The same bot and run that the agent's hooks report, as far as the agent lets on."""
    peer, folder = call.session.client_params, agent_of(call).surroundings.folder
    name = peer.client_info.name if peer else "MCP"
    title = _AGENTS[name].title if name in _AGENTS else name
    bot = one_line(f"{title} · {project_of(folder).name}", 200)
    # A token handed in with no URL is a launched run's, which cannot speak for another.
    is_launched = _variable(call, "SAYSO_TOKEN") and not _variable(call, "SAYSO_URL")
    return {"bot": bot, "run": None if is_launched else _run_of(call, name)}


def _run_of(call: Call, client: str) -> str | None:
    sent = call.request_context.params or {}
    from_hook = name_in(object_in(sent, "arguments"), RUN_ARGUMENT)
    # Only the client's own variable, since an agent that it starts inherits that too.
    if (agent := _AGENTS.get(client)) and agent.run_variable:
        return from_hook or _variable(call, agent.run_variable)
    return name_in(object_in(sent, "_meta"), "sessionId") or from_hook


async def patiently(call: Call, work: Coroutine[Any, Any, T]) -> T:
    """Wait for `work` while reporting progress, and hand Sayso's errors to the model as text."""
    task, waiting = asyncio.create_task(work), agent_of(call).waiting
    waiting.add(task)
    task.add_done_callback(waiting.discard)
    try:
        for beat in itertools.count(1):
            if (await asyncio.wait([task], timeout=_PROGRESS_SECONDS))[0]:
                break
            await call.report_progress(beat, message="Waiting for the person")
        return task.result()
    except SaysoError as error:
        raise ToolError(str(error)) from None
    finally:
        if task.cancelling() or task.cancel():
            with anyio.CancelScope(shield=True):  # It withdraws its request on the way out.
                await asyncio.wait([task])
