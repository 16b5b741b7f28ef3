"""The embedded backend. It runs on this machine's CPU and sends nothing anywhere."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sayso.decider import loops, risk
from sayso.decider.backend import BackendFailure, Estimate
from sayso.decider.contract import Case, Job
from sayso.decider.jobs import MEMORY_RECALL, RISK_CHECK, STUCK_CHECK
from sayso.decider.language import ENCODER, RERANKER, LanguageModel, ModelError, Source
from sayso.decider.wire import MAX_OPTIONS
from sayso.system.threads import in_daemon_thread

_RETRY_DOWNLOAD_SECONDS = 600


def _assess_risk(state: dict[str, Any]) -> Estimate:
    action = state["action"]
    if isinstance(action, str):
        action = {"tool": "Bash", "input": {"command": action}}
    assessment = risk.assess(str(action.get("tool", "")), action.get("input"), state.get("task"))
    return Estimate(assessment.probabilities, assessment.reason)


def _assess_loop(state: dict[str, Any]) -> Estimate:
    stuck = loops.stuck_probability([*state.get("earlier_steps", ()), *state["recent_steps"]])
    return Estimate({"yes": stuck, "no": 1 - stuck})


class BuiltIn:
    """The jobs that need no download and run inside the hub."""

    name = "embedded"
    jobs = {RISK_CHECK.name: _assess_risk, STUCK_CHECK.name: _assess_loop}

    async def prepare(self) -> None:
        pass

    async def estimate(self, job: Job, case: Case) -> Estimate:
        return await in_daemon_thread(self.jobs[job.name], case.state)


def model_for(job: Job) -> Source:
    return RERANKER if job is MEMORY_RECALL else ENCODER


class Language:
    """The jobs that need one language model, which is fetched once and runs in a child."""

    name = "embedded"

    def __init__(
        self, source: Source, folder: str, cache: Path, on_change: Callable[[], None]
    ) -> None:
        self.folder = folder
        self.download_percent: int | None = None
        self._model = LanguageModel(Path(folder).expanduser() if folder else None, cache, source)
        self._fetch_trouble: str | None = None
        self._on_change = on_change
        self._download: asyncio.Future[None] | None = None
        self._retry_at = 0.0

    @property
    def trouble(self) -> str | None:
        return self._model.missing_packages() or self._fetch_trouble

    def start_download(self) -> None:
        """Begin to fetch the model, unless it is here, on its way, or failed just now."""
        if self._download and (not self._download.done() or time.monotonic() < self._retry_at):
            return
        if not (self._model.is_present() or self._model.missing_packages()):
            self._download = asyncio.ensure_future(self._fetch())

    async def prepare(self) -> None:
        self.start_download()
        if self._download:
            await asyncio.shield(self._download)  # It goes on if the caller stops waiting.
        try:
            await in_daemon_thread(self._model.load)
        except ModelError as error:
            raise BackendFailure(error.reason, self.trouble or str(error)) from None

    async def estimate(self, job: Job, case: Case) -> Estimate:
        self.start_download()
        try:
            return Estimate(await in_daemon_thread(self._probabilities, job, case))
        except ModelError as error:
            is_fault = error.reason not in ("model-missing", "unreadable-language")
            raise BackendFailure(error.reason, str(error), is_fault=is_fault) from None

    def close(self) -> None:
        if self._download:
            self._download.cancel()
        self._model.close()

    def _probabilities(self, job: Job, case: Case) -> dict[str, float]:
        judged = job.shortlist(case, MAX_OPTIONS)
        state = judged.state | {"options": judged.options}
        return self._model.probabilities(job.name, state, job.budget)

    async def _fetch(self) -> None:
        loop = asyncio.get_running_loop()

        def on_progress(done: int, total: int) -> None:
            loop.call_soon_threadsafe(self._show_progress, 10 * (10 * done // max(total, 1)))

        self._show_progress(0)
        try:
            await in_daemon_thread(self._model.fetch, on_progress)
            self._fetch_trouble = None
        except ModelError as error:
            self._fetch_trouble = str(error)
            self._retry_at = time.monotonic() + _RETRY_DOWNLOAD_SECONDS
        self._show_progress(None)

    def _show_progress(self, percent: int | None) -> None:
        if percent != self.download_percent:
            self.download_percent = percent
            self._on_change()
