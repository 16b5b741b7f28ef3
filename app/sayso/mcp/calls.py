"""What every tool needs: who is calling, and a way to wait that its agent will put up with."""

import asyncio
import itertools
import os
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from sayso.agents import AGENTS
from sayso.agents.fields import name_in, object_in
from sayso.client.async_client import AsyncClient
from sayso.core.agents import RUN_ARGUMENT
from sayso.core.errors import SaysoError
from sayso.core.text import one_line
from sayso.system.paths import project_of

T = TypeVar("T")
Call = Context[AsyncClient, Any]

_PROGRESS_SECONDS = 15  # Some agents give up on a tool that stays silent for a minute.
_AGENTS = {agent.mcp_client: agent for agent in AGENTS.values()}

_waiting: set[asyncio.Task[Any]] = set()


class Identity(TypedDict):
    bot: str
    run: str | None


def client_of(call: Call) -> AsyncClient:
    return call.request_context.lifespan_context


def identity(call: Call) -> Identity:
    """The same bot and run that the agent's hooks report, as far as the agent lets on."""
    peer = call.session.client_params
    name = peer.client_info.name if peer else "MCP"
    title = _AGENTS[name].title if name in _AGENTS else name
    bot = one_line(f"{title} · {project_of(Path.cwd()).name}", 200)
    # A token handed in with no URL is a launched run's, which cannot speak for another.
    is_launched = os.environ.get("SAYSO_TOKEN") and not os.environ.get("SAYSO_URL")
    return {"bot": bot, "run": None if is_launched else _run_of(call, name)}


def _run_of(call: Call, client: str) -> str | None:
    sent = call.request_context.params or {}
    from_hook = name_in(object_in(sent, "arguments"), RUN_ARGUMENT)
    # Only the client's own variable, since an agent that it starts inherits that too.
    if (agent := _AGENTS.get(client)) and agent.run_variable:
        return from_hook or os.environ.get(agent.run_variable)
    return name_in(object_in(sent, "_meta"), "sessionId") or from_hook


async def withdraw_all() -> None:
    """Cancel every call that waits, each of which takes its request back."""
    if cancelled := [task for task in _waiting if task.cancelling() or task.cancel()]:
        await asyncio.wait(cancelled)


async def patiently(call: Call, work: Coroutine[Any, Any, T]) -> T:
    """Wait for `work` while reporting progress, and hand Sayso's errors to the model as text."""
    task = asyncio.create_task(work)
    _waiting.add(task)
    task.add_done_callback(_waiting.discard)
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
