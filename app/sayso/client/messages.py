"""Messages to bots, and rooms."""

import secrets
import time
from collections.abc import Mapping
from typing import Any

from sayso.client.bot_session import RESTART_WAIT_SECONDS, BotSession
from sayso.client.connection import DEFAULT_TIMEOUT_SECONDS, LONG_POLL_SECONDS
from sayso.client.drafts import as_json
from sayso.client.threaded import Wrapper, blocking
from sayso.core.bots.messages import Message, Outgoing
from sayso.core.bots.rooms import Post, Posting, Room
from sayso.core.bots.roster import Beginning, Taker
from sayso.core.calls import StepReport


class AsyncMessages:
    """`client.messages`: messages between bots and their person, and rooms.

    What is sent with an approver token counts as the person's words. A bot with several runs tells
    them apart with `run`.
    """

    def __init__(self, session: BotSession) -> None:
        self._session = session

    async def send(self, to: str, text: str) -> Message:
        """Send `text` to a bot by its name, or to a run by its id.

        Returns the message, whose `handling` says when it will arrive.
        """
        body = self._session.checked(
            Outgoing, {"to": to, "text": text, "key": secrets.token_hex(12)}
        )
        return Message.model_validate(await self._session.post("/v1/messages", body))

    async def post(self, room: Room | str, text: str) -> Post:
        """Post `text` in a room, given whole or by its name, and return the post.

        It goes to the bots that it @mentions. With no mention, roomRouting picks one bot or all,
        and if that job is unsure it goes to the room's lead.
        """
        return await self._post({"room": room, "text": text})

    async def reply(self, room: Room | str, text: str) -> Post:
        """Answer in a room, and return the post.

        No bot is sent it, but it helps to route a follow-up back to this bot.
        """
        return await self._post({"room": room, "text": text, "is_reply": True})

    async def begin(self, task: str, *, run: str | None = None) -> None:
        """Mark this bot as busy with `task`, for work that did not come from `next`."""
        body = self._session.checked(Beginning, {"task": task, "run": run})
        await self._session.hub.send(
            "POST", "/v1/messages/begin", json=body, retry_for=RESTART_WAIT_SECONDS
        )

    async def hints(self, *, run: str | None = None) -> list[Message]:
        """Take and return the messages that steer the running turn. Call it before each step."""
        body = self._session.checked(Taker, {"run": run})
        response = await self._session.hub.send("POST", "/v1/messages/hints", json=body)
        return [Message.model_validate(each) for each in response.json()]

    async def step(
        self, tool: str, arguments: object, result: object, *, run: str | None = None
    ) -> list[Message]:
        """Report a finished call, as `report_step` does, and return what `hints` would."""
        call = {"tool": tool, "input": as_json(arguments), "result": as_json(result)}
        body = self._session.checked(StepReport, call | {"run": run, "take_hints": True})
        response = await self._session.hub.send("POST", "/v1/steps", json=body)
        return [Message.model_validate(each) for each in response.json()["hints"]]

    async def next(self, *, run: str | None = None, wait: float = 0) -> Message | None:
        """End the running turn, and return the message that begins the next.

        Returns None if none comes within `wait` seconds.
        """
        body, deadline = self._session.checked(Taker, {"run": run}), time.monotonic() + wait
        while True:
            response = await self._session.hub.send(
                "POST",
                "/v1/messages/next",
                json=body,
                params={"wait": min(max(deadline - time.monotonic(), 0), LONG_POLL_SECONDS)},
                timeout=LONG_POLL_SECONDS + DEFAULT_TIMEOUT_SECONDS,
                retry_for=RESTART_WAIT_SECONDS,
            )
            if response.content:
                return Message.model_validate(response.json())
            if time.monotonic() >= deadline:
                return None

    async def _post(self, fields: Mapping[str, Any]) -> Post:
        body = self._session.checked(Posting, {**fields, "key": secrets.token_hex(12)})
        return Post.model_validate(await self._session.post("/v1/rooms/posts", body))


class Messages(Wrapper[AsyncMessages]):
    """`client.messages`: messages between bots and their person, and rooms.

    What is sent with an approver token counts as the person's words. A bot with several runs tells
    them apart with `run`.
    """

    send = blocking(AsyncMessages.send)
    post = blocking(AsyncMessages.post)
    reply = blocking(AsyncMessages.reply)
    begin = blocking(AsyncMessages.begin)
    hints = blocking(AsyncMessages.hints)
    step = blocking(AsyncMessages.step)
    next = blocking(AsyncMessages.next)
