"""Proposing actions now, and executing the approved ones later."""

import asyncio
import inspect
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sayso.client.bot_session import RESTART_WAIT_SECONDS, BotSession
from sayso.client.connection import segment
from sayso.client.drafts import as_json
from sayso.client.threaded import Wrapper, blocking
from sayso.core.errors import InvalidInput, SaysoError
from sayso.core.permits.queue import CLAIM_SECONDS, ActionStatus, Claim, Proposal, QueuedAction
from sayso.core.text import clip_middle, storable

Executor = Callable[[QueuedAction], object]
Executors = Executor | Mapping[str, Executor]  # One for all actions, or one for each type.

_MAX_RESULT_CHARS = 100_000


@dataclass(frozen=True)
class Summary:
    """What `execute` did (`done`, `failed`), and the bot's other recent actions by status."""

    done: tuple[QueuedAction, ...]
    failed: tuple[QueuedAction, ...]
    pending: tuple[QueuedAction, ...]
    denied: tuple[QueuedAction, ...]
    unknown: tuple[QueuedAction, ...]

    @classmethod
    def of(cls, executed: Sequence[QueuedAction], recent: Sequence[QueuedAction]) -> "Summary":
        """Group the actions just executed, and the recent ones, by status."""

        def those(
            actions: Sequence[QueuedAction], status: ActionStatus
        ) -> tuple[QueuedAction, ...]:
            return tuple(action for action in actions if action.status is status)

        return cls(
            done=those(executed, ActionStatus.DONE),
            failed=those(executed, ActionStatus.FAILED),
            pending=those(recent, ActionStatus.PENDING),
            denied=those(recent, ActionStatus.DENIED),
            unknown=those(recent, ActionStatus.UNKNOWN),
        )

    def __str__(self) -> str:
        counts = (f"{len(actions)} {name}" for name, actions in vars(self).items() if actions)
        return ", ".join(counts).replace("unknown", "with outcome unknown") or "nothing to do"


class Claimed:
    """An action reserved for one executor. The claim is renewed until `finish` or `abandon`."""

    def __init__(self, session: BotSession, action: QueuedAction, claim: str) -> None:
        self.action = action
        self._session = session
        self._claim = {"claim": claim}
        self._path = f"/v1/actions/{action.id}"
        self._renewing = asyncio.create_task(self._keep_renewing())

    async def finish(self, result: object, *, ok: bool) -> QueuedAction:
        """Store the action's `result` and whether it succeeded, and return the action."""
        execution = self._claim | {"ok": ok, "result": _storable(result)}
        try:
            return QueuedAction.model_validate(
                await self._session.post(f"{self._path}/result", execution)
            )
        finally:
            await self.abandon()

    async def abandon(self) -> None:
        """Stop renewing the claim. The action's outcome soon shows as unknown."""
        self._renewing.cancel()

    async def _keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(CLAIM_SECONDS / 4)
            with suppress(SaysoError):
                await self._session.post(f"{self._path}/renew", self._claim)


