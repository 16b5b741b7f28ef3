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
from sayso.client.bot_session import RESTART_WAIT_SECONDS, BotSession, Surroundings
from sayso.client.connection import DEFAULT_TIMEOUT_SECONDS, LONG_POLL_SECONDS, Connection, segment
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

_WITHDRAW_SECONDS = 3.0


class AsyncClient:
    """A bot's connection to the hub, for asyncio. Use it with `async with`.

    Any call that reaches the hub may raise these kinds of `SaysoError`: `InvalidInput` for a bad
    argument, `Unauthorized` or `Forbidden` for the token, and `HubUnreachable`. A client that has
    never reached its hub raises at once. One that has reached it repeats, for 30 seconds, the calls
    that are safe to repeat.

    Args:
        url: The hub's address. Default: `SAYSO_URL`, else the local hub.
        token: Default: `SAYSO_TOKEN`, else the local agent token.
        bot: The name that the person sees. Default: the token's name, else the program's.
        team: The team that owns this bot's requests, on a team hub.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        bot: str | None = None,
        team: str | None = None,
    ) -> None:
        self._begin(BotSession(Connection(url, token), bot, team, Surroundings()))

    def _begin(self, session: BotSession) -> None:
        self._hub = session.hub
        self._session = session
        self.actions = AsyncActions(self._session)
        self.wakes = AsyncWakes(self._session)
        self.notes = AsyncNotes(self._session)
        self.turns = AsyncTurns(self._session)
        self.messages = AsyncMessages(self._session)
        self._opener: Opener | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Close the connections. Open requests stay open."""
        await self._hub.close()

    async def ask(self, title: str, **options: Unpack[AskOptions]) -> Result:
        """Ask the person, and wait until the request ends. Cancelling the call withdraws it.

        Args:
            title: The question, in one line.
            **options: See `AskOptions`. With no `questions`, the person allows or denies.

        Returns:
            The ended request. It is true only if the person answered, and not with a no. Expiry
                gives a false result, not an error.

        Raises:
            InvalidInput: An option is wrong, or a file is unreadable or too large.
            Conflict: `key` was used before with other content.
        """
        return await self._wait_or_withdraw(await self.open(title, **options))

    async def open(self, title: str, **options: Unpack[AskOptions]) -> "AsyncPending":
        """Open a request, and return its handle without waiting for the answer.

        It takes and raises the same as `ask`. The request stays open when this process ends.
        """
        prepared = await asyncio.to_thread(draft, title, options)
        body = (
            self._session.place()
            | prepared.body
            | {"key": options.get("key") or secrets.token_hex(12)}
        )
        questions = body.get("questions")
        if isinstance(questions, list) and any(map(_is_secret, questions)):
            body["public_key"] = self._secret_opener().public_key
        body = self._session.checked(Ask, body)
        for data in prepared.uploads:
            await self._hub.send("POST", "/v1/files", content=data, retry_for=RESTART_WAIT_SECONDS)
        return self.pending((await self._open("/v1/requests", body))["id"])

    def pending(self, request_id: str) -> "AsyncPending":
        """Return the handle of a request opened earlier, perhaps by another process."""
        return AsyncPending(request_id, self._hub, self._opener)

    async def ask_help(self, title: str, **options: Unpack[AskOptions]) -> Result:
        """Ask the person to do something, such as sign in, and wait.

        It takes and raises the same as `ask`. The result is true if they press Done.
        """
        options["questions"] = [HELP]
        return await self.ask(title, **options)

    async def ask_secret(
        self,
        title: str,
        *,
        file: str | os.PathLike[str] | None = None,
        **options: Unpack[AskOptions],
    ) -> Result:
        """Ask the person for a secret, and wait. The hub stores nothing readable of it.

        Args:
            title: What is needed, in one line.
            file: Write the secret to this new or empty file, readable by its owner only.
            **options: As for `ask`.

        Returns:
            The ended request. With no `file`, its `secret()` gives the value.

        Raises:
            InvalidInput: `file` cannot take the secret.
        """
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
        """Tell the person something that needs no answer, and return the stored notice.

        Args:
            body: The text.
            bot: A name in place of the client's.
            kind: `done`, `failed`, `stuck`, `needs-attention` or `delegation-settled`. A `done`
                whose text says that the bot is blocked becomes `needs-attention`.
            run: The id of the run that it is about.
            task: What the bot was asked to do, against which `body` is judged.
        """
        fields = {"body": body, "bot": bot, "kind": kind, "run": run, "task": task}
        report = self._session.checked(Report, fields | {"key": secrets.token_hex(12)})
        return Notice.model_validate(await self._session.post("/v1/notices", report))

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
        """Check a tool call against the rules and the risk check, and ask the person if needed.

        Args:
            tool: The tool's name.
            arguments: Its input. What is not JSON is shown by its `repr`.
            run: The id of the run that makes the call.
            task: What the bot was asked to do.
            timeout: How long the person has, in seconds or like "20m". Default: 10 minutes.
            tier: A `trivial` call runs unless a rule or the risk check stops it. A `low` or
                `medium` one is asked unless a rule decides; a `high` one unless a rule denies it.
            permission: The key that rules match, such as `email:team`. Default: one derived from
                the call.
            folder: Where the call runs. Default: the current folder.

        Returns:
            A `Clearance`, true if the call may run. A denial is not an error.
        """
        where = Path.cwd() / (folder or "")
        call = {"tool": tool, "input": as_json(arguments), "folder": storable(str(where))}
        fields = {"run": run, "task": task, "timeout": timeout, "key": secrets.token_hex(12)}
        needs = {"tier": tier, "permission": permission, **self._session.place(where)}
        reply = await self._open(
            "/v1/calls", self._session.checked(CallCheck, call | fields | needs)
        )
        if reply["request"] is None:
            return Clearance(allowed=reply["refusal"] is None, note=reply["refusal"] or "")
        result = await self._wait_or_withdraw(self.pending(reply["request"]["id"]))
        return Clearance(result.approved, result.note, result)

    async def check_permission(
        self, key: str, *, tier: str = "medium", run: str | None = None, bot: str | None = None
    ) -> CheckedPermission:
        """Return what the rules say about a permission, without asking the person.

        Args:
            key: The permission, such as `label:bugs`.
            tier: As for `check_call`.
            run: The id of the run that needs it.
            bot: A name in place of the client's.
        """
        fields = {"key": key, "tier": tier, "run": run, "bot": bot}
        check = self._session.checked(
            PermissionCheck, fields | {"project": self._session.place()["project"]}
        )
        return CheckedPermission.model_validate(
            await self._session.post("/v1/permissions/check", check)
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
        """Report a finished tool call, and return whether the turn is stuck in a loop.

        `tool`, `arguments`, `run` and `task` are as for `check_call`. `result` is the tool's output
        or error.
        """
        call = {"tool": tool, "input": as_json(arguments), "result": as_json(result)}
        step = self._session.checked(StepReport, call | {"run": run, "task": task})
        return bool((await self._hub.send("POST", "/v1/steps", json=step)).json()["stuck"])

    async def decide(
        self, job: str, state: Mapping[str, Any], options: Mapping[str, str] | None = None
    ) -> Verdict:
        """Ask one of the decision model's jobs.

        Args:
            job: Its name, as `sayso jobs` lists it.
            state: The facts that the job takes.
            options: For a job that picks, each candidate's name and description.

        Returns:
            The verdict. If the job is off or fails, it has the job's fallback and the reason.

        Raises:
            NotFound: There is no such job.
        """
        case = as_json({"state": state, "options": options})
        response = await self._hub.send("POST", f"/v1/jobs/{segment(job)}", json=case)
        return Verdict.model_validate(response.json())

    async def check_click(self, *, bot: str | None = None, run: str | None = None) -> ClickCheck:
        """Return whether browserClick is on, and any reason why `run` may not click now."""
        clicker = self._session.checked(Clicker, {"bot": bot, "run": run})
        response = await self._hub.send("POST", "/v1/clicks/check", json=clicker)
        return ClickCheck.model_validate(response.json())

    async def _open(self, path: str, keyed: Mapping[str, Any]) -> Any:
        """Cancelled before its reply, a request may be stored all the same."""
        posting = asyncio.ensure_future(self._session.post(path, keyed))

        async def take_back() -> None:
            reply = await posting
            if request := reply.get("request", reply):
                await self.pending(request["id"]).withdraw()

        try:
            return await asyncio.shield(posting)
        except asyncio.CancelledError:
            await asyncio.shield(_try_briefly(take_back()))
            raise

    async def _wait_or_withdraw(self, pending: "AsyncPending") -> Result:
        try:
            return await pending.wait()
        except asyncio.CancelledError:
            await asyncio.shield(_try_briefly(pending.withdraw()))
            raise

    def _secret_opener(self) -> "Opener":
        from sayso.core.sealing import Opener

        self._opener = self._opener or Opener()
        return self._opener


@dataclass(frozen=True)
class Clearance:
    """The outcome of `check_call`. It is true if the call may run.

    Attributes:
        allowed: The same as its truth value.
        note: Why the call was refused, or the person's note.
        request: The ended request, if the person was asked.
    """

    allowed: bool
    note: str = ""
    request: Result | None = None

    def __bool__(self) -> bool:
        return self.allowed


class AsyncPending:
    """A request that has been opened. `await` it, check it or withdraw it.

    Its calls raise `NotFound` if the hub has no such request for this token.
    """

    def __init__(self, request_id: str, hub: Connection, opener: "Opener | None") -> None:
        self.id = request_id
        self._path = f"/v1/requests/{segment(request_id)}"
        self._hub = hub
        self._opener = opener

    def __await__(self) -> Generator[Any, None, Result]:
        return self.wait().__await__()

    async def check(self) -> Result:
        """Return the request's current state, without waiting."""
        return await self._fetch("GET", self._path, retry_for=RESTART_WAIT_SECONDS)

    async def wait(self, seconds: float | None = None) -> Result:
        """Wait until the request ends, and return it. The wait outlasts a restart of the hub.

        If `seconds` pass first, the request is returned still open.
        """
        result = await self.check()
        deadline = time.time() + (float("inf") if seconds is None else seconds)
        while result.is_open and (left := deadline - time.time()) > 0:
            until_expiry = max(result.expires_at.timestamp() - time.time(), 0)
            result = await self._fetch(
                "GET",
                self._path,
                params={"wait": min(left, LONG_POLL_SECONDS)},
                timeout=LONG_POLL_SECONDS + DEFAULT_TIMEOUT_SECONDS,
                retry_for=min(left, until_expiry + _WITHDRAW_SECONDS),
            )
        return result

    async def withdraw(self) -> Result:
        """Withdraw the request, unless it has ended, and return its final state."""
        return await self._fetch("POST", f"{self._path}/withdraw", retry_for=RESTART_WAIT_SECONDS)

    async def _fetch(self, method: str, path: str, **options: Any) -> Result:
        response = await self._hub.send(method, path, **options)
        result = Result.model_validate_json(response.content).checked()
        if result.decision and self._opener and result.public_key == self._opener.public_key:
            sealed = result.decision.sealed
            return result.with_secrets({name: self._opener.open(sealed[name]) for name in sealed})
        return result


async def _try_briefly(work: Awaitable[object]) -> None:
    """Shield it, so that it goes on even where the caller's scope keeps cancelling."""
    with suppress(SaysoError, TimeoutError):
        await asyncio.wait_for(work, _WITHDRAW_SECONDS)


def _is_secret(question: object) -> bool:
    return isinstance(question, dict) and question.get("type") == QuestionType.SECRET
