"""A live run, as the person is shown it."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from sayso.core.bots.dialogue import Dialogue
from sayso.core.bots.messages import Message
from sayso.core.bots.origins import Origin
from sayso.core.notices import Notice
from sayso.core.text import one_line
from sayso.core.times import clock_time
from sayso.core.values import Name, Text, Value

StepStatus = Literal["running", "ok", "failed", "not-run"]


class RunState(StrEnum):
    """In the order in which the list shows them."""

    WAITING_FOR_YOU = "waiting-for-you"
    STUCK = "stuck"
    NEEDS_ATTENTION = "needs-attention"
    WORKING = "working"
    WAITING_UNTIL = "waiting-until"
    FINISHED = "finished"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


class RecentStep(Value):
    """A tool call in one line, with credentials masked. Its output is never kept."""

    id: str
    tool: str
    gist: str
    at: datetime
    status: StepStatus
    subagent: str | None = None
    batch: str | None = None  # The same for calls that the model sent together.


class Subagent(Value):
    id: str
    name: str
    since: datetime
    state: RunState = RunState.WORKING


class LiveRun(Value):
    id: str
    bot: str
    state: RunState
    since: datetime  # When it came into that state.
    task: str | None = None
    project: str | None = None
    branch: str | None = None
    agent: str | None = None  # The title of its coding agent.
    doing: str = ""  # In one line: its prompt, its last step, or its last words.
    is_at_prompt: bool = False  # A prompt of the agent's own waits in its terminal.
    is_unread: bool = False  # The person has not looked at its latest notice.
    expired_hold: str | None = None  # The request for a held call that nobody answered.
    origin: Origin = Origin()
    until: datetime | None = None  # Of the wake that it waits for.
    item: str | None = None  # The request or notice that is behind its state.
    is_stopped: bool = False
    subagents: tuple[Subagent, ...] = ()

    @property
    def shown_state(self) -> str:
        if self.state is RunState.WAITING_UNTIL and self.until:
            return f"{self.state.label} {clock_time(self.until)}"
        return self.state.label

    @property
    def gist(self) -> str:
        return one_line(self.task or "")


class RunDetail(Value):
    """A run with its last steps and messages. `digest` changes whenever any of that does."""

    run: LiveRun
    steps: tuple[RecentStep, ...] = ()
    messages: tuple[Message, ...] = ()
    dialogue: Dialogue = ()
    changed_files: tuple[str, ...] = ()  # By its edits in this turn.
    notice: Notice | None = None  # Its latest.
    is_capped: bool = False  # Sayso has kept it going as often in a row as it will.
    digest: str = ""


class WhichRun(Value):
    run: Name


class Taker(Value):
    """A bot that has no hooks, speaking for one of its runs. With no `run`, it has just one."""

    bot: Name
    run: Name | None = None


class Beginning(Taker):
    task: Text
