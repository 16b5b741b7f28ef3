"""Looking after the decision model: its log, its status and its credentials."""

import asyncio
import os
from contextlib import suppress
from datetime import timedelta
from importlib.util import find_spec

from sayso.core.callers import LOCAL_PERSON
from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.events import EventKind
from sayso.core.settings import BackendName, ModelSettings
from sayso.core.text import clip
from sayso.core.values import digest_of
from sayso.core.verdicts import BackendChoice, JobStatus, ModelStatus
from sayso.decider.backend import BackendFailure
from sayso.decider.decider import Decided, Decider, is_on
from sayso.decider.embedded import BuiltIn, model_for
from sayso.decider.jobs import JOBS, RISK_CHECK
from sayso.decider.providers import (
    PROVIDERS,
    Destination,
    Route,
    Slot,
    check_credential,
    destinations,
)
from sayso.hub.background import BackgroundWork
from sayso.hub.ledger import Ledger
from sayso.hub.runs.records import RunRecords
from sayso.store import decisions
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile

_RECENT = timedelta(days=7)
_KEYRING_TIMEOUT_SECONDS = 1.0
_BACKENDS = (
    BackendChoice(name="embedded", title="This computer", takes_key=False),
    *(
        BackendChoice(name=name, title=provider.title, takes_key=provider.key_variable is not None)
        for name, provider in PROVIDERS.items()
    ),
)


