"""Asking a job: its switch, its budget and its fallback."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from sayso.core.settings import ModelSettings
from sayso.core.verdicts import Verdict
from sayso.decider.backend import Backend, BackendFailure, Estimate
from sayso.decider.breaker import Breaker
from sayso.decider.clipping import is_clipped
from sayso.decider.contract import Case, Job
from sayso.decider.embedded import BuiltIn
from sayso.decider.jobs import RISK_CHECK
from sayso.decider.registry import Backends
from sayso.system.paths import Paths
from sayso.system.threads import in_daemon_thread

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
        self.backends = Backends(
            paths, on_change, lambda backend: self.breaker(backend).succeeded()
        )
        self._settings = settings
        self._on_decided = on_decided
        self._on_change = on_change
        self._breakers: dict[Backend, Breaker] = {}

    async def decide(self, job: Job, case: Case, *, force: bool = False) -> Verdict:
        """Ask a job. It never raises, and no backend gets longer than the job's budget.

        The built-in risk check is the exception: it limits its own CPU time, so that a busy
        machine delays a call and does not wave it through.
        """
        settings = self._settings()
        if not (force or is_on(job, settings)):
            return Verdict(result=job.fallback(case), reason=f"{job.name} is switched off")
        if why_not := job.why_not_ask(case):
            return Verdict(result=job.fallback(case), reason=why_not)
        started = time.perf_counter()
        deadline = asyncio.get_running_loop().time() + job.budget * _SHARE_OF_BUDGET
        backend_name: str = settings.backend
        failure = None
        if job is RISK_CHECK and settings.backend == "embedded":
            verdict = await self._built_in_risk(case)
        else:
            try:
                backend = await self._choose(job, settings, deadline)
                backend_name = backend.name
                verdict = _verdict(job, case, await self.estimate(backend, job, case, deadline))
            except BackendFailure as error:
                failure, verdict = error.code, Verdict(result=job.fallback(case), reason=str(error))
            except Exception as error:
                # Only its type is logged, since its message could quote the state.
                logger.error("%s could not be decided: %s", job.name, type(error).__name__)
                failure, reason = "crashed", f"{job.name} failed unexpectedly"
                verdict = Verdict(result=job.fallback(case), reason=reason)
            if job is RISK_CHECK and settings.built_in_fallback:
                verdict = await self._backed_by_built_in(case, verdict)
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
        # Three awkward commands in a row must not switch a built-in check off.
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

    async def _built_in_risk(self, case: Case) -> Verdict:
        try:
            estimate = await self.backends.built_in.estimate(RISK_CHECK, case)
            return _verdict(RISK_CHECK, case, estimate)
        except Exception as error:
            logger.error("the built-in risk check failed: %s", type(error).__name__)
            certain = {"low": 0.0, "medium": 0.0, "high": 1.0}
            return Verdict(result="hold", probabilities=certain, reason="its check failed")

    async def _backed_by_built_in(self, case: Case, hosted: Verdict) -> Verdict:
        """The built-in check answers if the backend did not, or saw only part of the call."""
        if hosted.probabilities is None:
            return await self._built_in_risk(case)
        if hosted.result == "hold" or not await in_daemon_thread(is_clipped, case.state):
            return hosted
        built_in = await self._built_in_risk(case)
        return built_in if built_in.result == "hold" else hosted

    async def _choose(self, job: Job, settings: ModelSettings, deadline: float) -> Backend:
        try:
            async with asyncio.timeout_at(deadline):
                return await self.backends.for_job(job, settings)
        except TimeoutError:
            raise BackendFailure("no-key", "the keyring did not answer in time") from None


def _verdict(job: Job, case: Case, estimate: Estimate) -> Verdict:
    probabilities = job.named(case, estimate.probabilities)
    result = job.result(case, probabilities)
    return Verdict(result=result, probabilities=probabilities, reason=estimate.reason)
