"""ntfy: https://docs.ntfy.sh/publish/ and https://docs.ntfy.sh/subscribe/api/.

ntfy does not say who sent a message, so the proof is the topic: each pairing has one that nobody
can guess. It is derived from the seed in the keyring, and so is stored nowhere.
"""

import hmac
import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import httpx

from sayso.core.formats.decoding import split_lines
from sayso.core.text import one_line
from sayso.hub.channels.transport import (
    Account,
    Button,
    Incoming,
    Messages,
    OutgoingMessage,
    Refused,
)
from sayso.hub.channels.web import TIMEOUT_SECONDS, client_for, reaching

# Replies come back on the topic on which messages go out, so messages carry a mark.
OWN_TAG = "robot"

_LOWEST, _SILENT, _HIGH = 1, 2, 4
_SILENCE_SECONDS = 150  # The server sends a keepalive every 45 seconds.


class Ntfy:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._url = account.url
        bearer = {"Authorization": f"Bearer {account.token}"} if account.token else None
        self._http = client_for(account.url, bearer)

    async def check(self) -> None:
        with reaching(self._url):
            _check(await self._http.get(f"{self._url}/v1/account"))

    async def invite(self, pairing_id: str, code: str) -> tuple[str, str]:
        reply = f"pair {code}"
        welcome = f"To answer Sayso from this phone, send: {reply}"
        await self.send(
            pairing_id, OutgoingMessage("Pair with Sayso", "", welcome, (Button("Pair", reply),))
        )
        advice = f"Subscribe to this topic in the ntfy app, and tap Pair or send “{reply}”."
        return f"{self._url}/{self._topic(pairing_id)}", f"{advice} Keep the topic to yourself."

    async def send(self, peer: str, outgoing: OutgoingMessage) -> datetime:
        topic = self._topic(peer)
        # On a server that wants a token, a button would have to carry that token to the phone.
        buttons = () if self._account.token else outgoing.buttons
        message = {
            "topic": topic,
            "title": outgoing.heading,
            "message": "\n".join(filter(None, [outgoing.quoted, outgoing.footer])),
            "tags": [OWN_TAG],
            "priority": _SILENT if outgoing.is_silent else _HIGH,
            "actions": [self._action(topic, button) for button in buttons],
        }
        with reaching(self._url):
            response = _check(await self._http.post(f"{self._url}/", json=message))
            return datetime.fromtimestamp(response.json()["time"], UTC)

    async def listen(self, pairing_ids: Sequence[str], after: str | None) -> Messages:
        senders = {self._topic(each): each for each in pairing_ids}
        url, since = f"{self._url}/{','.join(senders)}/json", {"since": after or "24h"}
        timeout = httpx.Timeout(TIMEOUT_SECONDS, read=_SILENCE_SECONDS)
        with reaching(self._url):
            async with self._http.stream("GET", url, params=since, timeout=timeout) as response:
                if not response.is_success:
                    await response.aread()
                    _check(response)
                async for line in split_lines(response.aiter_bytes()):
                    event = json.loads(line)
                    if event["event"] == "open":
                        yield None
                    elif event["event"] == "message" and OWN_TAG not in event.get("tags", ()):
                        sent_at = datetime.fromtimestamp(event["time"], UTC)
                        sender = senders.get(event["topic"])
                        yield Incoming(event["id"], sender, event.get("message", ""), sent_at)

    async def aclose(self) -> None:
        await self._http.aclose()

    def _topic(self, pairing_id: str) -> str:
        assert self._account.seed
        mac = hmac.new(self._account.seed.encode(), pairing_id.encode(), "sha256")
        return f"sayso-{mac.hexdigest()[:32]}"

    def _action(self, topic: str, button: Button) -> dict[str, object]:
        return {
            "action": "http",
            "label": button.label,
            "url": f"{self._url}/{topic}?priority={_LOWEST}",  # So that it makes no sound.
            "body": button.reply,
            "clear": True,
        }


def _check(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    why = f"HTTP status {response.status_code}"
    with suppress(ValueError, LookupError, TypeError):
        why = one_line(response.json()["error"])
    if response.status_code in (401, 403):
        why += "; it needs an access token that may read and write the topics sayso-*"
    raise Refused(f"the ntfy server said: {why}", response.status_code)
