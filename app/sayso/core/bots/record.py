"""The record of a run: all that the hub keeps of it between events. Its size is bounded."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal, Self

from sayso.core.bots.dialogue import Dialogue, extended
from sayso.core.bots.origins import Origin
from sayso.core.bots.roster import RecentStep, Subagent
from sayso.core.bots.steps import Steps, with_step
from sayso.core.credentials import mask_and_clip
from sayso.core.text import one_line
from sayso.core.values import Value, digest_of

MAX_TASK_CHARS = 2_000
MAX_SUBAGENTS = 16
MAX_PROMPTS = 16
MAX_CHANGED_FILES = 50
MAX_TIMERS = 50
# Codex sets no limit of its own. Claude Code ignores a ninth, which would lose its message.
MAX_CONTINUATIONS = 5
_MAX_TIMER_PROMPT_CHARS = 900  # Claude Code clips the prompts that it lists at 1,000.


class Phase(StrEnum):
    WORKING = "working"
    IDLE = "idle"
    GONE = "gone"


class Process(Value):
    """A process on a hub's own machine. Its start tells it from a later one with that id."""

    host: str
    pid: int
    started: float


class TerminalPrompt(Value):
    """A prompt of the agent's own, which waits in its terminal."""

    text: str
    since: datetime
    call_id: str | None = None
    fingerprint: str | None = None  # None if the prompt is about no call.
    subagent: str | None = None
    is_asked_in_sayso: bool = False  # A request puts the same question to the person.

    def is_about(self, fingerprint: str, call_id: str | None) -> bool:
        return self.fingerprint == fingerprint or (call_id is not None and self.call_id == call_id)


class RunRecord(Value):
    run: str
    bot: str
    phase: Phase = Phase.IDLE
    since: datetime  # When that phase, or the turn, began.
    heard_at: datetime
    began_at: datetime | None = None  # When Sayso first heard of the conversation.

    agent: str | None = None  # The coding agent's name. Other bots have no hooks.
    folder: str = ""  # Where the agent was started, and so where it can be resumed.
    project: str | None = None
    branch: str | None = None
    origin: Origin = Origin()
    process: Process | None = None
    is_closed: bool = False  # Its process is known to have ended.

    task: str | None = None
    dialogue: Dialogue = ()
    steps: Steps = ()
    changed_files: tuple[str, ...] = ()  # In this turn.
    subagents: tuple[Subagent, ...] = ()
    prompts: tuple[TerminalPrompt, ...] = ()
    expired_hold: str | None = None  # The request for its last held call, if nobody answered.
    timers: tuple[str, ...] = ()  # A digest of each prompt that the agent has set a timer for.

    turn_count: int = 0
    reported_turn: str | None = None  # The turn's id, or "", once its end has been reported.
    continuations: int = 0  # How often in a row Sayso has kept it going.

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @property
    def has_hooks(self) -> bool:
        return self.agent is not None

    @property
    def outline(self) -> object:
        """What the list of runs must follow at once. A step changes none of it."""
        state = self.phase, self.since, self.subagents, self.prompts, self.expired_hold
        return self.bot, self.task, self.branch, self.origin, state

    def has_reported(self, turn_id: str | None) -> bool:
        """Whether the end of this turn has been told of before. Some agents tell of it twice."""
        return self.reported_turn == (turn_id or "")

    def begin(self, task: str | None, now: datetime) -> Self:
        """Begin a turn. With no task, it goes on with its last."""
        if not task:
            return self.replace(phase=Phase.WORKING, since=now)
        task = mask_and_clip(task, MAX_TASK_CHARS)
        return self.replace(phase=Phase.WORKING, since=now, task=task, changed_files=())

    def resume(self, now: datetime) -> Self:
        return self if self.phase is Phase.WORKING else self.begin(None, now)

    def rest(self, now: datetime) -> Self:
        """End the turn. Subagents may work on, but none of the agent's own calls does."""
        steps = tuple(
            step.model_copy(update={"status": "not-run"})
            if step.status == "running" and not step.subagent
            else step
            for step in self.steps
        )
        since = self.since if self.phase is Phase.IDLE else now
        rested = self.replace(phase=Phase.IDLE, since=since, steps=steps)
        return rested.without_prompts(lambda prompt: prompt.subagent is None)

    def leave(self, now: datetime, *, is_closed: bool = True) -> Self:
        """Go off the list of live runs."""
        no_terminal = Origin(machine=self.origin.machine)
        rested = self.rest(now).without_subagents()
        return rested.replace(
            phase=Phase.GONE, origin=no_terminal, process=None, is_closed=is_closed
        )

    def trimmed(self) -> Self:
        """Only what is needed to resume it, for a conversation that ended long ago."""
        return self.replace(began_at=None, task=None, dialogue=(), steps=(), changed_files=())

    def with_said(
        self, by: Literal["person", "agent"], text: str, *, is_mid_turn: bool = False
    ) -> Self:
        dialogue = extended(self.dialogue, by, text, is_mid_turn=is_mid_turn)
        return self.replace(dialogue=dialogue) if text.strip() else self

    def ends_with(self, by: Literal["person", "agent"], text: str) -> bool:
        return self.dialogue[-1:] == extended((), by, text)

    def with_timers(self, prompts: Sequence[str]) -> Self:
        return self.replace(timers=tuple(map(_timer_digest, prompts[:MAX_TIMERS])))

    def has_timer_for(self, prompt: str) -> bool:
        return _timer_digest(prompt) in self.timers

    def with_step(self, step: RecentStep) -> Self:
        return self.replace(steps=with_step(self.steps, step, [each.id for each in self.subagents]))

    def with_changed_files(self, paths: Iterable[str]) -> Self:
        files = dict.fromkeys((*self.changed_files, *(one_line(path, 500) for path in paths)))
        return self.replace(changed_files=tuple(files)[:MAX_CHANGED_FILES])

    def with_prompt(self, prompt: TerminalPrompt) -> Self:
        return self.replace(prompts=(*self.prompts, prompt)[-MAX_PROMPTS:])

    def without_prompts(self, is_over: Callable[[TerminalPrompt], bool]) -> Self:
        return self.replace(prompts=tuple(each for each in self.prompts if not is_over(each)))

    def with_subagent(self, subagent: str, name: str | None, now: datetime) -> Self:
        if any(each.id == subagent for each in self.subagents):
            return self
        new = Subagent(id=subagent, name=one_line(name or "", 80) or "Subagent", since=now)
        return self.replace(subagents=(*self.subagents, new)[-MAX_SUBAGENTS:])

    def without_subagent(self, subagent: str) -> Self:
        return self.replace(
            subagents=tuple(each for each in self.subagents if each.id != subagent),
            steps=tuple(step for step in self.steps if step.subagent != subagent),
        ).without_prompts(lambda prompt: prompt.subagent == subagent)

    def without_subagents(self) -> Self:
        return self.replace(
            subagents=(), steps=tuple(step for step in self.steps if not step.subagent)
        ).without_prompts(lambda prompt: prompt.subagent is not None)


Edit = Callable[[RunRecord], RunRecord]


def _timer_digest(prompt: str) -> str:
    return digest_of(prompt.strip()[:_MAX_TIMER_PROMPT_CHARS])[:16]
