"""Where a run takes place."""

from pydantic import Field

from sayso.core.values import Name, Text, Value

# What a terminal leaves in the environment, by which it can be found again.
TERMINAL_VARIABLES = (
    "DISPLAY",
    "WINDOWID",
    "TMUX",
    "TMUX_PANE",
    "TERM_PROGRAM",
    "ITERM_SESSION_ID",
    "__CFBundleIdentifier",
    "WT_SESSION",
)


class Origin(Value):
    machine: Name | None = None  # None is the hub's own.
    pid: int | None = None  # Of the agent's process, on that machine.
    platform: Name | None = None  # That machine's `sys.platform`, if it is known.
    terminal: dict[Name, Text] = Field(default_factory=dict)
