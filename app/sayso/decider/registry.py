"""Which backend answers a job, under the settings of the moment."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sayso.core.errors import InvalidInput
from sayso.core.settings import BackendName, ModelSettings
from sayso.decider.backend import Backend, BackendFailure
from sayso.decider.contract import Job
from sayso.decider.embedded import BuiltIn, Language, model_for
from sayso.decider.language import ENCODER, RERANKER, Source
from sayso.decider.providers import Credentials, Route
from sayso.system.paths import Paths
from sayso.system.vault import Vault

if TYPE_CHECKING:
    from sayso.decider.systemone import SystemOne


class Backends:
    def __init__(
        self,
        paths: Paths,
        on_change: Callable[[], None],
        on_loaded: Callable[[Backend], None] = lambda _: None,
    ) -> None:
        self.credentials = Credentials(Vault(paths))
        self.built_in = BuiltIn()
        self._paths = paths
        self._on_change = on_change
        self._on_loaded = on_loaded
        self._languages: dict[str, Language] = {}
        self._hosted: dict[Route, SystemOne] = {}

    async def for_job(self, job: Job, settings: ModelSettings) -> Backend:
        if settings.backend != "embedded":
            return await self.hosted(settings, settings.backend)
        return self.embedded(job, settings)

    def embedded(self, job: Job, settings: ModelSettings) -> Backend:
        return (
            self.built_in if job.name in BuiltIn.jobs else self.language(settings, model_for(job))
        )

    def language(self, settings: ModelSettings, source: Source = ENCODER) -> Language:
        folder, known = settings.model_folder, self._languages.get(source.name)
        if known and known.folder == folder:
            return known
        if known:
            known.close()
        self._languages[source.name] = Language(source, folder, self._paths.models, self._on_change)
        return self._languages[source.name]

    def languages(self, settings: ModelSettings) -> list[Language]:
        return [self.language(settings, source) for source in (ENCODER, RERANKER)]

    def download_percent(self, settings: ModelSettings) -> int | None:
        percents = (language.download_percent for language in self.languages(settings))
        return min((percent for percent in percents if percent is not None), default=None)

    async def hosted(self, settings: ModelSettings, backend: BackendName) -> "SystemOne":
        try:
            route = await self.credentials.route(settings, backend)
        except InvalidInput as error:
            raise BackendFailure("bad-settings", str(error)) from None
        if route is None:
            why = f" ({trouble})" if (trouble := self.credentials.keyring_trouble) else ""
            raise BackendFailure("no-key", f"{backend} has no key{why}")
        if route not in self._hosted:
            self._hosted[route] = _system_one(route, self._on_loaded)
        return self._hosted[route]

    async def check(self, route: Route) -> None:
        """Try a credential without keeping it anywhere. Raises BackendFailure."""
        trial = _system_one(route, lambda _: None)
        try:
            await trial.check_key()
        finally:
            await trial.close()

    async def close(self) -> None:
        for language in self._languages.values():
            language.close()
        for hosted in self._hosted.values():
            await hosted.close()


def _system_one(route: Route, on_loaded: Callable[[Backend], None]) -> "SystemOne":
    # Imported late: a hub that sends nothing anywhere need not carry httpx.
    from sayso.decider.systemone import SystemOne

    try:
        return SystemOne(route, on_loaded)
    except (ImportError, OSError, ValueError):  # The message could quote a proxy's password.
        problem = "the environment's proxy or certificate settings cannot be used"
        raise BackendFailure("bad-settings", problem) from None
