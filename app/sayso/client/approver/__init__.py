"""The client of a person's front ends: the tray and the command line."""

import json
from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import Any, Self

from sayso.client.connection import DEFAULT_TIMEOUT_SECONDS, Connection, segment
from sayso.core.events import Event, EventKind, HistoryRow, Inbox, Item
from sayso.core.formats.decoding import split_lines
from sayso.core.ids import is_request_id
from sayso.core.notices import Notice
from sayso.core.permits.rules import Rule
from sayso.core.phone import Channel, ChannelStatus, Invitation
from sayso.core.questions import check_answers
from sayso.core.reminders import PauseState
from sayso.core.replies import MAX_SHOWN_AT_ONCE, Acknowledgement
from sayso.core.requests import Answer, Request
from sayso.core.verdicts import ModelStatus

# The hub sends a heartbeat every 30 seconds.
_SILENCE_SECONDS = 75
_RESTART_SECONDS = 3  # An answer outlasts a quick restart: the hub acknowledges an exact repeat.
_KEYRING_SECONDS = 90
_DOWNLOAD_SECONDS = 900


class Approver:
    def __init__(self, hub: Connection) -> None:
        self.hub = hub

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.hub.close()

    async def inbox(self, after: int = 0) -> Inbox:
        return Inbox.model_validate(await self._get("/v1/inbox", after=after))

    async def events(self, after: int) -> AsyncIterator[Event]:
        """Those after `after`, then each as it happens, until the hub goes. Skips unknown kinds."""
        options = {"params": {"after": after}, "timeout": _SILENCE_SECONDS}
        async with self.hub.stream("GET", "/v1/events", **options) as response:
            async for line in split_lines(response.aiter_bytes()):
                if line.startswith(b"data:") and (event := _known_event(line[5:])):
                    yield event

    async def requests(self, *, ended_too: bool = False) -> AsyncIterator[Request]:
        after = 0
        while batch := await self._get("/v1/requests", after=after, all=int(ended_too)):
            for each in batch:
                yield Request.model_validate(each)
            after = batch[-1]["seq"]

    async def request(self, request_id: str) -> Request:
        return Request.model_validate(await self._get(f"/v1/requests/{segment(request_id)}"))

    async def answer(self, request: Request, answer: Answer) -> Request:
        if request.is_open and not answer.declined:
            check_answers(request.questions, answer.answers)
        path = f"/v1/requests/{request.id}/answer"
        response = await self.hub.send(
            "POST", path, json=answer.to_json(), retry_for=_RESTART_SECONDS
        )
        return Request.model_validate(response.json())

    async def withdraw(self, request_id: str) -> Request:
        response = await self.hub.send("POST", f"/v1/requests/{segment(request_id)}/withdraw")
        return Request.model_validate(response.json())

    async def reply(self, text: str) -> Acknowledgement:
        """Answer in words, such as `always yes k3f9`."""
        response = await self.hub.send("POST", "/v1/replies", json={"text": text})
        return Acknowledgement.model_validate(response.json())

    async def mark_shown(self, ids: Sequence[str], *, unprompted: bool = False) -> None:
        """Let `all` in a reply cover these. `unprompted`: the person did not ask to see them."""
        for start in range(0, len(ids), MAX_SHOWN_AT_ONCE):
            shown = {"requests": ids[start : start + MAX_SHOWN_AT_ONCE], "unprompted": unprompted}
            await self.hub.send("POST", "/v1/shown", json=shown)

    async def paused_until(self) -> datetime | None:
        return PauseState.model_validate(await self._get("/v1/pause")).until

    async def pause(self, until: datetime | None) -> None:
        await self.hub.send("PUT", "/v1/pause", json=PauseState(until=until).to_json())

    async def file(self, request_id: str, sha256: str) -> bytes:
        # Streamed: a response that was read keeps its bytes until the next full garbage collection.
        path = f"/v1/requests/{request_id}/files/{sha256}"
        async with self.hub.stream("GET", path, timeout=DEFAULT_TIMEOUT_SECONDS) as response:
            return b"".join([chunk async for chunk in response.aiter_bytes()])

    async def notice(self, notice_id: str) -> Notice:
        return Notice.model_validate(await self._get(f"/v1/notices/{segment(notice_id)}"))

    async def item(self, item_id: str) -> Item:
        return await (self.request(item_id) if is_request_id(item_id) else self.notice(item_id))

    async def let_retry(self, request_id: str) -> Rule:
        response = await self.hub.send("POST", f"/v1/requests/{segment(request_id)}/retry")
        return Rule.model_validate(response.json())

    async def mark_read(self, notice_id: str) -> Notice:
        response = await self.hub.send("POST", f"/v1/notices/{segment(notice_id)}/read")
        return Notice.model_validate(response.json())

    async def open_notice(self, notice_id: str) -> Notice:
        response = await self.hub.send("POST", f"/v1/notices/{segment(notice_id)}/open")
        return Notice.model_validate(response.json())

    async def history(self, text: str = "", before: int | None = None) -> list[HistoryRow]:
        rows = await self._get("/v1/history", q=text, before="" if before is None else before)
        return [HistoryRow.model_validate(row) for row in rows]

    async def bots(self) -> list[str]:
        return list(await self._get("/v1/bots"))

    async def model_status(self, backend: str = "") -> ModelStatus:
        """Here and below, `backend` names one to try in place of the one in the settings."""
        return ModelStatus.model_validate(await self._get("/v1/model", backend=backend))

    async def test_model(self, backend: str = "") -> None:
        params = {"backend": backend}
        await self.hub.send("POST", "/v1/model/test", params=params, timeout=_DOWNLOAD_SECONDS)

    async def save_credential(self, slot: str, secret: str, backend: str = "") -> None:
        path, params = f"/v1/model/credentials/{slot}", {"backend": backend}
        body = {"secret": secret}
        await self.hub.send("PUT", path, json=body, params=params, timeout=_KEYRING_SECONDS)

    async def remove_credential(self, slot: str, backend: str = "") -> None:
        path, params = f"/v1/model/credentials/{slot}", {"backend": backend}
        await self.hub.send("DELETE", path, params=params, timeout=_KEYRING_SECONDS)

    async def channels(self) -> list[ChannelStatus]:
        return [ChannelStatus.model_validate(each) for each in await self._get("/v1/channels")]

    async def pair(self, channel: Channel) -> Invitation:
        path = f"/v1/channels/{channel}/pairing"
        response = await self.hub.send("POST", path, timeout=_KEYRING_SECONDS)
        return Invitation.model_validate(response.json())

    async def unpair(self, channel: Channel) -> None:
        await self.hub.send("DELETE", f"/v1/channels/{channel}/pairing")

    async def save_channel_token(self, channel: Channel, secret: str) -> None:
        path = f"/v1/channels/{channel}/token"
        await self.hub.send("PUT", path, json={"secret": secret}, timeout=_KEYRING_SECONDS)

    async def remove_channel_token(self, channel: Channel) -> None:
        await self.hub.send("DELETE", f"/v1/channels/{channel}/token", timeout=_KEYRING_SECONDS)

    async def _get(self, path: str, **params: str | float) -> Any:
        return (await self.hub.send("GET", path, params=params)).json()


def _known_event(data: bytes) -> Event | None:
    event = json.loads(data)
    return Event.model_validate(event) if event.get("kind") in tuple(EventKind) else None
