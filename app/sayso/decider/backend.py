"""What every backend gives: probabilities, or a failure with its reason."""

from dataclasses import dataclass
from typing import Protocol

from sayso.decider.contract import Case, Job
from sayso.decider.wire import Probabilities


@dataclass(frozen=True)
class Estimate:
    probabilities: Probabilities
    reason: str | None = None


class BackendFailure(Exception):
    """`code` goes in the decision log. The message holds nothing that a server sent."""

    def __init__(self, code: str, message: str, *, is_fault: bool = True) -> None:
        super().__init__(message)
        self.code = code
        self.is_fault = is_fault  # Declining one case is no sign of a backend out of order.


class Backend(Protocol):
    name: str

    async def prepare(self) -> None:
        """Do the slow work that would otherwise fall within the first job's budget."""

    async def estimate(self, job: Job, case: Case) -> Estimate: ...
