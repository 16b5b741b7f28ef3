"""The decision model's log, status and credentials."""

import gc
from contextlib import closing

import pytest
import sqlalchemy as sa

from sayso.decider.breaker import FAILURES_TO_TRIP
from sayso.store.schema.journal import decisions
from tests.support.hubs import ProcessHub
from tests.support.keyrings import Keyring, files_holding
from tests.support.systemone import SystemOneServer

KEY = "the-right-key"


@pytest.fixture
def server(home):
    with closing(SystemOneServer()) as server:
        home.set("decision_model.urls.typesafe", server.url)
        home.set("decision_model.backend", "typesafe")
        server.key = KEY
        yield server


def decide(hub, command="git push --force zebra-remote main"):
    return hub.bot.post("/v1/jobs/riskCheck", json={"state": {"action": command}}).json()


def status(hub):
    return hub.person.get("/v1/model").json()


def save(hub, secret=KEY, slot="key"):
    return hub.person.put(f"/v1/model/credentials/{slot}", json={"secret": secret})


def logged(hub):
    hub.settle()
    with hub.core.ledger.read() as db:
        return db.execute(sa.select(decisions)).mappings().all()


def test_the_log_holds_the_facts_and_a_hash_but_no_text(hub):
    decide(hub), decide(hub), decide(hub, "ls")
    first, second, other = logged(hub)
    assert (first["job"], first["backend"], first["result"]) == ("riskCheck", "embedded", "hold")
    assert first["probability"] >= 0.6 > other["probability"]
    assert first["state_hash"] == second["state_hash"] != other["state_hash"]
    assert not files_holding("zebra-remote", hub.home.folder)
    risk_check = status(hub)["jobs"][0]
    assert risk_check["recent_count"] == 3
    assert risk_check["recent_latency_ms"] > 0


def test_the_log_is_kept_for_180_days(hub):
    decide(hub)
    hub.settle()
    for days, kept in ((179, 1), (2, 0)):
        hub.clock.skip(days=days)
        hub.core.retention.prune()
        assert len(logged(hub)) == kept


def test_the_status_tells_of_a_failing_backend_until_a_test_succeeds(server, hub, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    assert (status(hub)["trouble"], status(hub)["destination"]) == (None, server.url)
    server.status = 500
    for _ in range(FAILURES_TO_TRIP):
        assert decide(hub)["result"] == "hold"
    hub.event("model.changed")
    assert "the built-in risk check answers" in status(hub)["trouble"]
    assert status(hub)["not_guarding"] is None
    hub.home.set("decision_model.built_in_fallback", False)
    assert decide(hub)["result"] == "pass"
    assert "500, so its checks are skipped" in status(hub)["not_guarding"]
    assert [row["failure"] for row in logged(hub)][-2:] == ["http-500", "skipped"]
    assert hub.person.post("/v1/model/test").status_code == 503
    server.status = 200
    assert hub.person.post("/v1/model/test").status_code == 204
    assert status(hub)["trouble"] is None
    assert decide(hub)["result"] == "hold"
    assert KEY not in str(status(hub))
    hub.home.switch("riskCheck", False)
    assert status(hub)["not_guarding"] == "the risk check is switched off"


def test_with_no_keyring_a_key_is_refused_and_copied_nowhere(server, hub):
    refused = save(hub)
    assert refused.status_code == 503
    assert "no keyring" in refused.text
    assert "no keyring" in status(hub)["trouble"]
    assert not files_holding(KEY, hub.home.folder)


def test_only_the_person_at_the_machine_changes_credentials(server, hub):
    for client in (hub.bot, hub.client(hub.home.token("approver"))):
        assert client.put("/v1/model/credentials/key", json={"secret": KEY}).status_code == 403
        assert client.delete("/v1/model/credentials/key").status_code == 403
        assert client.post("/v1/model/test").status_code == 403
    assert not server.received


def test_a_credential_with_no_use_is_refused_with_the_cause(server, hub):
    for backend, slot, secret, cause in [
        ("typesafe", "key", "two words", "one word"),
        ("typesafe", "relay", KEY, "relay's address"),
        ("openrouter", "relay", KEY, "only the typesafe backend"),
        ("ollama", "key", KEY, "takes no key"),
        ("embedded", "key", KEY, "takes no key"),
    ]:
        hub.home.set("decision_model.urls.ollama", server.url)
        hub.home.set("decision_model.backend", backend)
        assert cause in save(hub, secret, slot).text
    assert not server.received


def test_the_status_names_the_variable_that_a_key_comes_from(server, hub, monkeypatch):
    assert status(hub)["variables"] == {}
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    assert status(hub)["variables"] == {"key": "TYPESAFE_API_KEY"}


def test_save_test_and_remove_with_the_real_keyring(server, hub, monkeypatch):
    assert "no keyring" in status(hub)["trouble"]  # It comes up after the hub, as at login.
    with closing(Keyring()) as keyring, closing(SystemOneServer()) as elsewhere:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", *keyring.environment.values())
        assert "rejected the key" in save(hub, "a-wrong-key").text
        assert hub.person.post("/v1/model/test").json()["error"]["message"] == "typesafe has no key"

        assert save(hub, f" {KEY}\n").status_code == 204
        assert len(server.received) == 2
        assert status(hub)["saved"] == {"key": True}
        assert hub.person.post("/v1/model/test").status_code == 204
        assert decide(hub)["result"] == "hold"
        assert not files_holding(KEY, hub.home.folder)

        hub.home.set("decision_model.urls.typesafe", elsewhere.url)
        hub.home.set("decision_model.built_in_fallback", False)
        assert decide(hub)["result"] == "pass"
        assert not elsewhere.received
        hub.home.set("decision_model.urls.typesafe", server.url)

        for _ in range(2):
            assert hub.person.delete("/v1/model/credentials/key").status_code == 204
        assert status(hub)["saved"] == {"key": False}
        assert decide(hub)["result"] == "pass"


def test_sayso_answer_uses_the_keyring_s_token_and_gives_advice_once_it_is_locked(server, home):
    with (
        closing(Keyring()) as keyring,
        closing(ProcessHub(home, env=keyring.environment)) as hub,
    ):
        request = hub.ask()
        answered = home.sayso("answer", request["id"], "yes", env=keyring.environment)
        assert answered.stdout == f"{request['id']}: Allowed\n", answered.stderr
        agent_token = home.paths.agent_token.read_text()
        assert files_holding(agent_token[:6], home.folder) == [home.paths.agent_token]

        keyring.lock()
        refused = home.sayso("list", env=keyring.environment)
        assert refused.returncode == 5
        assert "keyring is locked" in refused.stderr
        assert "sayso token create" in refused.stderr


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # `keyring` leaves its connection open.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_with_a_locked_keyring_a_key_is_refused_and_copied_nowhere(server, hub, monkeypatch):
    with closing(Keyring()) as keyring:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", *keyring.environment.values())
        keyring.lock()
        assert "keyring is locked" in save(hub).text
        assert not files_holding(KEY, hub.home.folder)
    gc.collect()
