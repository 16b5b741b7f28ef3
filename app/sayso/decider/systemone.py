"""The System One backend: a decision model behind HTTP."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx

from sayso.core.errors import InvalidInput
from sayso.core.urls import is_loopback
from sayso.decider import wire
from sayso.decider.backend import Backend, BackendFailure, Estimate
from sayso.decider.clipping import encode
from sayso.decider.contract import Case, Job
from sayso.decider.matching import match_contract
from sayso.decider.providers import PROVIDERS, Route
from sayso.system.threads import in_daemon_thread

_MAX_REPLY_BYTES = 2**20
_KEY_CHECK_SECONDS = 10
_MAX_LOAD_SECONDS = 300


class SystemOne:
    """`on_loaded` is called when a server that was slow to load its model has answered."""

    def __init__(self, route: Route, on_loaded: Callable[[Backend], None]) -> None:
        self.route = route
        self._on_loaded = on_loaded
        self._loading: asyncio.Task[None] | None = None
        self.name: str = "relay" if route.destination.slot == "relay" else route.destination.backend
        address = urlsplit(route.destination.url)
        self._host = address.netloc
        self._http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {route.credential}"} if route.credential else None,
            follow_redirects=False,
            trust_env=not is_loopback(address.hostname),
            verify=address.scheme == "https",  # Loading certificates is slow, and http needs none.
            timeout=None,  # The job's budget is the limit.
        )

    async def prepare(self) -> None:
        # httpx imports its network code on first use, which would cost the first job its time.
        with suppress(ImportError):
            import anyio._backends._asyncio  # noqa: F401
        self._start_loading()

    async def estimate(self, job: Job, case: Case) -> Estimate:
        try:
            return await self._estimate(job, case)
        except asyncio.CancelledError:  # The job's budget has run out.
            self._start_loading()
            raise

    async def _estimate(self, job: Job, case: Case) -> Estimate:
        provider = PROVIDERS[self.route.destination.backend]
        sent = await in_daemon_thread(
            lambda: job.outgoing(job.shortlist(case, provider.max_options))
        )
        questions, probabilities = list(job.questions(sent).items()), wire.Probabilities()
        at_once = provider.max_questions or len(questions)
        for start in range(0, len(questions), at_once):
            probabilities |= await self._ask(sent.state, dict(questions[start : start + at_once]))
        return Estimate(probabilities)

    async def check_key(self) -> None:
        """Make one test call, and raise BackendFailure unless it is answered."""
        try:
            async with asyncio.timeout(_KEY_CHECK_SECONDS):
                await self._ask(wire.KEY_CHECK_STATE, wire.KEY_CHECK)
        except TimeoutError:
            raise BackendFailure("timeout", f"{self._host} did not answer in time") from None

    async def close(self) -> None:
        if self._loading:
            self._loading.cancel()
        await self._http.aclose()

    def _start_loading(self) -> None:
        """Keep one test call open on a self-hosted server, until it has loaded its model.

        Ollama unloads an idle model, and abandons loading it when the caller hangs up. So calls
        that each give up after their budget would never get it loaded.
        """
        is_self_hosted = not PROVIDERS[self.route.destination.backend].needs_key
        if is_self_hosted and (self._loading is None or self._loading.done()):
            self._loading = asyncio.create_task(self._load())

    async def _load(self) -> None:
        with suppress(BackendFailure, TimeoutError):
            async with asyncio.timeout(_MAX_LOAD_SECONDS):
                await self._ask(wire.KEY_CHECK_STATE, wire.KEY_CHECK)
            self._on_loaded(self)

    async def _ask(self, state: dict[str, Any], questions: wire.Questions) -> wire.Probabilities:
        body = {"model": self.route.destination.model, "state": state, "questions": questions}
        if len(content := encode(body)) > wire.MAX_BODY_BYTES:
            raise BackendFailure("too-large", "the question is over 64 KiB", is_fault=False)
        if self.route.destination.slot == "relay":
            try:
                match_contract(body)
            except InvalidInput as error:
                raise BackendFailure("off-contract", str(error), is_fault=False) from None
        try:
            return wire.read_answers(questions, json.loads(await self._post(content)))
        except (ValueError, RecursionError) as error:
            why = error if type(error) is ValueError else "it is not JSON"
            raise BackendFailure("malformed", f"{self._host} sent a bad reply: {why}") from None

    async def _post(self, content: bytes) -> bytes:
        url = f"{self.route.destination.url}/v1/systemone"
        headers = {"Content-Type": "application/json"}
        try:
            async with self._http.stream("POST", url, content=content, headers=headers) as response:
                if response.status_code != httpx.codes.OK:
                    raise self._refusal(response.status_code)  # Its body may echo the state.
                reply = b""
                async for chunk in response.aiter_bytes():
                    if len(reply := reply + chunk) > _MAX_REPLY_BYTES:
                        raise ValueError("it is too long")
                return reply
        except (httpx.HTTPError, httpx.InvalidURL):
            raise BackendFailure("unreachable", f"{self._host} cannot be reached") from None

    def _refusal(self, status: int) -> BackendFailure:
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            return BackendFailure("rejected", f"{self._host} rejected the key")
        # That is how a relay declines one case, such as a language that it cannot read.
        is_declined = self.name == "relay" and status == httpx.codes.UNPROCESSABLE_ENTITY
        message = f"{self._host} answered with HTTP status {status}"
        return BackendFailure(f"http-{status}", message, is_fault=not is_declined)
