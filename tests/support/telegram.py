"""Telegram's Bot API on loopback, held to https://core.telegram.org/bots/api.

It knows the four methods that Sayso uses. A call that the documentation does not allow is refused
as Telegram would refuse it, and fails the test.
"""

import itertools
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from tests.support.waiting import eventually

TOKEN = "123456:scratch-token-of-the-test-bot"
BOT = {"id": 123456, "is_bot": True, "first_name": "Sayso", "username": "scratch_bot"}


def utf16(text):
    return text.encode("utf-16-le")


def _one_to_64_bytes(data):
    assert 1 <= len(data.encode()) <= 64
    return data


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Entity(_Strict):
    type: Literal["bold", "pre"]
    offset: int = Field(ge=0)
    length: int = Field(gt=0)


class _Key(_Strict):
    text: str = Field(min_length=1)
    callback_data: Annotated[str, AfterValidator(_one_to_64_bytes)]


class _SendMessage(_Strict):
    chat_id: int | str
    text: str = Field(min_length=1, max_length=4096)
    entities: list[_Entity] = []
    link_preview_options: dict[Literal["is_disabled"], bool] = {}
    disable_notification: bool = False
    reply_markup: dict[Literal["inline_keyboard"], list[list[_Key]]] = {}

    def model_post_init(self, _):
        assert all(
            2 * (each.offset + each.length) <= len(utf16(self.text)) for each in self.entities
        )


class _GetUpdates(_Strict):
    offset: int = 0
    limit: int = Field(100, ge=1, le=100)
    timeout: int = Field(0, ge=0)
    allowed_updates: list[Literal["message", "edited_message", "callback_query"]] = []


class _AnswerCallbackQuery(_Strict):
    callback_query_id: str


class _Refusal(Exception):
    def __init__(self, status, description, **more):
        self.body = {"ok": False, "error_code": status, "description": description, **more}


