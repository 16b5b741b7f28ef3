"""The System One servers that Sayso knows, and which credential goes to which address."""

import asyncio
import os
import time
from dataclasses import dataclass, field
from typing import Literal

from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.settings import BackendName, ModelSettings
from sayso.core.urls import secure_base
from sayso.decider.wire import MAX_OPTIONS
from sayso.system.threads import in_daemon_thread
from sayso.system.vault import Vault

Slot = Literal["key", "relay"]

_RETRY_KEYRING_SECONDS = 300


@dataclass(frozen=True)
class Provider:
    title: str
    url: str
    model: str
    key_variable: str | None = None
    needs_key: bool = True
    max_options: int = MAX_OPTIONS  # Of the caller's, so one fewer than the server takes.
    max_questions: int | None = None


PROVIDERS: dict[BackendName, Provider] = {
    # Aliases such as jev-latest move, and a threshold holds for one model only.
    "typesafe": Provider(
        "TypeSafe Jev, or your team's relay",
        "https://api.typesafe.ai",
        "jev-1.14.0",
        "TYPESAFE_API_KEY",
    ),
    "openrouter": Provider(
        "OpenRouter", "https://openrouter.ai/api", "typesafe/jev-1.13", "OPENROUTER_API_KEY"
    ),
    "vercel": Provider(
        "Vercel AI Gateway",
        "https://ai-gateway.vercel.sh/typesafe",
        "typesafe-ai/jev",
        "AI_GATEWAY_API_KEY",
    ),
    "ollama": Provider(
        "Ollama",
        "http://localhost:11434",
        "nimble",
        needs_key=False,
        max_options=25,
        max_questions=64,
    ),
    "llama.cpp": Provider(
        "llama.cpp",
        "http://127.0.0.1:8080",
        "default",
        "LLAMA_API_KEY",
        needs_key=False,
        max_options=51,
    ),
}


@dataclass(frozen=True)
class Destination:
    """A server, with the name of the one credential that it may be sent."""

    backend: BackendName
    slot: Slot
    url: str
    model: str

    @property
    def vault_name(self) -> str:
        # With the address in its name, an edited URL finds no credential to give away.
        return f"{self.slot} at {self.url}"

    @property
    def variable(self) -> str | None:
        return "SAYSO_RELAY_TOKEN" if self.slot == "relay" else PROVIDERS[self.backend].key_variable


@dataclass(frozen=True)
class Route:
    destination: Destination
    credential: str | None = field(repr=False)


def destinations(settings: ModelSettings, backend: BackendName) -> dict[Slot, Destination]:
    """In order of preference: an own key wins over the relay token. Raises InvalidInput."""
    provider = PROVIDERS[backend]
    is_typesafe = backend == "typesafe"
    default_url = (is_typesafe and os.environ.get("TYPESAFE_BASE_URL")) or provider.url
    urls: dict[Slot, str] = {"key": settings.urls.get(backend) or default_url}
    if is_typesafe and (relay_url := settings.relay_url or os.environ.get("SAYSO_RELAY_URL")):
        urls["relay"] = relay_url
    model = settings.models.get(backend) or provider.model
    return {
        slot: Destination(backend, slot, secure_base(url).removesuffix("/v1"), model)
        for slot, url in urls.items()
    }


def check_credential(secret: str) -> str:
    secret = secret.strip()
    if not secret or not (secret.isascii() and secret.isprintable()) or " " in secret:
        raise InvalidInput("a key or token is one word of plain ASCII")
    return secret


class Credentials:
    """From the environment, else from the keyring, which is asked once."""

    def __init__(self, vault: Vault) -> None:
        self.keyring_trouble: str | None = None
        self._vault = vault
        self._lookups: dict[str, asyncio.Future[str | None]] = {}
        self._failed_at: dict[str, float] = {}

    async def route(self, settings: ModelSettings, backend: BackendName) -> Route | None:
        """Where this backend's questions go, or None while it lacks a credential."""
        candidates = destinations(settings, backend)
        for destination in candidates.values():
            if credential := await self.get(destination):
                return Route(destination, credential)
        return None if PROVIDERS[backend].needs_key else Route(candidates["key"], None)

    async def get(self, destination: Destination) -> str | None:
        if destination.variable is None:
            return None
        if from_environment := os.environ.get(destination.variable):
            return check_credential(from_environment)
        name = destination.vault_name
        if time.monotonic() - self._failed_at.get(name, float("inf")) > _RETRY_KEYRING_SECONDS:
            self._forget(name)
        if name not in self._lookups:
            self._lookups[name] = asyncio.ensure_future(self._look_up(name))
        # A job that runs out of time must not cancel the lookup that the next one needs.
        return await asyncio.shield(self._lookups[name])

    async def save(self, destination: Destination, secret: str) -> None:
        await in_daemon_thread(self._vault.set, destination.vault_name, secret)
        self._forget(destination.vault_name)

    async def remove(self, destination: Destination) -> None:
        await in_daemon_thread(self._vault.remove, destination.vault_name)
        self._forget(destination.vault_name)

    def retry_keyring(self) -> None:
        """Ask again for what it failed to give, since the person may have unlocked it."""
        for name in list(self._failed_at):
            self._forget(name)

    def _forget(self, name: str) -> None:
        self._lookups.pop(name, None)
        self._failed_at.pop(name, None)

    async def _look_up(self, name: str) -> str | None:
        try:
            found = await in_daemon_thread(self._vault.get, name)
        except Unavailable as error:
            self._failed_at[name], self.keyring_trouble = time.monotonic(), str(error)
            return None
        self.keyring_trouble = None
        return found
