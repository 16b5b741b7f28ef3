"""The person's side of live runs and rooms, for the window and the command line."""

import secrets

from sayso.client.connection import DEFAULT_TIMEOUT_SECONDS, LONG_POLL_SECONDS, Connection
from sayso.core.agents import Heard
from sayso.core.bots.messages import Message
from sayso.core.bots.rooms import Post, Room
from sayso.core.bots.roster import LiveRun, RunDetail


class RosterClient:
    def __init__(self, hub: Connection) -> None:
        self._hub = hub

    async def live(self) -> list[LiveRun]:
        response = await self._hub.send("GET", "/v1/roster")
        return [LiveRun.model_validate(each) for each in response.json()]

    async def detail(self, run: str, seen: str = "") -> RunDetail:
        """With the digest that was `seen` last, it waits a while for a change."""
        params: dict[str, str | float] = {"run": run, "seen": seen, "wait": LONG_POLL_SECONDS}
        timeout = LONG_POLL_SECONDS + DEFAULT_TIMEOUT_SECONDS
        response = await self._hub.send("GET", "/v1/roster/detail", params=params, timeout=timeout)
        return RunDetail.model_validate(response.json())

    async def dismiss_prompt(self, run: str) -> LiveRun:
        response = await self._hub.send("DELETE", "/v1/roster/prompt", params={"run": run})
        return LiveRun.model_validate(response.json())

    async def stop(self, run: str) -> LiveRun:
        response = await self._hub.send("PUT", "/v1/stops", json={"run": run})
        return LiveRun.model_validate(response.json())

    async def lift(self, run: str) -> LiveRun:
        response = await self._hub.send("DELETE", "/v1/stops", params={"run": run})
        return LiveRun.model_validate(response.json())

    async def tell(self, to: str, text: str) -> Message:
        body = {"to": to, "text": text, "key": secrets.token_hex(12)}
        response = await self._hub.send("POST", "/v1/messages", json=body)
        return Message.model_validate(response.json())

    async def rooms(self) -> list[Room]:
        response = await self._hub.send("GET", "/v1/rooms")
        return [Room.model_validate(each) for each in response.json()]

    async def save_room(self, room: Room) -> Room:
        response = await self._hub.send("PUT", "/v1/rooms", json=room.to_json())
        return Room.model_validate(response.json())

    async def remove_room(self, name: str) -> None:
        await self._hub.send("DELETE", "/v1/rooms", params={"room": name})

    async def posts(self, room: str) -> list[Post]:
        response = await self._hub.send("GET", "/v1/rooms/posts", params={"room": room})
        return [Post.model_validate(each) for each in response.json()]

    async def post(self, room: str, text: str) -> Post:
        body = {"room": room, "text": text, "key": secrets.token_hex(12)}
        response = await self._hub.send("POST", "/v1/rooms/posts", json=body)
        return Post.model_validate(response.json())


async def agents_heard(hub: Connection) -> list[Heard]:
    return [Heard.model_validate(each) for each in (await hub.send("GET", "/v1/agents")).json()]
