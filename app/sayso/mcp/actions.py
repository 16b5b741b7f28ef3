"""The tools that queue actions. Their docstrings are what the model reads."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from sayso.core.permits.queue import QueuedAction
from sayso.mcp.calls import Call, agent_of, client_of, identity, patiently

Tier = Annotated[
    Literal["trivial", "low", "medium", "high"],
    Field(description="trivial: harmless, needs no approval. high: costly or irreversible."),
]

_TOLD = {"id", "type", "description", "payload", "status", "decided_by", "note", "result"}


async def check_permission(
    call: Call,
    key: Annotated[str, Field(description="type:context, such as label:bugs.")],
    tier: Tier = "medium",
) -> dict[str, Any]:
    """Look up whether the person's rules allow or deny something, without asking them.

    The verdict is allow, deny or ask. On ask, use queue_action or ask_person.
    """
    checking = client_of(call).check_permission(key, tier=tier, **identity(call))
    return (await patiently(call, checking)).to_json()


async def queue_action(
    call: Call,
    type: Annotated[str, Field(description="One word for the kind of action, such as label.")],
    description: Annotated[str, Field(description="One line that says exactly what it does.")],
    payload: Annotated[dict[str, Any] | None, Field(description="All that doing it takes.")] = None,
    key: Annotated[str | None, Field(description="What a rule would cover: bugs.")] = None,
    tier: Tier = "medium",
    timeout: Annotated[str | float, Field(description="How long it stays open.")] = "24h",
) -> dict[str, Any]:
    """Propose an action for the person to approve later, and go on without waiting.

    Use it when they may be away and you have other work. Do not do the action yourself until
    claim_action hands it to you, even if it comes back approved.
    """
    queueing = client_of(call).actions.queue(
        type, description, payload, key=key, tier=tier, timeout=timeout, bot=identity(call)["bot"]
    )
    return _told(await patiently(call, queueing))


async def list_actions(call: Call) -> list[dict[str, Any]]:
    """List your queued actions: those that are pending or approved, and how recent ones ended."""
    listing = client_of(call).actions.recent(bot=identity(call)["bot"])
    return [_told(action) for action in await patiently(call, listing)]


async def claim_action(call: Call) -> dict[str, Any] | str:
    """Take your next approved action. Do exactly what it says, then call finish_action."""
    claimed = await patiently(call, client_of(call).actions.claim(bot=identity(call)["bot"]))
    if claimed is None:
        return "No approved action is left."
    agent_of(call).claimed[claimed.action.id] = claimed  # Renewed while the agent lives.
    return _told(claimed.action)


async def finish_action(
    call: Call,
    id: str,
    ok: Annotated[bool, Field(description="Whether it worked.")],
    result: Annotated[str, Field(description="What came of it, for the person to read.")] = "",
) -> dict[str, Any]:
    """Record how an action that you claimed went."""
    claimed = agent_of(call).claimed
    if id not in claimed:
        raise ToolError("you have not claimed an action with that id")
    finished = await patiently(call, claimed[id].finish(result, ok=ok))
    del claimed[id]
    return _told(finished)


def _told(action: QueuedAction) -> dict[str, Any]:
    return action.model_dump(mode="json", include=_TOLD)


TOOLS: tuple[Callable[..., object], ...] = (
    check_permission,
    queue_action,
    list_actions,
    claim_action,
    finish_action,
)