class TelegramServer:
    """To misbehave, set `retry_after` or `blocked`. `clock` dates the messages."""

    def __init__(self, clock=time.time):
        self.clock, self.sent, self.polls, self.invalid = clock, [], [], []
        self.retry_after, self.blocked = 0, set()
        self.update_ids = itertools.count(500)
        self._updates, self._chats, self._fresh_taps = [], set(), set()
        self._changed, self._poller, self._again = threading.Condition(), None, []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()

    def switch_on(self, home):
        home.set("phone", {"delay": 0, "telegram": {"enabled": True, "url": self.url}})

    def pair(self, hub, person=None, user=1001):
        self.switch_on(hub.home)
        invitation = (person or hub.person).post("/v1/channels/telegram/pairing")
        assert invitation.status_code == 200, invitation.text
        link, _, code = invitation.json()["address"].partition("?start=")
        assert link == "https://t.me/scratch_bot"
        phone = TelegramPhone(self, user)
        assert "Paired" in phone.send(f"/start {code}")
        return phone

    def push(self, update, *, is_fresh=True):
        with self._changed:
            update = {"update_id": next(self.update_ids)} | update
            if (tap := update.get("callback_query")) and is_fresh:
                self._fresh_taps.add(tap["id"])
            if "message" in update:
                self._chats.add(update["message"]["chat"]["id"])
            self._updates.append(update)
            self._changed.notify_all()
        return update

    def redeliver(self, update):
        """Hand an update out once more, whatever the offset, as a faulty proxy might."""
        with self._changed:
            self._again.append(update)
            self._changed.notify_all()

    def drained(self):
        eventually(lambda: not self._updates, "every update to be confirmed")

    def close(self):
        with self._changed:
            self._poller = None
            self._changed.notify_all()
        self._http.shutdown()
        self._http.server_close()
        assert not self.invalid

    def call(self, path, body):
        token, _, method = path.removeprefix("/bot").partition("/")
        methods = {
            "getMe": (_Strict, lambda _: BOT),
            "sendMessage": (_SendMessage, self._send_message),
            "getUpdates": (_GetUpdates, self._get_updates),
            "answerCallbackQuery": (_AnswerCallbackQuery, self._answer_tap),
        }
        if token != TOKEN:
            raise _Refusal(401, "Unauthorized")
        try:
            parameters = methods[method][0].model_validate_json(body)
        except (KeyError, ValueError, AssertionError) as error:
            self.invalid.append(error)
            raise _Refusal(400, "Bad Request") from None
        return methods[method][1](parameters)

    def _send_message(self, message):
        if message.chat_id not in self._chats:  # A bot cannot begin a conversation.
            raise _Refusal(400, "Bad Request: chat not found")
        if message.chat_id in self.blocked:
            raise _Refusal(403, "Forbidden: bot was blocked by the user")
        if seconds := self.retry_after:
            self.retry_after = 0
            why = f"Too Many Requests: retry after {seconds}"
            raise _Refusal(429, why, parameters={"retry_after": seconds})
        self.sent.append(message)
        chat = {"id": message.chat_id, "type": "private"}
        stamp = {"message_id": len(self.sent), "date": int(self.clock())}
        return stamp | {"from": BOT, "chat": chat, "text": message.text}

    def _get_updates(self, poll):
        with self._changed:
            self.polls.append(poll)
            self._poller = poll
            self._changed.notify_all()
            self._updates = [each for each in self._updates if each["update_id"] >= poll.offset]
            self._changed.wait_for(
                lambda: self._again or self._updates or self._poller is not poll, poll.timeout
            )
            if self._poller is not poll:
                raise _Refusal(409, "Conflict: terminated by other getUpdates request")
            again, self._again = self._again, []
            return (again + self._updates)[: poll.limit]

    def _answer_tap(self, answer):
        if answer.callback_query_id not in self._fresh_taps:
            why = "query is too old and response timeout expired or query ID is invalid"
            raise _Refusal(400, f"Bad Request: {why}")
        self._fresh_taps.remove(answer.callback_query_id)
        return True


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            answer = {"ok": True, "result": self.server.owner.call(self.path, body)}
        except _Refusal as refusal:
            answer = refusal.body
        with suppress(OSError):  # A long poll can outlast its hub.
            self.send_response(answer.get("error_code", 200))
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


class TelegramPhone:
    def __init__(self, server, user):
        self._server = server
        self.user = {"id": user, "is_bot": False, "first_name": "Ann"}
        self.chat = {"id": user, "type": "private"}

    def letters(self):
        return [
            each.model_dump() | {"buttons": _buttons(each)}
            for each in self._server.sent
            if each.chat_id == self.chat["id"]
        ]

    def receive(self, text, nth=1):
        return eventually(
            lambda: [each for each in self.letters() if text in each["text"]][nth - 1 :], repr(text)
        )[0]

    def message(self, text, **fields):
        sent = {"message_id": 1, "from": self.user, "chat": self.chat, "text": text}
        return sent | {"date": int(self._server.clock())} | fields

    def post(self, text, **fields):
        return self._server.push({"message": self.message(text, **fields)})

    def send(self, text, **fields):
        """Returns Sayso's acknowledgement."""
        return self._acknowledged({"message": self.message(text, **fields)})

    def tap_on(self, letter, label):
        tap = {"id": str(time.monotonic_ns()), "from": self.user, "chat_instance": "1"}
        under = self.message(letter["text"], **{"from": BOT})
        return {"callback_query": tap | {"message": under, "data": letter["buttons"][label]}}

    def tap(self, letter, label, *, is_fresh=True):
        return self._acknowledged(self.tap_on(letter, label), is_fresh=is_fresh)

    def _acknowledged(self, update, **options):
        known = len(self.letters())
        self._server.push(update, **options)
        return eventually(
            lambda: [
                each["text"]
                for each in self.letters()[known:]
                if each["text"].startswith(("Sayso\n", "Paired with Sayso\n"))
            ],
            "an acknowledgement",
        )[0]


def _buttons(message):
    rows = message.reply_markup.get("inline_keyboard", [])
    return {key.text: key.callback_data for row in rows for key in row}
