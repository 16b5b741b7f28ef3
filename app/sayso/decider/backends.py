"""Which backend answers a job, under the settings of the moment."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sayso.core.errors import InvalidInput
from sayso.core.settings import BackendName, ModelSettings
from sayso.decider.backend import Backend, BackendFailure
from sayso.decider.contract import Job
from sayso.decider.embedded import BuiltIn, Language
from sayso.decider.providers import Credentials, Route
from sayso.system.paths import Paths
from sayso.system.vault import Vault

if TYPE_CHECKING:
    from sayso.decider.systemone import SystemOne


class Backends:
    def __init__(self, paths: Paths, on_change: Callable[[], None]) -> None:
        self.credentials = Credentials(Vault(paths))
        self._paths = paths
        self._on_change = on_change
        self._built_in = BuiltIn()
        self._language: Language | None = None
        self._hosted: dict[Route, SystemOne] = {}

    async def for_job(self, job: Job, settings: ModelSettings) -> Backend:
        if settings.backend != "embedded":
            return await self.hosted(settings, settings.backend)
        return self.embedded(job, settings)

    def embedded(self, job: Job, settings: ModelSettings) -> Backend:
        return self._built_in if job.name in BuiltIn.jobs else self.language(settings)

    def language(self, settings: ModelSettings) -> Language:
        if self._language is None or self._language.folder != settings.model_folder:
            if self._language:
                self._language.close()
            self._language = Language(settings.model_folder, self._paths.models, self._on_change)
        return self._language

    async def hosted(self, settings: ModelSettings, backend: BackendName) -> "SystemOne":
        try:
            route = await self.credentials.route(settings, backend)
        except InvalidInput as error:
            raise BackendFailure("bad-settings", str(error)) from None
        if route is None:
            why = f" ({trouble})" if (trouble := self.credentials.keyring_trouble) else ""
            raise BackendFailure("no-key", f"{backend} has no key{why}")
        if route not in self._hosted:
            self._hosted[route] = _system_one(route)
        return self._hosted[route]

    async def check(self, route: Route) -> None:
        """Try a credential without keeping it anywhere. Raises BackendFailure."""
        trial = _system_one(route)
        try:
            await trial.check_key()
        finally:
            await trial.close()

    async def close(self) -> None:
        if self._language:
            self._language.close()
        for hosted in self._hosted.values():
            await hosted.close()


def _system_one(route: Route) -> "SystemOne":
    # Imported late: a hub that sends nothing anywhere need not carry httpx.
    from sayso.decider.systemone import SystemOne

    try:
        return SystemOne(route)
    except (ImportError, OSError, ValueError):  # The message could quote a proxy's password.
        problem = "the environment's proxy or certificate settings cannot be used"
        raise BackendFailure("bad-settings", problem) from None
