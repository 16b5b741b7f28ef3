"""What Sayso needs from the module of a coding agent."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

from sayso.agents.diffs import FileReader
from sayso.agents.events import CallProposed, CallResult, HookEvent, PermissionAsked, TurnEnded
from sayso.agents.installing import FileChange, Installation
from sayso.core.actions import Action, ToolCall
from sayso.core.questions import APPROVE, Question
from sayso.core.requests import Request

Payload = Mapping[str, Any]
Reply = dict[str, Any] | None  # None is no opinion.


@dataclass(frozen=True)
class CallDisplay:
    """A call as the person is shown it."""

    title: str
    action: Action | None = None
    review: str | None = None
    questions: tuple[Question, ...] = (APPROVE,)


class Agent(Protocol):
    """An agent's module subclasses this, and leaves out what the agent cannot do."""

    name: str
    title: str
    program: str
    mcp_client: str  # The name that it gives an MCP server.
    run_variable: str = ""  # In which it tells an MCP server the run.
    first_step: str  # What the person must do after `connect`, for Sayso to hear from it.
    max_hold_seconds: float | None = None  # If it gives up on its hook early, and runs the call.
    prompts_first: bool = False  # Its permission prompt comes before the hook for the call.
    reports_failures: bool = True  # Whether a hook hears of a call that failed.
    uses_powershell: bool = False  # On Windows, whatever its shell tool is called.
    types_unseen: bool = False  # What it types into a running command reaches no hook.

    def read(self, payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
        """None for an event that is unknown, or of no use."""

    def read_idle(self, payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
        """The same for `sayso-hook --idle`. None where its waiting would hold the agent up."""
        return None

    def idle_since(self, pid: int, run: str) -> datetime | None:
        """For an agent whose hooks are silent on an interrupt. None if it is busy, or unknown."""
        return None

    def reviews_itself(self, asked: PermissionAsked) -> bool:
        """Whether the agent would answer this prompt without the person. It may read files."""
        return False

    def escalates(self, asked: CallProposed | PermissionAsked) -> bool:
        """Whether its own files say that the call leaves its sandbox, where the call does not."""
        return False

    def final_reply(self, ended: TurnEnded, run: str, ended_at: float) -> str:
        """Read it from the agent's files, where its payload has none. This may block a while."""
        return ""

    def show(self, call: ToolCall, folder: str, read_file: FileReader) -> CallDisplay: ...

    def let_pass(self, asked: CallProposed, run: str) -> Reply:
        """For a call that Sayso does not hold. It must approve nothing."""
        return None

    def allow(self, asked: CallProposed | PermissionAsked, request: Request | None) -> Reply:
        """With no request, it was a rule that allowed it."""

    def deny(self, asked: CallProposed | PermissionAsked, reason: str) -> Reply: ...

    def prompt(self, reason: str) -> Reply:
        """Have the agent put its own prompt to the person. Needed only with `can_prompt`."""
        return None

    def tell(self, ended: CallResult, text: str) -> Reply:
        """Have the model read `text` beside the result of a call. None if it cannot be told."""

    def brief(self, text: str) -> Reply:
        """Have the model read `text` beside the prompt that starts a turn."""

    def keep_going(self, text: str) -> Reply:
        """At a turn's end, have the model go on with `text`."""

    def as_prompt(self, text: str) -> str:
        """`text` as a turn's prompt, in which nothing is a command to the agent's own program."""
        return marked(text)

    def resume_command(self, run: str, text: str) -> list[str]:
        """Runs one more turn of a closed conversation, when started in its folder.

        If `text` is not among the words, where `ps` would show it, it goes on standard input.
        """

    def queue_command(self, run: str, text: str) -> list[str] | None:
        """Hands `text` to a conversation that is open in a terminal, if a command can."""
        return None

    def settings_files(self, home: Path | None = None) -> list[Path]:
        """The files that hold Sayso's entries, hooks first. `home` is another machine's."""

    def connect(self, installation: Installation) -> list[FileChange]:
        """What would have to change; nothing, once connected. Raises InvalidInput."""

    def disconnect(self, installation: Installation) -> list[FileChange]: ...

    def is_installed(self) -> bool:
        """Whether its settings hold any hook of Sayso's."""

    def obstacle(self) -> str | None:
        """What would keep installed hooks from running, with its cure."""


_MARK = "[Sayso] "


def marked(text: str) -> str:
    """So marked, no agent takes it for an option or a slash command, nor Sayso for a new task."""
    return _MARK + text.replace("\0", "")


def is_marked(prompt: str) -> bool:
    return prompt.lstrip('"').startswith(_MARK)  # `opencode run` puts its message in quotes.