class AsyncActions:
    """`client.actions`: propose actions now, and execute the approved ones later."""

    def __init__(self, session: BotSession) -> None:
        self._session = session

    async def queue(
        self,
        type: str,
        description: str,
        payload: object = None,
        *,
        key: str | None = None,
        tier: str = "medium",
        timeout: float | str | timedelta | None = None,
        once: str | None = None,
        bot: str | None = None,
    ) -> QueuedAction:
        """Propose an action, and return it without waiting for the person.

        Args:
            type: The kind of action, which selects its executor.
            description: What the person is asked to approve.
            payload: JSON data for the executor.
            key: Rules know the action as `{type}:{key}`.
            tier: As for `check_call`.
            timeout: How long the person has, in seconds or like "20m".
            once: Proposing again with the same value gives the first action, however it ended.
            bot: A name in place of the client's.
        """
        fields = {"type": type, "description": description, "payload": as_json(payload)}
        terms = {
            "key": key,
            "tier": tier,
            "timeout": timeout,
            "once": once or secrets.token_hex(12),
        }
        proposal = self._session.checked(
            Proposal, fields | terms | {"bot": bot, **self._session.place()}
        )
        return QueuedAction.model_validate(await self._session.post("/v1/actions", proposal))

    async def get(self, action_id: str) -> QueuedAction:
        """Return one action by its id. Raises `NotFound` if there is none."""
        return QueuedAction.model_validate(await self._get(f"/v1/actions/{segment(action_id)}"))

    async def recent(self, *, bot: str | None = None) -> list[QueuedAction]:
        """Return the bot's unfinished actions, and those that ended in the last day."""
        found = await self._get("/v1/actions", bot=bot or self._session.bot or "")
        return [QueuedAction.model_validate(each) for each in found]

    async def pending(self) -> list[QueuedAction]:
        """Return the bot's actions that still wait for the person."""
        return [each for each in await self.recent() if each.status is ActionStatus.PENDING]

    async def execute(self, executors: Executors) -> Summary:
        """Run each approved action once, oldest first, and return a summary.

        `executors` is a function that takes a `QueuedAction`, or a mapping from types to such
        functions. What one returns or raises is stored as the action's result.
        """
        executed = []
        while claimed := await self.claim(_types(executors)):
            try:
                # On a thread, since an executor that blocked the loop would look dead.
                result = await asyncio.to_thread(_call, executors, claimed.action)
                result, ok = await result if inspect.isawaitable(result) else result, True
            except Exception as error:
                result, ok = _described(error), False
            except BaseException:
                await claimed.abandon()
                raise
            executed.append(await claimed.finish(result, ok=ok))
        return Summary.of(executed, await self.recent())

    async def claim(
        self, types: Sequence[str] | None = None, *, bot: str | None = None
    ) -> Claimed | None:
        """Reserve the oldest approved action of one of `types`. Returns None if there is none.

        Use it in place of `execute` where the executor is not a function.
        """
        name = secrets.token_hex(12)
        claim = self._session.checked(Claim, {"claim": name, "types": types, "bot": bot})
        send = self._session.hub.send
        response = await send(
            "POST", "/v1/actions/claim", json=claim, retry_for=RESTART_WAIT_SECONDS
        )
        if not response.content:
            return None
        return Claimed(self._session, QueuedAction.model_validate(response.json()), name)

    async def _get(self, path: str, **params: str) -> Any:
        send = self._session.hub.send
        return (await send("GET", path, params=params, retry_for=RESTART_WAIT_SECONDS)).json()


class Actions(Wrapper[AsyncActions]):
    """`client.actions`: propose actions now, and execute the approved ones later."""

    queue = blocking(AsyncActions.queue)
    get = blocking(AsyncActions.get)
    recent = blocking(AsyncActions.recent)
    pending = blocking(AsyncActions.pending)

    def execute(self, executors: Executors) -> Summary:
        """Run each approved action once, oldest first and on this thread, and return a summary.

        `executors` is a function that takes a `QueuedAction`, or a mapping from types to such
        functions. What one returns or raises is stored as the action's result.
        """
        run, executed = self._runner.run, []
        while claimed := run(self._inner.claim(_types(executors))):
            try:
                result = _call(executors, claimed.action)
                result, ok = run(result) if inspect.iscoroutine(result) else result, True
            except Exception as error:
                result, ok = _described(error), False
            except BaseException:
                run(claimed.abandon())
                raise
            executed.append(run(claimed.finish(result, ok=ok)))
        return Summary.of(executed, self.recent())


def _types(executors: Executors) -> list[str] | None:
    return list(executors) if isinstance(executors, Mapping) else None


def _call(executors: Executors, action: QueuedAction) -> object:
    return (executors[action.type] if isinstance(executors, Mapping) else executors)(action)


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _storable(result: object) -> object:
    """The action has run by now, so no result may be refused."""
    with suppress(InvalidInput, ValueError, RecursionError):
        data = as_json(result)
        if len(str(data)) <= _MAX_RESULT_CHARS:
            return data
    return storable(clip_middle(str(result), _MAX_RESULT_CHARS))
