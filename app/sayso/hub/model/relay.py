"""The relay: a team shares one upstream key, for Sayso's own jobs and nothing else."""

import asyncio
from typing import Any

from sayso.core.callers import Caller
from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.settings import ModelSettings
from sayso.decider import wire
from sayso.decider.backend import Backend, BackendFailure
from sayso.decider.contract import Job
from sayso.decider.matching import match_contract
from sayso.hub.access.rates import RateLimit
from sayso.hub.model.service import Model

PER_SECOND = 5
BURST = 200


class Relay:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._rate = RateLimit(PER_SECOND, BURST)

    async def answer(self, caller: Caller, body: Any) -> dict[str, Any]:
        self._rate.take(caller.token_hash)
        matched = match_contract(body)
        if not self._model.settings.enabled:
            raise Unavailable("this hub's decision model is switched off")
        if matched is None:
            return _reply("relay", wire.KEY_CHECK, {"yes": 1.0, "no": 0.0})
        job, case = matched
        deadline = asyncio.get_running_loop().time() + job.budget
        try:
            async with asyncio.timeout_at(deadline):
                backend = await self._backend(job, self._model.settings)
            estimate = await self._model.decider.estimate(backend, job, case, deadline)
        except TimeoutError:
            raise Unavailable("the relay's keyring did not answer in time") from None
        except BackendFailure as failure:
            error = Unavailable if failure.is_fault else InvalidInput
            raise error(f"the relay has no answer: {failure.code}") from None
        return _reply(backend.name, job.questions(case), estimate.probabilities)

    async def _backend(self, job: Job, settings: ModelSettings) -> Backend:
        backends = self._model.decider.backends
        name = "typesafe" if settings.backend == "embedded" else settings.backend
        try:
            upstream = await backends.hosted(settings, name)
        except BackendFailure as failure:
            if failure.code != "no-key":
                raise
            return backends.embedded(job, settings)
        # A relay token is no upstream key, and following it could lead back here.
        is_own = upstream.route.destination.slot == "key"
        return upstream if is_own else backends.embedded(job, settings)


def _reply(model: str, questions: wire.Questions, found: wire.Probabilities) -> dict[str, Any]:
    return {
        "model": f"sayso-{model}",
        "usage": {"input_tokens": 0, "output_tokens": 0},
        "answers": wire.write_answers(questions, found),
    }
