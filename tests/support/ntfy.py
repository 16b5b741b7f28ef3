"""A real ntfy server on loopback, and a phone that uses it as the app does."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from sayso.hub.channels.ntfy import OWN_TAG
from tests.support.homes import ROOT
from tests.support.waiting import PATIENCE, eventually

# What a hub with no keyring needs before it can pair.
PAIRING_ENVIRONMENT = {"SAYSO_NTFY_SEED": "a-seed-that-only-the-tests-use"}


def _program():
    path = os.pathsep.join([str(ROOT / ".tools" / "conda" / "bin"), os.environ["PATH"]])
    if found := shutil.which("ntfy", path=path):
        return found
    why = "ntfy is neither in .tools/conda/bin nor on PATH; micromamba installs it from conda-forge"
    return pytest.fail(why) if os.environ.get("CI") else pytest.skip(why)


class NtfyServer:
    """With `protected`, it lets in only `token`, and that only to the topics sayso-*."""

    def __init__(self, *, protected=False):
        self._program, self.token = _program(), None
        self._folder = tempfile.TemporaryDirectory(prefix="ntfy-")
        folder = Path(self._folder.name)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.url = f"http://{address}"
        self._config = folder / "server.yml"
        self._config.write_text(
            f"listen-http: {address}\ncache-file: {folder / 'cache.db'}\n"
            "visitor-request-limit-exempt-hosts: 127.0.0.1\n"
            + f"auth-file: {folder / 'auth.db'}\nauth-default-access: deny-all\n"
            * protected
        )
        self.http = httpx.Client(timeout=PATIENCE, verify=False, trust_env=False)
        self.start()
        if protected:
            self._manage("user", "add", "ann")
            self._manage("access", "ann", "sayso-*", "read-write")
            said = self._manage("token", "add", "ann").split()
            self.token = next(word for word in said if word.startswith("tk_"))
            self.http.headers["Authorization"] = f"Bearer {self.token}"

    def start(self):
        command = [self._program, "serve", "--config", self._config, "--log-level", "error"]
        self._process = subprocess.Popen(command, env={"HOME": self._folder.name})
        eventually(self._is_ready, "ntfy to start")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def close(self):
        self.stop()
        self.http.close()
        self._folder.cleanup()

    def switch_on(self, home):
        home.set("phone", {"delay": 0, "ntfy": {"enabled": True, "url": self.url}})

    def pair(self, hub, person=None):
        """Switch the channel on, with no delay, and pair a phone for `hub.person`."""
        self.switch_on(hub.home)
        invitation = (person or hub.person).post("/v1/channels/ntfy/pairing")
        assert invitation.status_code == 200, invitation.text
        phone = NtfyPhone(self, invitation.json()["address"])
        assert "Paired" in phone.send(invitation.json()["message"])
        return phone

    def _is_ready(self):
        assert self._process.poll() is None, "ntfy ended"
        with suppress(httpx.TransportError):
            return self.http.get(f"{self.url}/v1/health").is_success
        return False

    def _manage(self, command, *words):
        return subprocess.run(
            [self._program, command, "--config", self._config, *words],
            env={"HOME": self._folder.name, "NTFY_PASSWORD": "scratch"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=True,
        ).stdout


class NtfyPhone:
    def __init__(self, server, address):
        self._http, self.address = server.http, address

    def letters(self, since="all"):
        """What Sayso has sent to the topic, each with its `text` and its `buttons`."""
        polled = self._http.get(f"{self.address}/json", params={"poll": 1, "since": since})
        messages = [json.loads(line) for line in polled.content.splitlines()]
        return [
            each
            | {"text": f"{each['title']}\n{each['message']}"}
            | {"buttons": {action["label"]: action for action in each.get("actions", [])}}
            for each in messages
            if OWN_TAG in each.get("tags", [])
        ]

    def receive(self, text, nth=1):
        """Wait for the nth letter that holds `text`."""
        return eventually(
            lambda: [each for each in self.letters() if text in each["text"]][nth - 1 :], repr(text)
        )[0]

    def post(self, text, url=None):
        return self._http.post(url or self.address, content=text).raise_for_status().json()["id"]

    def send(self, text, url=None):
        """Returns Sayso's acknowledgement."""
        sent = self.post(text, url)
        return eventually(
            lambda: [
                each["text"]
                for each in self.letters(since=sent)
                if each["title"] in ("Sayso", "Paired with Sayso")
            ],
            "an acknowledgement",
        )[0]

    def tap(self, letter, label):
        button = letter["buttons"][label]
        return self.send(button["body"], button["url"])
