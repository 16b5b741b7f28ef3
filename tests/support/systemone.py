"""A System One server on loopback. What it takes and gives must pass the real SDK's models."""

import json
import socket
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from typesafe_sdk._schemas.models import SystemOneRequest, SystemOneResponse


@dataclass(frozen=True)
class Received:
    path: str
    credential: str | None
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)


class SystemOneServer:
    """It says yes, or picks `favourite` (else the last option), at `probability`.

    `yes` gives the probability for a question of yes or no whose wording holds the key.
    To misbehave, set `status`, `headers`, `body` (bytes), `answers` or `hangs`.
    With `key` set, it rejects any other.
    """

    def __init__(self):
        self.received, self.invalid = [], []
        self.favourite, self.probability, self.key = None, 0.9, None
        self.yes = {}
        self.status, self.headers, self.body, self.answers, self.hangs = 200, {}, None, None, False
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()

    def reply_to(self, received):
        self.received.append(received)
        try:
            SystemOneRequest.model_validate_json(received.raw)
        except ValueError as error:
            self.invalid.append(error)
            return 422, b"{}"
        if self.hangs:
            self._closing.wait()
        if self.key and received.credential != self.key:
            return 401, b'{"detail": {"message": "bad key"}}'
        questions = received.body["questions"]
        reply = {
            "model": received.body["model"],
            "usage": {"input_tokens": 1, "output_tokens": 1},
            "answers": {name: self._answer(question) for name, question in questions.items()},
        }
        SystemOneResponse.model_validate(reply)
        if self.answers is not None:
            reply["answers"] = self.answers
        return self.status, json.dumps(reply).encode() if self.body is None else self.body

    def stop_hanging(self):
        self._closing.set()

    def close(self):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        assert not self.invalid

    def _answer(self, question):
        if question["type"] == "noul":
            given = (yes for words, yes in self.yes.items() if words in question["instructions"])
            return {"type": "noul", "noul": next(given, self.probability)}
        options = list(question["criteria"])
        chosen = self.favourite if self.favourite in options else options[-1]
        rest = (1 - self.probability) / (len(options) - 1)
        probabilities = {each: self.probability if each == chosen else rest for each in options}
        return {"type": "choice", "choice": chosen, "confidence": 1, "probabilities": probabilities}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner = self.server.owner
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        credential = self.headers.get("Authorization", "").removeprefix("Bearer ") or None
        status, body = owner.reply_to(Received(self.path, credential, raw))
        try:
            self.send_response(status)
            for name, value in {"Content-Length": str(len(body)), **owner.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The client has given up.

    def log_message(self, *_):
        pass


def refusing_url():
    """The address of a loopback port that was ours a moment ago, and is closed now."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"
