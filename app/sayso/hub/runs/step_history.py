"""The latest steps of one agent or subagent, with their output, for the checks that read them."""

from collections import deque

from sayso.agents.events import CallResult
from sayso.core.actions import Step
from sayso.decider.jobs.watching import MAX_STEPS
from sayso.decider.steps import read_step


class StepHistory:
    def __init__(self) -> None:
        self.is_whole = False  # It holds every step since the person's prompt.
        self._steps: deque[Step] = deque(maxlen=MAX_STEPS)
        self._batch: int | None = None  # None until the agent has reported the end of one.

    @property
    def steps(self) -> list[Step]:
        return list(self._steps)

    def add(self, step: Step) -> None:
        sent_with = (each for each in self._steps if self._batch and each.batch == self._batch)
        if any((each.tool, each.input) == (step.tool, step.input) for each in sent_with):
            self.end_batch()  # Its end went unreported: no model makes one call twice at once.
        if len(self._steps) == MAX_STEPS:
            self.is_whole = False
        self._steps.append(step.model_copy(update={"batch": self._batch}))

    def end_batch(self) -> None:
        self._batch = (self._batch or 0) + 1

    def clear(self, *, is_whole: bool = False) -> None:
        self._steps.clear()
        self.is_whole = is_whole

    def keep_failures(self) -> None:
        """Looking again on a timer is no loop, but failing again in the same way is."""
        calls = [(step, read_step(step.to_json())) for step in self._steps]
        self.clear()
        self._steps.extend(step for step, call in calls if call.failed and not call.waits)


def step_of(ended: CallResult) -> Step:
    known = {"failed": ended.failed, "exit_code": ended.exit_code, "hits": ended.hits}
    return Step.of(ended.call.tool, ended.call.input, ended.result, **known)
