"""What coding agents report through their hooks, in words that are the same for all."""

from dataclasses import dataclass

from sayso.core.actions import ToolCall


@dataclass(frozen=True)
class RunStarted:
    """The agent has opened a conversation, new or resumed. No turn is under way yet."""


@dataclass(frozen=True)
class TurnStarted:
    prompt: str
    continues: bool = False  # Sayso or background work woke the agent; the person typed nothing.
    by_person: bool = True  # False in a conversation that another agent started.
    is_scheduled: bool = False  # A timer that the agent set has fired.


@dataclass(frozen=True)
class CallProposed:
    call: ToolCall
    only_reads: bool
    can_prompt: bool  # The agent is in a mode in which it can put its own prompt to the person.
    transcript: str = ""  # The path of the agent's own record of the conversation.


@dataclass(frozen=True)
class PermissionAsked:
    call: ToolCall
    only_reads: bool
    hides_prompt: bool = False  # The agent shows its own only once the hook has no opinion.
    transcript: str = ""


@dataclass(frozen=True)
class CallResult:
    call: ToolCall
    result: object
    ran: bool  # False where the call may also have been refused.
    failed: bool | None = None  # None where the agent does not say.
    interrupted: bool = False
    answers: tuple[tuple[str, str], ...] = ()  # What the call asked the person, and their answer.
    exit_code: int | None = None
    hits: int | None = None  # How many things a search found.


@dataclass(frozen=True)
class CallsEnded:
    results: tuple[CallResult, ...]
    ends_batch: bool = False  # The model is about to read all that it sent together.


@dataclass(frozen=True)
class TurnEnded:
    reply: str
    id: str | None = None
    failed: bool = False
    still_working: bool = False  # Background work will wake it.
    scheduled: tuple[str, ...] = ()  # The prompts that its own timers will send it.
    can_go_on: bool = True  # False where the agent exits, whatever it is told.
    transcript: str = ""  # A file on the agent's machine.


@dataclass(frozen=True)
class Interrupted:
    """The person broke off the turn, which has no other ending."""


@dataclass(frozen=True)
class SubagentStarted:
    id: str  # As in the `subagent` of its calls.
    type: str | None = None


@dataclass(frozen=True)
class SubagentEnded:
    id: str
    type: str | None = None


@dataclass(frozen=True)
class PromptShown:
    """The agent waits at a prompt in its terminal, which Sayso can see but not answer."""

    text: str


@dataclass(frozen=True)
class PromptClosed:
    """Such a prompt has been answered."""


@dataclass(frozen=True)
class Replied:
    """The agent has said this, which the end of its turn will not repeat."""

    text: str


@dataclass(frozen=True)
class Idling:
    """An open terminal offers to wait for words that begin its next turn."""


@dataclass(frozen=True)
class RunEnded:
    pass


Happening = (
    RunStarted
    | TurnStarted
    | CallProposed
    | PermissionAsked
    | PromptShown
    | PromptClosed
    | Replied
    | CallsEnded
    | SubagentStarted
    | SubagentEnded
    | TurnEnded
    | Interrupted
    | Idling
    | RunEnded
)


@dataclass(frozen=True)
class HookEvent:
    run: str
    folder: str
    what: Happening
