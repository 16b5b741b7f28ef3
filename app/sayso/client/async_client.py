"""The asynchronous client, through which a bot asks and tells."""

import asyncio
import os
import secrets
import time
from collections.abc import Awaitable, Generator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from sayso.client.actions import AsyncActions
from sayso.client.bot_session import RESTART_WAIT_SECONDS, BotLine
from sayso.client.connection import USUAL_TIMEOUT, Connection, segment
from sayso.client.drafts import AskOptions, as_json, draft
from sayso.client.messages import AsyncMessages
from sayso.client.notes import AsyncNotes
from sayso.client.results import Result
from sayso.client.secret_files import check_secret_file, write_secret_file
from sayso.client.turns import AsyncTurns
from sayso.client.wakes import AsyncWakes
from sayso.core.calls import (
    CallCheck,
    CheckedPermission,
    ClickCheck,
    Clicker,
    PermissionCheck,
    StepReport,
)
from sayso.core.errors import SaysoError
from sayso.core.notices import Notice, Report
from sayso.core.questions import HELP, Question, QuestionType
from sayso.core.requests import Ask
from sayso.core.text import storable
from sayso.core.verdicts import Verdict

if TYPE_CHECKING:
    from sayso.core.sealing import Opener

_LONG_POLL = 55.0
_PARTING_SECONDS = 3.0


class AsyncClient:
    """Finds the local hub and its token, unless told of another. Use it with `async with`."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        bot: str | None = None,
        team: str | None = None,
    ) -> None:
        self._hub = Connection(url, token)
        self._line = BotLine(self._hub, bot, team)
        self.actions = AsyncActions(self._line)
        self.wakes = AsyncWakes(self._line)
        self.notes = AsyncNotes(self._line)
        self.turns = AsyncTurns(self._line)
        self.messages = AsyncMessages(self._line)
        self._opener: Opener | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._hub.close()

    async def ask(self, title: str, **options: Unpack[AskOptions]) -> Result:
        """Wait for the person. With no `questions`, they allow or deny. Cancelling withdraws."""
        return await self._see_through(await self.open(title, **options))

    async def open(self, title: str, **options: Unpack[AskOptions]) -> "AsyncPending":
        """Ask without waiting. The request lives on when this process ends."""
        prepared = await asyncio.to_thread(draft, title, options)
        body = (
            self._line.place()
            | prepared.body
            | {"key": options.get("key") or secrets.token_hex(12)}
        )
        questions = body.get("questions")
        if isinstance(questions, list) and any(map(_is_secret, questions)):
            body["public_key"] = self._secret_opener().public_key
        body = self._line.checked(Ask, body)
        for data in prepared.uploads:
            await self._hub.send("POST", "/v1/files", content=data, retry_for=RESTART_WAIT_SECONDS)
        return self.pending((await self._open("/v1/requests", body))["id"])

    def pending(self, request_id: str) -> "AsyncPending":
        """The handle of a request that was opened earlier, perhaps by another process."""
        return AsyncPending(request_id, self._hub, self._opener)

    async def ask_help(self, title: str, **options: Unpack[AskOptions]) -> Result:
        """Ask the person to do something, such as sign in. True once they press Done."""
        options["questions"] = [HELP]
        return await self.ask(title, **options)

    async def ask_secret(
        self,
        title: str,
        *,
        file: str | os.PathLike[str] | None = None,
        **options: Unpack[AskOptions],
    ) -> Result:
        """Ask for a secret, to read with `Result.secret`, or to put in an owner-only `file`."""
        target = None if file is None else check_secret_file(file)
        destination = f"the file {target}" if target else "the asking program's memory"
        options["questions"] = [
            Question(id="secret", type=QuestionType.SECRET, destination=destination)
        ]
        result = await self.ask(title, **options)
        if target and (secret := result.secret()) is not None:
            write_secret_file(target, secret)
            return result.with_secrets({})
        return result

    async def notify(
        self,
        body: str,
        *,
        bot: str | None = None,
        kind: str = "done",
        run: str | None = None,
        task: str | None = None,
    ) -> Notice:
        """Tell the person. A `done` that reads as blocked becomes `needs-attention`."""
        fields = {"body": body, "bot": bot, "kind": kind, "run": run, "task": task}
        report = self._line.checked(Report, fields | {"key": secrets.token_hex(12)})
        return Notice.model_validate(await self._line.post("/v1/notices", report))

    async def check_call(
        self,
        tool: str,
        arguments: object,
        *,
        run: str | None = None,
        task: str | None = None,
        timeout: float | str | timedelta | None = None,
        tier: str = "trivial",
        permission: str | None = None,
        folder: str | os.PathLike[str] | None = None,
    ) -> "Clearance":
        """Put a tool call to the rules and the risk check, and wait for the person if need be.

        A trivial call runs unless a rule or the risk check stops it. Low and medium ones are
        asked unless a rule decides; high ones always. `permission` names the key for rules.
        """
        where = Path.cwd() / (folder or "")
        call = {"tool": tool, "input": as_json(arguments), "folder": storable(str(where))}
        fields = {"run": run, "task": task, "timeout": timeout, "key": secrets.token_hex(12)}
        needs = {"tier": tier, "permission": permission, **self._line.place(where)}
        reply = await self._open("/v1/calls", self._line.checked(CallCheck, call | fields | needs))
        if reply["request"] is None:
            return Clearance(allowed=reply["refusal"] is None, note=reply["refusal"] or "")
        result = await self._see_through(self.pending(reply["request"]["id"]))
        return Clearance(result.approved, result.note, result)

    async def check_permission(
        self, key: str, *, tier: str = "medium", run: str | None = None, bot: str | None = None
    ) -> CheckedPermission:
        """What the rules say of a key such as `label:bugs`. Nobody is asked."""
        fields = {"key": key, "tier": tier, "run": run, "bot": bot}
        check = self._line.checked(
            PermissionCheck, fields | {"project": self._line.place()["project"]}
        )
        return CheckedPermission.model_validate(
            await self._line.post("/v1/permissions/check", check)
        )

    async def report_step(
        self,
        tool: str,
        arguments: object,
        result: object,
        *,
        run: str | None = None,
        task: str | None = None,
    ) -> bool:
        """Report a finished call. Returns whether the turn has been found to go in circles."""
        call = {"tool": tool, "input": as_json(arguments), "result": as_json(result)}
        step = self._line.checked(StepReport, call | {"run": run, "task": task})
        return bool((await self._hub.send("POST", "/v1/steps", json=step)).json()["stuck"])

    async def decide(
        self, job: str, state: Mapping[str, Any], options: Mapping[str, str] | None = None
    ) -> Verdict:
        """Ask one of the decision model's jobs."""
        case = as_json({"state": state, "options": options})
        response = await self._hub.send("POST", f"/v1/jobs/{segment(job)}", json=case)
        return Verdict.model_validate(response.json())

    async def check_click(self, *, bot: str | None = None, run: str | None = None) -> ClickCheck:
        """Whether browserClick is on, and any reason for this run to click nothing now."""
        clicker = self._line.checked(Clicker, {"bot": bot, "run": run})
        response = await self._hub.send("POST", "/v1/clicks/check", json=clicker)
        return ClickCheck.model_validate(response.json())

    async def _open(self, path: str, keyed: Mapping[str, Any]) -> Any:
        """Cancelled before its reply, a request may be stored all the same."""
        posting = asyncio.ensure_future(self._line.post(path, keyed))

        async def take_back() -> None:
            reply = await posting
            if request := reply.get("request", reply):
                await self.pending(request["id"]).withdraw()

        try:
            return await asyncio.shield(posting)
        except asyncio.CancelledError:
            await asyncio.shield(_in_parting(take_back()))
            raise

    async def _see_through(self, pending: "AsyncPending") -> Result:
        try:
            return await pending.wait()
        except asyncio.CancelledError:
            await asyncio.shield(_in_parting(pending.withdraw()))
            raise

    def _secret_opener(self) -> "Opener":
        from sayso.core.sealing import Opener

        self._opener = self._opener or Opener()
        return self._opener


