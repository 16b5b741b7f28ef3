"""`sayso serve` as an operator meets it: TLS, logs, metrics and shutdown."""

import json
import logging
import os
import ssl
from contextlib import closing

import httpx
import pytest

from sayso.cli.serving import keep_from_children
from sayso.core.errors import InvalidInput
from sayso.hub.serving.server import Options, serve
from sayso.store.database import Database
from sayso.system import logs
from tests.support.hubs import ProcessHub, long_poll
from tests.support.postgres import PASSWORD
from tests.support.waiting import PATIENCE, eventually

NEW_CERTIFICATE = (
    "openssl req -x509 -newkey ed25519 -nodes -days 1 -keyout key.pem -out cert.pem "
    "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
)


@pytest.mark.sqlite_only
def test_a_hub_speaks_tls_and_its_own_machines_clients_still_reach_it(home):
    assert home.run(*NEW_CERTIFICATE.split()).returncode == 0
    with closing(ProcessHub(home, "--tls-cert", "cert.pem", "--tls-key", "key.pem")) as hub:
        url, certificate = hub.url.replace("127.0.0.1", "localhost"), home.user / "cert.pem"
        trusting = ssl.create_default_context(cafile=certificate)
        assert httpx.get(f"{url}/health", verify=trusting, trust_env=False).status_code == 200
        with pytest.raises(httpx.TransportError):
            httpx.get(f"{url.replace('https', 'http')}/health", trust_env=False)
        remote = {"SAYSO_URL": url, "SSL_CERT_FILE": str(certificate)}
        for env in (remote, {}):
            bot = home.start("sayso", "ask", "Go?", env=env)
            hub.answer(eventually(hub.waiting)[0])
            assert bot.wait(PATIENCE) == 0
        assert hub.stop() == ""


@pytest.mark.sqlite_only
def test_off_loopback_a_hub_needs_tls_or_a_proxy(home):
    (junk := home.user / "junk.pem").write_text("not PEM")
    for options, cause in [
        (Options(host="0.0.0.0"), "--behind-proxy"),
        (Options(host=""), "--behind-proxy"),
        (Options(tls_key=junk), "needs --tls-cert"),
        (Options(tls_certificate=junk), "in PEM"),
        (Options(tls_certificate=junk.with_name("absent")), "No such file"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            serve(home.paths, options, on_ready=print, until=lambda: None)


def test_a_service_logs_each_call_and_no_text_and_stops_cleanly(home):
    with closing(ProcessHub(home, "--log-json")) as hub:
        request = hub.ask("Sell the marmalade?", bot="marmalade")
        hub.person.get("/v1/history", params={"q": "marmalade"})
        hub.person.get("/v1/requests/marmalade")
        with long_poll(hub, request) as waiting:
            said = hub.stop()
            assert waiting.result().json() == request
    lines = [json.loads(line) for line in said.splitlines()]
    calls = {(line["route"], line["status"]) for line in lines if line["message"] == "call"}
    assert calls >= {("POST /v1/requests", 201), ("GET /v1/requests/{request}", 404)}
    assert lines[-1]["message"] == "stopped"
    assert [word for word in ("marmalade", hub.approver_token, PASSWORD) if word in said] == []


def test_an_exception_is_logged_by_its_type_and_place_and_not_by_its_text():
    with pytest.raises(ValueError, match="marmalade") as raised:
        int("marmalade")
    failure = (raised.type, raised.value, raised.tb)
    record = logging.makeLogRecord({"msg": "failed", "levelname": "ERROR", "exc_info": failure})
    for formatter in (logs._Plain(), logs._JsonLines()):
        assert "ValueError" in (line := formatter.format(record))
        assert "marmalade" not in line
    assert __file__ in line


def test_metrics_count_calls_and_what_waits(hub):
    hub.answer(hub.ask(bot="marmalade"))
    last = hub.ask()
    hub.clock.skip(minutes=1)
    found, text = hub.metrics(), hub.person.get("/metrics").text
    assert (found["sayso_open_requests"], found["sayso_database_up"]) == (1, 1)
    assert found["sayso_last_event"] >= last["seq"]
    assert found["sayso_oldest_open_request_seconds"] >= 60
    assert 'sayso_http_calls_total{route="POST /v1/requests",status="201"} 2.0' in text
    assert "marmalade" not in text


@pytest.mark.postgres_only
def test_the_password_is_taken_out_of_what_children_inherit(home, monkeypatch):
    monkeypatch.setenv("SAYSO_DB", url := home.database.replace(f":{PASSWORD}", ""))
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    with closing(Database(keep_from_children(url))) as database:
        assert PASSWORD not in f"{dict(os.environ)} {database.name}"
    assert "SAYSO_DB" not in os.environ
