"""What the hub and the MCP server know of coding agents."""

from datetime import datetime

from sayso.core.values import Value

# An agent that does not tell its MCP servers the present run has its hook add this to their calls.
RUN_ARGUMENT = "sayso_run"
# The tools that only speak to Sayso, and so need no check or approval. `browser_click` acts.
HARMLESS_TOOLS = (
    *("ask_person", "notify_person", "request_help", "request_secret", "check_permission"),
    *("queue_action", "list_actions", "claim_action", "finish_action"),
    *("set_wake", "clear_wake", "task_context", "finish_task", "save_note", "search_notes"),
)


def harmless_tools(prefix: str) -> list[str]:
    """Under the names that an agent gives them."""
    return [prefix + name for name in HARMLESS_TOOLS]


class Heard(Value):
    """When an agent's hook last reported the start or end of a turn."""

    agent: str
    machine: str | None = None  # None is the hub's own.
    at: datetime