@dataclass(frozen=True)
class Clearance:
    """True if the call may run. `request` is there if the person was asked."""

    allowed: bool
    note: str = ""
    request: Result | None = None

    def __bool__(self) -> bool:
        return self.allowed


class AsyncPending:
    """A request that has been opened. `await` it, check it or withdraw it."""

    def __init__(self, request_id: str, hub: Connection, opener: "Opener | None") -> None:
        self.id = request_id
        self._path = f"/v1/requests/{segment(request_id)}"
        self._hub = hub
        self._opener = opener

    def __await__(self) -> Generator[Any, None, Result]:
        return self.wait().__await__()

    async def check(self) -> Result:
        """The request as it stands now."""
        return await self._fetch("GET", self._path, retry_for=RESTART_WAIT_SECONDS)

    async def wait(self, seconds: float | None = None) -> Result:
        """Until it ends, or for `seconds` at most. A hub that restarts meanwhile is waited for."""
        result = await self.check()
        deadline = time.time() + (float("inf") if seconds is None else seconds)
        while result.is_open and (left := deadline - time.time()) > 0:
            life = max(result.expires_at.timestamp() - time.time(), 0)
            result = await self._fetch(
                "GET",
                self._path,
                params={"wait": min(left, _LONG_POLL)},
                timeout=_LONG_POLL + USUAL_TIMEOUT,
                retry_for=min(left, life + _PARTING_SECONDS),
            )
        return result

    async def withdraw(self) -> Result:
        """Take it back, unless it has ended already."""
        return await self._fetch("POST", f"{self._path}/withdraw", retry_for=RESTART_WAIT_SECONDS)

    async def _fetch(self, method: str, path: str, **options: Any) -> Result:
        response = await self._hub.send(method, path, **options)
        result = Result.model_validate_json(response.content).checked()
        if result.decision and self._opener and result.public_key == self._opener.public_key:
            sealed = result.decision.sealed
            return result.with_secrets({name: self._opener.open(sealed[name]) for name in sealed})
        return result


async def _in_parting(work: Awaitable[object]) -> None:
    """Shield it, so that it goes on even where the caller's scope keeps cancelling."""
    with suppress(SaysoError, TimeoutError):
        await asyncio.wait_for(work, _PARTING_SECONDS)


def _is_secret(question: object) -> bool:
    return isinstance(question, dict) and question.get("type") == QuestionType.SECRET
