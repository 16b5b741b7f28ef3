"""Messages to bots, and rooms."""

import secrets
import time
from collections.abc import Mapping
from typing import Any

from sayso.client.bot_session import RESTART_WAIT_SECONDS, BotLine
from sayso.client.connection import USUAL_TIMEOUT
from sayso.client.drafts import as_json
from sayso.client.threaded import Wrapper, blocking
from sayso.core.bots.messages import Message, Outgoing
from sayso.core.bots.rooms import Post, Posting, Room
from sayso.core.bots.roster import Beginning, Taker
from sayso.core.calls import StepReport

_LONG_POLL = 55.0


class AsyncMessages:
    """What an approver's token sends is the person's words; all else is this bot's."""

    def __init__(self, line: BotLine) -> None:
        self._line = line

    async def send(self, to: str, text: str) -> Message:
        """Message a bot by its name, or a run by its id. `handling` says what becomes of it."""
        body = self._line.checked(Outgoing, {"to": to, "text": text, "key": secrets.token_hex(12)})
        return Message.model_validate(await self._line.post("/v1/messages", body))

    async def post(self, room: Room | str, text: str) -> Post:
        """Send it to the bots that it @mentions, else to the one that fits, to all or the lead."""
        return await self._post({"room": room, "text": text})

    async def reply(self, room: Room | str, text: str) -> Post:
        """Answer in a room. No bot is sent it, but a follow-up can then find its way back."""
        return await self._post({"room": room, "text": text, "is_reply": True})

    async def begin(self, task: str, *, run: str | None = None) -> None:
        """Say that this bot is busy with a task that `next` did not hand it."""
        body = self._line.checked(Beginning, {"task": task, "run": run})
        await self._line.hub.send(
            "POST", "/v1/messages/begin", json=body, retry_for=RESTART_WAIT_SECONDS
        )

    async def hints(self, *, run: str | None = None) -> list[Message]:
        """Take the messages that steer the running turn. Call it before each step."""
        body = self._line.checked(Taker, {"run": run})
        response = await self._line.hub.send("POST", "/v1/messages/hints", json=body)
        return [Message.model_validate(each) for each in response.json()]

    async def step(
        self, tool: str, arguments: object, result: object, *, run: str | None = None
    ) -> list[Message]:
        """Report a finished call, as `report_step` does, and take the hints that wait."""
        call = {"tool": tool, "input": as_json(arguments), "result": as_json(result)}
        body = self._line.checked(StepReport, call | {"run": run, "take_hints": True})
        response = await self._line.hub.send("POST", "/v1/steps", json=body)
        return [Message.model_validate(each) for each in response.json()["hints"]]

    async def next(self, *, run: str | None = None, wait: float = 0) -> Message | None:
        """End the running turn, and take the one message that begins the next, if one comes."""
        body, deadline = self._line.checked(Taker, {"run": run}), time.monotonic() + wait
        while True:
            response = await self._line.hub.send(
                "POST",
                "/v1/messages/next",
                json=body,
                params={"wait": min(max(deadline - time.monotonic(), 0), _LONG_POLL)},
                timeout=_LONG_POLL + USUAL_TIMEOUT,
                retry_for=RESTART_WAIT_SECONDS,
            )
            if response.content:
                return Message.model_validate(response.json())
            if time.monotonic() >= deadline:
                return None

    async def _post(self, fields: Mapping[str, Any]) -> Post:
        body = self._line.checked(Posting, {**fields, "key": secrets.token_hex(12)})
        return Post.model_validate(await self._line.post("/v1/rooms/posts", body))


class Messages(Wrapper[AsyncMessages]):
    """What an approver's token sends is the person's words; all else is this bot's."""

    send = blocking(AsyncMessages.send)
    post = blocking(AsyncMessages.post)
    reply = blocking(AsyncMessages.reply)
    begin = blocking(AsyncMessages.begin)
    hints = blocking(AsyncMessages.hints)
    step = blocking(AsyncMessages.step)
    next = blocking(AsyncMessages.next)