class Model:
    def __init__(
        self,
        ledger: Ledger,
        background: BackgroundWork,
        records: RunRecords,
        paths: Paths,
        settings: SettingsFile,
    ) -> None:
        self._ledger = ledger
        self._background = background
        self._records = records
        self._file = settings
        self.decider = Decider(
            paths,
            lambda: self.settings,
            on_decided=self._log,
            on_change=self._announce_change,
        )

    @property
    def settings(self) -> ModelSettings:
        return self._file.current.decision_model

    async def warm_up(self) -> None:
        """Start the download, or ask the keyring, before the first job has to wait for it."""
        settings, backends = self.settings, self.decider.backends
        switched_on = [job for job in JOBS.values() if is_on(job, settings)]
        if settings.backend == "embedded":
            for job in switched_on:
                if not job.lies_dormant and job.name not in BuiltIn.jobs:
                    backends.language(settings, model_for(job)).start_download()
        elif switched_on:
            with suppress(BackendFailure):
                await (await backends.hosted(settings, settings.backend)).prepare()

    async def status(self, backend: BackendName | None = None) -> ModelStatus:
        settings = self._settings_with(backend)
        lacks_runtime = settings.backend == "embedded" and not find_spec("onnxruntime")
        usage = await self._records.when_stored(self._usage)
        jobs = tuple(
            JobStatus(
                name=name,
                title=job.title,
                does=job.does,
                reads=job.reads,
                is_on=settings.jobs.get(name, job.on_by_default),
                lacks_runtime=lacks_runtime and name not in BuiltIn.jobs,
                recent_count=usage.get(name, (0, None))[0],
                recent_latency_ms=usage.get(name, (0, None))[1],
            )
            for name, job in JOBS.items()
        )
        status = ModelStatus(
            is_on=settings.enabled, backend=settings.backend, backends=_BACKENDS, jobs=jobs
        )
        if settings.backend == "embedded":
            facts = self._embedded_facts(settings)
        else:
            facts = await self._hosted_facts(settings)
        if not is_on(RISK_CHECK, settings):
            facts["not_guarding"] = "the risk check is switched off"
        elif settings.backend != "embedded" and facts.get("trouble"):
            if settings.built_in_fallback:
                facts["trouble"] = f"{facts['trouble']}; the built-in risk check answers instead"
            else:
                facts["not_guarding"] = facts["trouble"]
        if unknown := settings.jobs.keys() - JOBS.keys():
            facts["trouble"] = f"the settings name a job that does not exist: {min(unknown)}"
        if not settings.enabled:
            facts["trouble"] = None
        return status.model_copy(update=facts)

    async def save_credential(
        self, slot: Slot, secret: str, backend: BackendName | None = None
    ) -> None:
        """Make one test call, and keep the credential only if that is answered."""
        route = Route(self._destination(slot, backend), check_credential(secret))
        try:
            await self.decider.backends.check(route)
        except BackendFailure as failure:
            raise InvalidInput(f"not saved: {failure}") from None
        await self.decider.backends.credentials.save(route.destination, secret.strip())
        self._announce_change()

    async def remove_credential(self, slot: Slot, backend: BackendName | None = None) -> None:
        await self.decider.backends.credentials.remove(self._destination(slot, backend))
        self._announce_change()

    async def test(self, name: BackendName | None = None) -> None:
        settings = self._settings_with(name)
        try:
            if settings.backend == "embedded":
                await self.decider.backends.language(settings).prepare()
            else:
                self.decider.backends.credentials.retry_keyring()
                backend = await self.decider.backends.hosted(settings, settings.backend)
                await backend.check_key()
                self.decider.breaker(backend).succeeded()
        except BackendFailure as failure:
            raise Unavailable(str(failure)) from None

    def _embedded_facts(self, settings: ModelSettings) -> dict[str, object]:
        backends, breaker = self.decider.backends, self.decider.breaker
        troubles = (each.trouble or breaker(each).trouble for each in backends.languages(settings))
        return {
            "trouble": next(filter(None, troubles), None),
            "download_percent": backends.download_percent(settings),
        }

    async def _hosted_facts(self, settings: ModelSettings) -> dict[str, object]:
        backends, facts = self.decider.backends, dict[str, object]()
        try:
            candidates = destinations(settings, settings.backend)
            facts["destination"] = candidates["key"].url
            named = {slot: each.variable for slot, each in candidates.items() if each.variable}
            facts["variables"] = {slot: name for slot, name in named.items() if os.getenv(name)}
            async with asyncio.timeout(_KEYRING_TIMEOUT_SECONDS):
                get = backends.credentials.get
                facts["saved"] = {slot: bool(await get(each)) for slot, each in candidates.items()}
                backend = await backends.hosted(settings, settings.backend)
            facts["destination"] = backend.route.destination.url
            facts["trouble"] = self.decider.breaker(backend).trouble
        except TimeoutError:
            facts["trouble"] = "the keyring has not answered; it may be locked"
        except (BackendFailure, InvalidInput) as error:
            facts["trouble"] = f"{error}, so its checks are skipped"
        return facts

    def _settings_with(self, backend: BackendName | None) -> ModelSettings:
        """The settings as they would be with another backend, so that it can be tried first."""
        return self.settings.model_copy(update={"backend": backend or self.settings.backend})

    def _destination(self, slot: Slot, backend: BackendName | None) -> Destination:
        settings = self._settings_with(backend)
        if settings.backend == "embedded" or not PROVIDERS[settings.backend].key_variable:
            raise InvalidInput(f"the {settings.backend} backend takes no key")
        if slot == "relay" and settings.backend != "typesafe":
            raise InvalidInput("only the typesafe backend uses a relay")
        if (destination := destinations(settings, settings.backend).get(slot)) is None:
            raise InvalidInput("give the relay's address first")
        return destination

    def _usage(self) -> dict[str, tuple[int, float]]:
        with self._ledger.read() as db:
            return decisions.usage(db, self._ledger.now() - _RECENT)

    def _log(self, decided: Decided) -> None:
        result, probabilities = decided.verdict.result, decided.verdict.probabilities
        entry = {
            "job": decided.job.name,
            "backend": decided.backend,
            "result": f"{len(result)} kept" if isinstance(result, list) else clip(str(result), 40),
            "probability": None
            if probabilities is None
            else decided.job.probability(probabilities),
            "latency_ms": decided.seconds * 1_000,
            "failure": decided.failure,
            "state_hash": digest_of(decided.case.state),
        }
        self._records.log(lambda change: decisions.add(change.db, change.now, entry))

    def _announce_change(self) -> None:
        def announce() -> None:
            with self._ledger.change() as change:
                change.announce(EventKind.MODEL_CHANGED, "model", LOCAL_PERSON)

        self._background.queue(announce)
