"""What the adapters share: putting a call to Sayso, from any thread or event loop."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypedDict, TypeVar, Unpack

from sayso.client.async_client import AsyncClient
from sayso.client.drafts import AskOptions
from sayso.client.results import Result
from sayso.client.threaded import Runner
from sayso.core.errors import HubUnreachable, InvalidInput, SaysoError
from sayso.core.permits.rules import Tier
from sayso.core.requests import DEFAULT_TIMEOUT
from sayso.core.text import clip_middle, storable

logger = logging.getLogger(__name__)

T = TypeVar("T")

_MAX_TASK_CHARS = 4_000
_NO_DETOUR = "Do not reach the same effect another way."


class Denied(SaysoError):
    """The person or a rule of theirs said no, or an answer was needed and none came."""

    code = "denied"


class HubOptions(TypedDict, total=False):
    bot: str | None
    url: str | None
    token: str | None


class RunOptions(HubOptions, total=False):
    run: str | None


class AskingOptions(RunOptions, total=False):
    timeout: float | str | timedelta | None


class Options(AskingOptions, total=False):
    """The options of the framework adapters.

    `bot`, `url` and `token` are as for `Client`, and `run` and `timeout` as for `ask`. `tiers` maps
    a tool's name to its tier, as `check_call` takes it.
    """

    tiers: Mapping[str, str]


@dataclass(frozen=True)
class Ruling:
    """True if the call may run. If not, `refusal` is what the model is told."""

    refusal: str = ""
    was_asked: bool = False

    def __bool__(self) -> bool:
        return not self.refusal


class Checks:
    """It keeps no connection, so it needs no closing and belongs to no event loop."""

    def __init__(self, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise InvalidInput(f"unknown option {min(unknown)!r}")
        self._options = options
        self._tiers = {name: tier_named(tier) for name, tier in options.get("tiers", {}).items()}
        self.run = options.get("run")
        self.timeout = options.get("timeout") or DEFAULT_TIMEOUT

    def client(self) -> AsyncClient:
        options = self._options
        return AsyncClient(options.get("url"), options.get("token"), bot=options.get("bot"))

    async def check(
        self,
        tool: str,
        arguments: object,
        tier: Tier = Tier.TRIVIAL,
        *,
        task: str | None = None,
        permission: str | None = None,
        folder: str | None = None,
    ) -> Ruling:
        """A tier given in `tiers` replaces `tier`, unless that is high."""
        tier = tier if tier is Tier.HIGH else self._tiers.get(tool, tier)
        async with self.client() as client:
            try:
                found = await client.check_call(
                    tool,
                    arguments,
                    run=self.run,
                    task=_shortened(task),
                    timeout=self.timeout,
                    tier=tier,
                    permission=permission,
                    folder=folder,
                )
            except SaysoError as error:
                # Once a hub has heard of the call it may be holding it, however trivial.
                is_absent = isinstance(error, HubUnreachable) and not client._hub.has_reached_hub
                if is_absent and tier is Tier.TRIVIAL:
                    return Ruling()
                logger.warning("%s was not run: %s", tool, error)
                return Ruling(f"This was not run, because Sayso could not clear it: {error}.")
        if found:
            return Ruling(was_asked=found.request is not None)
        if found.request is None:
            return Ruling(found.note or "A rule of the person's, in Sayso, denies this.")
        return Ruling(f"{why_not(found.request)} {_NO_DETOUR}", was_asked=True)

    async def ask(self, title: str, **options: Unpack[AskOptions]) -> Result:
        options["run"], options["timeout"] = self.run, self.timeout
        async with self.client() as client:
            return await client.ask(title, **options)

    async def report(
        self, tool: str, arguments: object, result: object, *, task: str | None = None
    ) -> None:
        """Tell the stuck check of a call that ran."""
        async with self.client() as client:
            with suppress(SaysoError):
                await client.report_step(
                    tool, arguments, result, run=self.run, task=_shortened(task)
                )


def why_not(result: Result) -> str:
    if result.decision is None:
        return "The person was asked, in Sayso, and did not answer. That is not a yes."
    return "The person said no, in Sayso." + (f" Their note: {result.note}" if result.note else "")


def tier_named(name: str) -> Tier:
    try:
        return Tier(name)
    except ValueError:
        raise InvalidInput(f"there is no tier {name!r}; the tiers are {', '.join(Tier)}") from None


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Block on `work`, also where an event loop runs. Ctrl+C withdraws what it has asked."""
    runner = Runner(on_stop=lambda: asyncio.sleep(0))
    try:
        return runner.run(work)
    finally:
        runner.stop()


def _shortened(task: str | None) -> str | None:
    return storable(clip_middle(task, _MAX_TASK_CHARS)) if task else None
