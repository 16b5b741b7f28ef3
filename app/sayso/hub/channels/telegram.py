"""Telegram: https://core.telegram.org/bots/api, by long polling, in private chats only."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sayso.core.text import one_line
from sayso.hub.channels.transport import Account, Incoming, Messages, OutgoingMessage, Refused
from sayso.hub.channels.web import TIMEOUT_SECONDS, client_for, reaching

_POLL_SECONDS = 50
# A message with any of these holds words that its sender did not write.
_SECOND_HAND = {"forward_origin", "via_bot"}


class Telegram:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._http = client_for(account.url)
        self._has_answered = False

    async def check(self) -> None:
        await self._call("getMe", {})

    async def invite(self, pairing_id: str, code: str) -> tuple[str, str]:
        with reaching(self._account.url):
            name = one_line((await self._call("getMe", {}))["username"])
        advice = f"Open this link on your phone and tap Start, or send “pair {code}” to @{name}."
        return f"https://t.me/{name}?start={code}", advice

    async def send(self, peer: str, outgoing: OutgoingMessage) -> datetime:
        message: dict[str, object] = {
            "chat_id": int(peer),
            "text": "\n".join(filter(None, [outgoing.heading, outgoing.quoted, outgoing.footer])),
            "entities": _entities(outgoing),
            # For a preview, Telegram would fetch an address that a bot wrote.
            "link_preview_options": {"is_disabled": True},
            "disable_notification": outgoing.is_silent,
        }
        if outgoing.buttons:
            keys = [{"text": each.label, "callback_data": each.reply} for each in outgoing.buttons]
            message["reply_markup"] = {"inline_keyboard": [keys]}
        with reaching(self._account.url):
            return datetime.fromtimestamp((await self._call("sendMessage", message))["date"], UTC)

    async def listen(self, pairing_ids: Sequence[str], after: str | None) -> Messages:
        wanted: dict[str, Any] = {"allowed_updates": ["message", "callback_query"]}
        wanted |= {"offset": int(after) + 1} if after else {}
        # A long poll that works says nothing for most of a minute, so a short one goes first.
        seconds = _POLL_SECONDS if self._has_answered else 0
        self._has_answered = False
        with reaching(self._account.url):
            updates = await self._call("getUpdates", wanted | {"timeout": seconds}, seconds)
            # All are read before any is carried out, since a tap can wait only seconds.
            messages = [await self._read(update) for update in updates]
        self._has_answered = True
        for message in (None, *messages):
            yield message

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _read(self, update: dict[str, Any]) -> Incoming:
        update_id = str(int(update["update_id"]))
        if tap := update.get("callback_query"):
            sender = _private_sender(tap, tap.get("message", {}))
            sent_at = await self._time_of(tap) if sender else None
            return Incoming(update_id, sender, tap.get("data", ""), sent_at)
        message = update.get("message")
        if not message or _SECOND_HAND & message.keys():
            return Incoming(update_id)
        sent_at = datetime.fromtimestamp(message["date"], UTC)
        sender = _private_sender(message, message)
        return Incoming(update_id, sender, message.get("text", ""), sent_at)

    async def _time_of(self, tap: dict[str, Any]) -> datetime | None:
        """A tap has no date, but Telegram lets only a fresh one be answered."""
        try:
            await self._call("answerCallbackQuery", {"callback_query_id": tap["id"]})
        except Refused as refusal:
            if refusal.http_status != 400:
                raise
            return None
        return datetime.now(UTC)

    async def _call(self, method: str, parameters: dict[str, Any], waits: float = 0) -> Any:
        url = f"{self._account.url}/bot{self._account.token}/{method}"
        with reaching(self._account.url):
            response = await self._http.post(url, json=parameters, timeout=TIMEOUT_SECONDS + waits)
            answer = response.json()
            if answer["ok"]:
                return answer["result"]
            retry_after = float(answer.get("parameters", {}).get("retry_after", 0))
            why = one_line(answer.get("description", "no"))
        raise Refused(f"Telegram said: {why}", response.status_code, retry_after)


def _private_sender(sent: dict[str, Any], message: dict[str, Any]) -> str | None:
    user, chat = sent.get("from", {}), message.get("chat", {})
    is_own_chat = chat.get("type") == "private" and chat.get("id") == user.get("id")
    return str(user["id"]) if is_own_chat and not user.get("is_bot") else None


def _entities(outgoing: OutgoingMessage) -> list[dict[str, object]]:
    """In a `pre` block, Telegram makes no links or commands of a bot's words."""
    heading, quoted = _length(outgoing.heading), _length(outgoing.quoted)
    block: dict[str, object] = {"type": "pre", "offset": heading + 1, "length": quoted}
    return [{"type": "bold", "offset": 0, "length": heading}, *[block] * bool(quoted)]


def _length(text: str) -> int:
    """Telegram counts in UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2
