"""Coming back to a task later."""

import secrets
import time
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from sayso.client.bot_session import RESTART_WAIT_SECONDS, BotSession
from sayso.client.connection import DEFAULT_TIMEOUT_SECONDS, LONG_POLL_SECONDS, segment
from sayso.client.threaded import Wrapper, blocking
from sayso.core.bots.runs import Run
from sayso.core.errors import Conflict, InvalidInput
from sayso.core.times import in_local_zone
from sayso.core.values import parse
from sayso.core.wakes import (
    DEFAULT_LEASE_SECONDS,
    Claim,
    ClaimedWake,
    SetWake,
    TaskContext,
    TaskRef,
    Wake,
)

When = datetime | timedelta | str


class AsyncWakes:
    """`client.wakes`: stored timers that bring a bot back to a task.

    With no `task`, a call is about the task of the run in which it is made. `bot` replaces the
    client's name, and `run` names that run. Another bot's task raises `Forbidden`.
    """

    def __init__(self, session: BotSession) -> None:
        self._session = session

    async def set(
        self,
        at: When,
        notes: str,
        *,
        task: str | None = None,
        max_attempts: int | None = None,
        deadline: When | None = None,
        key: str | None = None,
        bot: str | None = None,
        run: str | None = None,
    ) -> Wake:
        """Set the task's wake, replacing any other, and return it.

        Args:
            at: A datetime, a timedelta from now, or text such as "in 20m". With no zone it is
                local.
            notes: What the bot will need to know then.
            task: The task's name.
            max_attempts: How many of the task's wakes may be consumed in all.
            deadline: A time, written like `at`, after which the task gets no wake.
            key: Makes a retry safe: the same key and content give the first wake back.

        Raises:
            InvalidInput: The time is past or after the deadline, or there are no notes.
            Conflict: The task is finished or out of attempts, or `key` had other content.
        """
        fields = {"at": _written("at", at), "notes": notes, "max_attempts": max_attempts}
        fields["deadline"] = None if deadline is None else _written("deadline", deadline)
        body = parse(SetWake, fields | {"key": key or secrets.token_hex(12)}).to_json()
        ref = await self._find(task, bot, run)
        return Wake.model_validate((await self._about(ref, "PUT", "/wake", body)).json())

    async def clear(
        self, task: str | None = None, *, bot: str | None = None, run: str | None = None
    ) -> Wake | None:
        """Clear the task's wake and return it, or None if there was none."""
        response = await self._about(await self._find(task, bot, run), "DELETE", "/wake")
        return Wake.model_validate(response.json()) if response.content else None

    async def context(
        self, task: str | None = None, *, bot: str | None = None, run: str | None = None
    ) -> TaskContext:
        """Return the task, with its scheduled wake and those that it has consumed."""
        response = await self._about(await self._find(task, bot, run), "GET", "")
        return TaskContext.model_validate(response.json())

    async def yield_run(
        self, task: str | None = None, *, bot: str | None = None, run: str | None = None
    ) -> Run:
        """End this run as "waiting until…", with no notice, and return the run.

        Raises `Conflict` if the task has no wake.
        """
        response = await self._about(await self._find(task, bot, run), "POST", "/yield")
        return Run.model_validate(response.json())

    async def finish(
        self, task: str | None = None, *, bot: str | None = None, run: str | None = None
    ) -> TaskContext:
        """Finish the task and return it. Its wake never fires, and no other can be set."""
        response = await self._about(await self._find(task, bot, run), "POST", "/finish")
        return TaskContext.model_validate(response.json())

    async def wait(self, seconds: float | None = None, *, task: str | None = None) -> Wake | None:
        """Wait for a wake of this bot to fall due, consume it and return it.

        Returns None if `seconds` pass first. With `task`, only that task's wake counts.
        """
        deadline = _deadline(seconds)
        while claimed := await self.claim(max(deadline - time.time(), 0), task=task):
            try:
                return await self.ack(claimed)
            except Conflict:
                continue  # It was cancelled or cleared in between.
        return None

    async def claim(
        self,
        seconds: float | None = None,
        *,
        task: str | None = None,
        lease: float | str | timedelta = DEFAULT_LEASE_SECONDS,
    ) -> ClaimedWake | None:
        """Wait for a due wake as `wait` does, but return it without consuming it.

        It is offered again unless `ack` follows within `lease`, given in seconds or like "10m".
        """
        wanted = parse(Claim, {"bot": self._session.bot, "task": task, "lease": lease}).to_json()
        deadline = _deadline(seconds)
        while True:
            left = max(deadline - time.time(), 0)
            response = await self._session.hub.send(
                "POST",
                "/v1/wakes/claim",
                json=wanted,
                params={"wait": min(left, LONG_POLL_SECONDS)},
                timeout=LONG_POLL_SECONDS + DEFAULT_TIMEOUT_SECONDS,
                retry_for=max(left, RESTART_WAIT_SECONDS),
            )
            if response.content:
                return ClaimedWake.model_validate(response.json())
            if time.time() >= deadline:
                return None

    async def ack(self, wake: ClaimedWake) -> Wake:
        """Consume a claimed wake, and return it.

        Raises `Conflict` if it was cancelled, or has passed to another claimer.
        """
        path = f"/v1/wakes/{segment(wake.id)}/ack"
        return Wake.model_validate(await self._session.post(path, {"claim": wake.claim}))

    async def _find(self, task: str | None, bot: str | None, run: str | None) -> TaskRef:
        ref = {"bot": bot or self._session.bot, "run": run}
        if task is not None:
            return parse(TaskRef, ref | {"task": task})
        if not self._session.hub.token:  # A token that was handed in may be a run's own.
            ref["run"] = run or self._session.surroundings.environment.get("CLAUDE_CODE_SESSION_ID")
        response = await self._session.hub.send(
            "GET", "/v1/current-task", params=_given(ref), retry_for=RESTART_WAIT_SECONDS
        )
        return TaskRef.model_validate(response.json())

    async def _about(
        self, ref: TaskRef, method: str, suffix: str, body: dict[str, Any] | None = None
    ) -> httpx.Response:
        return await self._session.hub.send(
            method,
            f"/v1/tasks/{segment(ref.task)}{suffix}",
            json=body,
            params=_given({"bot": ref.bot, "run": ref.run}),
            retry_for=RESTART_WAIT_SECONDS,
        )


class Wakes(Wrapper[AsyncWakes]):
    """`client.wakes`: stored timers that bring a bot back to a task.

    With no `task`, a call is about the task of the run in which it is made. `bot` replaces the
    client's name, and `run` names that run. Another bot's task raises `Forbidden`.
    """

    set = blocking(AsyncWakes.set)
    clear = blocking(AsyncWakes.clear)
    context = blocking(AsyncWakes.context)
    yield_run = blocking(AsyncWakes.yield_run)
    finish = blocking(AsyncWakes.finish)
    wait = blocking(AsyncWakes.wait)
    claim = blocking(AsyncWakes.claim)
    ack = blocking(AsyncWakes.ack)


def _written(field: str, when: object) -> str:
    if not isinstance(when, When):
        raise InvalidInput(f'{field}: give a datetime, a timedelta, or text such as "in 20m"')
    return in_local_zone(when, datetime.now(UTC))


def _deadline(seconds: float | None) -> float:
    return time.time() + (float("inf") if seconds is None else seconds)


def _given(fields: dict[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}
