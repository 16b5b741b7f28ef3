"""What the hub and the MCP server know of coding agents."""

from datetime import datetime

from sayso.core.values import Value

# An agent that tells its MCP servers nothing of the run has its hook add this to their calls.
RUN_ARGUMENT = "sayso_run"


class Heard(Value):
    """When an agent's hook last reported the start or end of a turn."""

    agent: str
    machine: str | None = None  # None is the hub's own.
    at: datetime
