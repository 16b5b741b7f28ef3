"""The calls under way in each run, and the output of its latest steps.

Unlike the run's record this is kept in memory only: tool output does not belong in the database,
and a hub that has forgotten a turn merely knows less about it.
"""

import asyncio
from collections import OrderedDict, deque
from dataclasses import dataclass, field, replace

from sayso.agents.agent import is_marked
from sayso.agents.events import TurnStarted
from sayso.core.actions import Risk, Step, ToolCall
from sayso.core.previews import Preview
from sayso.core.requests import Request
from sayso.decider import loops
from sayso.hub.runs.schedule import Schedule
from sayso.hub.runs.step_history import StepHistory

_MAX_TURNS = 2_000
_MAX_CALLS = 100


@dataclass(eq=False)
class PendingCall:
    id: str | None
    fingerprint: str
    risk: Risk | None = None
    preview: Preview | None = None
    is_claimed: bool = False  # By a permission prompt.
    was_asked: bool = False
    early_approval: Request | None = None  # The person's yes at a prompt that came first.
    open_key: str | None = None  # Of the request that holds it, while that is open.
    approval: Request | None = None  # The person's yes to this very call, when it was held.
    note: str = ""  # What they said with a yes, for the agent to read beside the call's result.


@dataclass
class TurnState:
    is_stuck: bool = False
    history: StepHistory = field(default_factory=StepHistory)
    schedule: Schedule = field(default_factory=Schedule)
    _idle_wait: asyncio.Event | None = None
    _pending: deque[PendingCall] = field(default_factory=lambda: deque(maxlen=_MAX_CALLS))
    _finished: deque[str] = field(default_factory=lambda: deque(maxlen=_MAX_CALLS))
    _subagents: dict[str, StepHistory] = field(default_factory=dict)

    def begin(self, started: TurnStarted) -> None:
        """A turn that the agent woke itself for goes on from the last, and so may its loop."""
        for each in self._pending:
            each.early_approval = None  # Its call was broken off, and a yes is never reused.
        if started.is_scheduled:
            self.history.keep_failures()
        elif not started.continues or is_marked(started.prompt):
            self.history.clear(is_whole=not started.continues)
        if self.is_stuck:
            self.is_stuck = bool(loops.repeated_steps([s.to_json() for s in self.history.steps]))

    def start_over(self) -> None:
        """What comes next is no repeat. Calls stay pending: a subagent's outlive a turn."""
        self.is_stuck = False
        self.forget_steps(None)

    def end_idle_wait(self) -> asyncio.Event:
        """End the wait of the hook that idles here. Returns what will end the next one's."""
        if self._idle_wait:
            self._idle_wait.set()
        self._idle_wait = asyncio.Event()
        return self._idle_wait

    def propose(self, call: ToolCall) -> PendingCall:
        proposed = PendingCall(call.id, call.fingerprint)
        for earlier in self._pending:
            if earlier.fingerprint == proposed.fingerprint and earlier.approval:
                # With a twin about, a prompt could be for either: a yes is never reused.
                earlier.approval, earlier.is_claimed = None, True
        self._pending.append(proposed)
        return proposed

    def claim(self, call: ToolCall) -> tuple[ToolCall, PendingCall]:
        """Match a permission prompt, which may carry no id, to the call proposed before it."""
        fingerprint = call.fingerprint
        unclaimed = (each for each in self._pending if not each.is_claimed)
        alike = (each for each in unclaimed if each.fingerprint == fingerprint)
        pending = next((each for each in alike if call.id in (None, each.id)), None)
        pending = pending or self.propose(call)
        pending.is_claimed = True
        return replace(call, id=pending.id), pending

    def key_holding(self, call: ToolCall) -> str | None:
        """An agent that reads two settings files may report this very call twice."""
        same = (call.id, call.fingerprint)
        reports = (
            each for each in self._pending if call.id and (each.id, each.fingerprint) == same
        )
        return next((each.open_key for each in reports if each.open_key), None)

    def finish(self, call: ToolCall) -> PendingCall | None:
        if call.id:
            self._finished.append(call.id)
        pending = next((each for each in self._pending if call.id and each.id == call.id), None)
        if pending is None:
            # The latest, since an earlier one may have been denied, and so never ended.
            unnamed = (each for each in reversed(self._pending) if not each.id)
            pending = next((each for each in unnamed if each.fingerprint == call.fingerprint), None)
        if pending:
            self._pending.remove(pending)
        return pending

    def take_allowed(self, call: ToolCall) -> Request | None:
        """Use up the person's yes at a prompt that came before the call was proposed."""
        alike = (each for each in self._pending if each.fingerprint == call.fingerprint)
        if found := next((each for each in alike if each.early_approval), None):
            self._pending.remove(found)
        return found.early_approval if found else None

    def is_pending(self, call: ToolCall) -> bool:
        """Whether a call like this one was let run, and has not ended."""
        fingerprint = call.fingerprint
        return any(each.fingerprint == fingerprint and not each.was_asked for each in self._pending)

    def has_finished(self, call: ToolCall) -> bool:
        return call.id in self._finished

    def add_step(self, step: Step, subagent: str | None) -> list[Step]:
        """Returns the latest steps of the same agent or subagent."""
        history = self._history_of(subagent)
        history.add(step)
        if subagent:
            self.history.is_whole = False
        return history.steps

    def end_batch(self, subagent: str | None) -> None:
        self._history_of(subagent).end_batch()

    def forget_steps(self, subagent: str | None) -> None:
        if subagent:
            self._subagents.pop(subagent, None)
        else:
            self.history.clear()

    def _history_of(self, subagent: str | None) -> StepHistory:
        return self._subagents.setdefault(subagent, StepHistory()) if subagent else self.history


class TurnStates:
    """The turns of the runs heard from last, by person and run."""

    def __init__(self) -> None:
        self._turns: OrderedDict[tuple[str, str], TurnState] = OrderedDict()

    def of(self, person: str, run: str) -> TurnState:
        turn = self._turns.setdefault((person, run), TurnState())
        self._turns.move_to_end((person, run))
        if len(self._turns) > _MAX_TURNS:
            self._turns.popitem(last=False)
        return turn

    def forget(self, person: str, run: str) -> None:
        self._turns.pop((person, run), None)
