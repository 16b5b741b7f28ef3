"""Asking a job: its switch, its budget and its fallback. The model fails open."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from sayso.core.settings import ModelSettings
from sayso.core.verdicts import Verdict
from sayso.decider.backend import Backend, BackendFailure, Estimate
from sayso.decider.breaker import Breaker
from sayso.decider.contract import Case, Job
from sayso.decider.embedded import BuiltIn
from sayso.decider.registry import Backends
from sayso.system.paths import Paths

logger = logging.getLogger(__name__)

# The fallback has to be in the caller's hands by the end of the budget, not merely begun.
_SHARE_OF_BUDGET = 0.95


def is_on(job: Job, settings: ModelSettings) -> bool:
    return settings.enabled and settings.jobs.get(job.name, job.on_by_default)


@dataclass(frozen=True)
class Decided:
    """One use of a job, for the decision log."""

    job: Job
    case: Case
    verdict: Verdict
    backend: str
    seconds: float
    failure: str | None


class Decider:
    """`on_change` is called when its trouble, or the progress of a download, changes."""

    def __init__(
        self,
        paths: Paths,
        settings: Callable[[], ModelSettings],
        *,
        on_decided: Callable[[Decided], None] = lambda _: None,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self.backends = Backends(paths, on_change)
        self._settings = settings
        self._on_decided = on_decided
        self._on_change = on_change
        self._breakers: dict[Backend, Breaker] = {}

    async def decide(self, job: Job, case: Case, *, force: bool = False) -> Verdict:
        """Never raises, and never takes longer than the job's budget."""
        settings = self._settings()
        if not (force or is_on(job, settings)):
            return Verdict(result=job.fallback(case), reason=f"{job.name} is switched off")
        if why_not := job.why_not_ask(case):
            return Verdict(result=job.fallback(case), reason=why_not)
        started = time.perf_counter()
        deadline = asyncio.get_running_loop().time() + job.budget * _SHARE_OF_BUDGET
        backend_name: str = settings.backend
        failure = None
        try:
            backend = await self._choose(job, settings, deadline)
            backend_name = backend.name
            estimate = await self.estimate(backend, job, case, deadline)
            probabilities = job.named(case, estimate.probabilities)
            verdict = Verdict(
                result=job.result(case, probabilities),
                probabilities=probabilities,
                reason=estimate.reason,
            )
        except BackendFailure as error:
            failure, verdict = error.code, Verdict(result=job.fallback(case), reason=str(error))
        except Exception as error:
            # Only its type is logged, since its message could quote the state.
            logger.error("%s could not be decided: %s", job.name, type(error).__name__)
            failure = "crashed"
            verdict = Verdict(result=job.fallback(case), reason=f"{job.name} failed unexpectedly")
        seconds = time.perf_counter() - started
        self._on_decided(Decided(job, case, verdict, backend_name, seconds, failure))
        return verdict

    async def estimate(self, backend: Backend, job: Job, case: Case, deadline: float) -> Estimate:
        """Ask one backend, by `deadline` on the event loop's clock. Raises BackendFailure."""
        breaker = self.breaker(backend)
        if not breaker.admits():
            raise BackendFailure("skipped", str(breaker.trouble))
        try:
            async with asyncio.timeout_at(deadline):
                estimate = await backend.estimate(job, case)
        except BackendFailure as error:
            failure = error
        except TimeoutError:
            failure = BackendFailure("timeout", f"{backend.name} took over {job.budget:g} s")
        except Exception as error:
            # Only its type is logged, since its message could quote the state.
            logger.error("%s failed on %s: %s", backend.name, job.name, type(error).__name__)
            failure = BackendFailure("crashed", f"{backend.name} failed unexpectedly")
        else:
            breaker.succeeded()
            return estimate
        # Three awkward commands in a row must not switch the built-in risk check off.
        if failure.is_fault and not isinstance(backend, BuiltIn):
            breaker.failed(str(failure))
        raise failure

    async def prepare(self, job: Job) -> None:
        """Fetch and load what the job needs. Raises BackendFailure."""
        await (await self.backends.for_job(job, self._settings())).prepare()

    def breaker(self, backend: Backend) -> Breaker:
        return self._breakers.setdefault(backend, Breaker(self._on_change))

    async def close(self) -> None:
        await self.backends.close()

    async def _choose(self, job: Job, settings: ModelSettings, deadline: float) -> Backend:
        try:
            async with asyncio.timeout_at(deadline):
                return await self.backends.for_job(job, settings)
        except TimeoutError:
            raise BackendFailure("no-key", "the keyring did not answer in time") from None
