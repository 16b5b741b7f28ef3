"""What the hub keeps of a run between its events. It is small, however long the run."""

import json
from collections import Counter
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from sayso.core.actions import as_text
from sayso.core.bots.origins import Origin
from sayso.core.bots.roster import RecentStep, Subagent
from sayso.core.credentials import mask_text
from sayso.core.text import clip_middle, one_line
from sayso.core.values import Value

MAX_STEPS = 8
MAX_SUBAGENTS = 16
# Codex sets no limit of its own. Claude Code ignores a ninth, which would lose its message.
MAX_CONTINUATIONS = 5

_MAX_TASK_CHARS = 2_000
_READ_OF_A_CALL = 2_000
_TELLING_ARGUMENTS = ("command", "file_path", "filePath", "url", "pattern", "query", "description")


class Phase(StrEnum):
    WORKING = "working"
    IDLE = "idle"
    GONE = "gone"


class Process(Value):
    """A process on a hub's own machine. Its start tells it from a later one with that id."""

    host: str
    pid: int
    started: float


class Presence(Value):
    run: str
    bot: str
    phase: Phase = Phase.IDLE
    since: datetime  # When that phase, or the turn, began.
    heard_at: datetime
    has_hooks: bool = False
    project: str | None = None
    origin: Origin = Origin()
    process: Process | None = None
    task: str | None = None
    steps: tuple[RecentStep, ...] = ()
    subagents: tuple[Subagent, ...] = ()
    sequels: int = 0  # How often in a row Sayso has kept it going.

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @property
    def outline(self) -> object:
        """What the list shows of it. A step changes none of that."""
        return self.bot, self.phase, self.since, self.task, self.origin, self.subagents

    def begin(self, task: str | None, now: datetime) -> Self:
        """With no task, it goes on with its last."""
        task = mask_text(clip_middle(task, _MAX_TASK_CHARS)) if task else self.task
        return self.but(phase=Phase.WORKING, since=now, task=task)

    def resume(self, now: datetime) -> Self:
        return self if self.phase is Phase.WORKING else self.begin(None, now)

    def rest(self, now: datetime) -> Self:
        """Subagents may work on, but none of its own calls does."""
        steps = tuple(
            step.model_copy(update={"status": "not-run"})
            if step.status == "running" and not step.subagent
            else step
            for step in self.steps
        )
        since = self.since if self.phase is Phase.IDLE else now
        return self.but(phase=Phase.IDLE, since=since, steps=steps)

    def leave(self, now: datetime) -> Self:
        no_terminal = Origin(machine=self.origin.machine)
        rested = self.rest(now).without_subagents()
        return rested.but(phase=Phase.GONE, origin=no_terminal, process=None)

    def with_step(self, step: RecentStep) -> Self:
        """Add it, or settle the running step that it is the end of."""
        steps = list(self.steps)
        running = (at for at, each in enumerate(steps) if each.status == "running")
        place = next((at for at in running if steps[at].id == step.id), None)
        if place is not None:
            steps[place] = step.model_copy(update={"at": steps[place].at})
        elif step.status != "not-run":  # A batch's summary repeats the calls that did run.
            steps.append(step)
        later: Counter[str | None] = Counter()
        owners = {None, *(each.id for each in self.subagents)}
        kept = []
        for each in reversed(steps):
            later[each.subagent] += 1
            if each.subagent in owners and later[each.subagent] <= MAX_STEPS:
                kept.append(each)
        return self.but(steps=tuple(reversed(kept)))

    def with_subagent(self, subagent: str, name: str | None, now: datetime) -> Self:
        if any(each.id == subagent for each in self.subagents):
            return self
        new = Subagent(id=subagent, name=one_line(name or "", 80) or "Subagent", since=now)
        return self.but(subagents=(*self.subagents, new)[-MAX_SUBAGENTS:])

    def without_subagent(self, subagent: str) -> Self:
        return self.but(
            subagents=tuple(each for each in self.subagents if each.id != subagent),
            steps=tuple(step for step in self.steps if step.subagent != subagent),
        )

    def without_subagents(self) -> Self:
        return self.but(subagents=(), steps=tuple(step for step in self.steps if not step.subagent))


def gist_of(arguments: object) -> str:
    """What a call is about, in one line that is safe to store."""
    if isinstance(arguments, str) and arguments.startswith("{"):  # As a Step holds them.
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    if isinstance(arguments, dict):
        telling = (arguments.get(name) for name in _TELLING_ARGUMENTS)
        arguments = next((each for each in telling if each and isinstance(each, str)), arguments)
    return one_line(mask_text(as_text(arguments)[:_READ_OF_A_CALL]))
