"""What coding agents report through their hooks, in words that are the same for all."""

from dataclasses import dataclass

from sayso.core.actions import ToolCall


@dataclass(frozen=True)
class TurnStarted:
    prompt: str
    continues: bool = False  # Background work woke the agent; the person typed nothing.


@dataclass(frozen=True)
class CallProposed:
    call: ToolCall
    only_reads: bool
    can_prompt: bool  # The agent is in a mode in which it can put its own prompt to the person.


@dataclass(frozen=True)
class PermissionAsked:
    call: ToolCall
    only_reads: bool


@dataclass(frozen=True)
class CallResult:
    call: ToolCall
    result: object
    ran: bool  # False where the call may also have been refused.
    failed: bool = False


@dataclass(frozen=True)
class CallsEnded:
    results: tuple[CallResult, ...]


@dataclass(frozen=True)
class TurnEnded:
    reply: str
    id: str | None = None
    failed: bool = False
    still_working: bool = False
    subagent: str | None = None


@dataclass(frozen=True)
class RunEnded:
    pass


Happening = TurnStarted | CallProposed | PermissionAsked | CallsEnded | TurnEnded | RunEnded


@dataclass(frozen=True)
class HookEvent:
    run: str
    folder: str
    what: Happening
