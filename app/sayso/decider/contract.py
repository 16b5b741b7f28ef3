"""What a job's contract consists of. Settings, backends, relay and docs all derive from it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from sayso.core.errors import InvalidInput
from sayso.decider.clipping import outgoing
from sayso.decider.wire import Probabilities, Questions


@dataclass(frozen=True)
class Case:
    """One occasion for a job: the state, and for some jobs the options to choose among."""

    state: dict[str, Any]
    options: dict[str, str] = field(default_factory=dict)


class Job(ABC):
    """One fixed question, and the policy that turns its probabilities into a result."""

    name: ClassVar[str]
    title: ClassVar[str]
    does: ClassVar[str]
    reads: ClassVar[str]  # In plain words, what the state holds.
    on_by_default: ClassVar[bool]
    lies_dormant: ClassVar[bool] = False  # Though on, it waits for notes or a room.
    budget: ClassVar[float]  # Seconds.
    threshold: ClassVar[float]
    required: ClassVar[Mapping[str, type | tuple[type, ...]]]
    optional: ClassVar[Mapping[str, type | tuple[type, ...]]] = {}
    local_only: ClassVar[tuple[str, ...]] = ()  # Optional keys that no hosted backend is sent.

    @abstractmethod
    def questions(self, case: Case) -> Questions: ...

    @abstractmethod
    def result(self, case: Case, probabilities: Probabilities) -> Any: ...

    @abstractmethod
    def fallback(self, case: Case) -> Any:
        """What the bot would do without Sayso."""

    def why_not_ask(self, case: Case) -> str | None:
        """Why this case gets the fallback with no backend asked, if it does."""
        return None

    def shortlist(self, case: Case, max_options: int) -> Case:
        """The part of the case that a backend judges."""
        return case

    def outgoing(self, case: Case) -> Case:
        """The case as it may leave the machine."""
        state = {key: value for key, value in case.state.items() if key not in self.local_only}
        # Trimmed again, since a mask can be longer than what it hides.
        return Case(self.trim(outgoing(state)))

    def named(self, case: Case, probabilities: Probabilities) -> Probabilities:
        """A backend's probabilities, under the names that the caller knows."""
        return probabilities

    def probability(self, probabilities: Probabilities) -> float:
        """The one figure that the decision log keeps."""
        return max(probabilities.values(), default=0.0)

    def trim(self, state: dict[str, Any]) -> dict[str, Any]:
        """Apply the job's own caps, such as the last 12 steps."""
        return state

    def case(self, state: object, options: object = None) -> Case:
        """Keep the allowed keys only, within their caps. Raises InvalidInput."""
        if not isinstance(state, dict):
            raise InvalidInput("state: expected a JSON object")
        kept = {}
        for key, expected in {**self.required, **self.optional}.items():
            if state.get(key) is None:
                if key in self.required:
                    raise InvalidInput(f"state.{key}: {self.name} needs it")
            elif isinstance(state[key], expected):
                kept[key] = state[key]
            else:
                raise InvalidInput(f"state.{key}: cannot be of type {type(state[key]).__name__}")
        return Case(self.trim(kept))


class Flagging(Job):
    """A job that acts when one answer is likely enough, and otherwise falls back."""

    acts_on: ClassVar[str]
    results: ClassVar[tuple[str, str]]  # When it acts, and when it does not.

    def result(self, case: Case, probabilities: Probabilities) -> str:
        acts = self.probability(probabilities) >= self.threshold
        return self.results[0] if acts else self.fallback(case)

    def fallback(self, case: Case) -> str:
        return self.results[1]

    def probability(self, probabilities: Probabilities) -> float:
        return probabilities[self.acts_on]
