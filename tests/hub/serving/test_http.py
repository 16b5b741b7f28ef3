"""What clients other than ours put on the wire."""

import json
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest

from sayso.hub.serving.http import MAX_HEAD_BYTES
from tests.support.waiting import PATIENCE

pytestmark = pytest.mark.sqlite_only


def test_an_offer_to_upgrade_is_ignored_and_the_body_is_still_read(hub):
    headers = {
        "Authorization": hub.bot.headers["Authorization"],
        "Connection": "Upgrade, HTTP2-Settings",
        "Upgrade": "h2c",
        "HTTP2-Settings": "AAEAAEAAAAIAAAAB",
    }
    with closing(HTTPConnection(hub.url.removeprefix("http://"), timeout=PATIENCE)) as connection:
        for title in ("Short?", "Long? " * 300):
            body = json.dumps({"title": title, "review": title * 100}).encode()
            connection.request("POST", "/v1/requests", body, headers)
            response = connection.getresponse()
            assert (response.status, json.load(response)["title"]) == (201, title)


def test_a_head_that_never_ends_is_refused(hub):
    address = ("127.0.0.1", hub.bot.base_url.port)
    with socket.create_connection(address, PATIENCE) as connection:
        with suppress(ConnectionError):
            connection.sendall(b"GET /health HTTP/1.1\r\nX-Long: " + b"x" * MAX_HEAD_BYTES)
        assert b"head is over 65,536 bytes" in connection.recv(1_000)
    assert hub.bot.get("/health").status_code == 200
