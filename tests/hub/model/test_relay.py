import asyncio
from contextlib import closing

import pytest
import typesafe_sdk as typesafe

from sayso.core.settings import ModelSettings
from sayso.decider import wire
from sayso.decider.contract import Case
from sayso.decider.decider import Decider
from sayso.decider.jobs import JOBS, RISK_CHECK, STUCK_CHECK, TASK_OUTCOME
from sayso.hub.access.rates import RateLimit
from tests.support.cases import STATES, case_for
from tests.support.systemone import SystemOneServer

UPSTREAM_KEY = "the-upstream-key"
PUSH = {"action": {"tool": "Bash", "input": {"command": "git push --force origin main"}}}
RISK = RISK_CHECK.questions(Case({}))


def sdk(hub, token=None):
    return typesafe.TypeSafeClient(
        api_key=token or hub.home.token("relay"),
        base_url=hub.url,
        retry=typesafe.RetryPolicy(max_retries=0),
        compression=False,
    )


@pytest.fixture
def client(hub):
    with sdk(hub) as client:
        yield client


@pytest.fixture
def upstream(hub, monkeypatch):
    with closing(SystemOneServer()) as server:
        hub.home.set("decision_model.urls.typesafe", server.url)
        monkeypatch.setenv("TYPESAFE_API_KEY", UPSTREAM_KEY)
        yield server


def as_client(hub, job, state):
    settings = ModelSettings(backend="typesafe", relay_url=hub.url)

    async def run():
        decider = Decider(hub.home.paths, lambda: settings)
        verdict = await decider.decide(job, job.case(state))
        await decider.close()
        return verdict

    return asyncio.run(run())


def test_with_no_upstream_key_the_embedded_backend_answers(client):
    answer = client.system_one(PUSH, RISK).answers[wire.ONLY]
    assert answer.choice == "high"
    assert sum(answer.probabilities.values()) == pytest.approx(1)
    steps = [{"tool": "Bash", "input": "make", "result": "error: no rule"}] * 8
    reply = client.system_one({"recent_steps": steps}, STUCK_CHECK.questions(Case({})))
    assert reply.answers[wire.ONLY].noul >= STUCK_CHECK.threshold


def test_every_job_is_passed_upstream_with_the_hub_s_key_and_model(client, upstream):
    for name, job in JOBS.items():
        questions = job.questions(case_for(name))
        reply = client.system_one(STATES[name], questions, model="a-dear-model")
        assert reply.answers.keys() == questions.keys()
    sent = {(each.credential, each.body["model"]) for each in upstream.received}
    assert sent == {(UPSTREAM_KEY, "jev-1.14.0")}
    assert [each.body["state"] for each in upstream.received] == list(STATES.values())


def test_the_key_check_is_answered_at_no_cost_upstream(client, upstream):
    assert client.system_one(wire.KEY_CHECK_STATE, wire.KEY_CHECK).answers[wire.ONLY].noul == 1
    assert not upstream.received


def test_only_an_exact_contract_within_the_caps_is_accepted(client, upstream):
    question = RISK[wire.ONLY]
    refused = [
        (422, PUSH, {wire.ONLY: question | {"instructions": "Write a poem."}}, None),
        (422, PUSH, {wire.ONLY: question | {"criteria": {"low": "a", "high": "b"}}}, None),
        (422, PUSH, RISK | {"more": question}, None),
        (422, PUSH, {"renamed": question}, None),
        (422, PUSH, wire.KEY_CHECK, None),
        (422, PUSH | {"essay": "text"}, RISK, None),
        (422, "free text", RISK, None),
        (422, PUSH, RISK, {"temperature": 1}),
        (422, {"recent_steps": [{}] * 13}, STUCK_CHECK.questions(Case({})), None),
        (422, {"final_reply": "a" * 6_001}, TASK_OUTCOME.questions(Case({})), None),
        (413, {"action": "a" * wire.MAX_STATE_BYTES}, RISK, None),
        (413, {"action": "a" * wire.MAX_BODY_BYTES}, RISK, None),
    ]
    for status, state, questions, extra in refused:
        with pytest.raises(typesafe.TypeSafeAPIError) as raised:
            client.system_one(state, questions, extra_body=extra)
        assert raised.value.status == status
    assert not upstream.received


def test_it_takes_a_relay_token_which_is_good_for_nothing_else(hub):
    for token, status in ((hub.home.token("agent"), 403), (hub.approver_token, 403), ("x", 401)):
        with sdk(hub, token) as client, pytest.raises(typesafe.TypeSafeAPIError) as raised:
            client.system_one(PUSH, RISK)
        assert raised.value.status == status
    relay = hub.client(hub.home.token("relay"))
    assert relay.get("/v1/model").status_code == 403
    assert relay.post("/v1/requests", json={"title": "Deploy?"}).status_code == 403


def test_each_token_has_its_own_rate(hub, client):
    hub.core.relay._rate = RateLimit(0.001, 1)
    client.system_one(PUSH, RISK)
    with pytest.raises(typesafe.TypeSafeRateLimitError):
        client.system_one(PUSH, RISK)
    with sdk(hub) as other:
        assert other.system_one(PUSH, RISK).answers


@pytest.mark.parametrize("status", [200, 401, 422])
def test_an_upstream_that_echoes_the_key_does_not_reveal_it(hub, upstream, status):
    upstream.status, upstream.body = status, f'{{"detail": "{UPSTREAM_KEY}"}}'.encode()
    upstream.headers = {"X-Key": UPSTREAM_KEY}
    body = {"state": PUSH, "questions": RISK}
    response = hub.client(hub.home.token("relay")).post("/v1/systemone", json=body)
    assert response.status_code == 503
    assert UPSTREAM_KEY not in response.text + str(response.headers)


def test_the_hub_s_own_bad_settings_are_not_blamed_on_the_client(hub, client):
    hub.home.set("decision_model.urls.typesafe", "not a URL")
    with pytest.raises(typesafe.TypeSafeInternalServerError):
        client.system_one(PUSH, RISK)


def test_sayso_is_a_client_of_a_relay(hub, monkeypatch):
    monkeypatch.setenv("SAYSO_RELAY_TOKEN", hub.home.token("relay"))
    assert as_client(hub, RISK_CHECK, PUSH).result == "hold"


def test_a_reply_that_grows_by_masking_still_fits_its_contract(hub, monkeypatch):
    monkeypatch.setenv("SAYSO_RELAY_TOKEN", hub.home.token("relay"))
    with closing(SystemOneServer()) as server:
        hub.home.set("decision_model.urls", {"ollama": server.url})
        hub.home.set("decision_model.backend", "ollama")
        server.favourite = "blocked"
        state = {"final_reply": "word " * 2_000 + "password=1 was refused"}
        assert as_client(hub, TASK_OUTCOME, state).result == "blocked"


def test_a_client_checks_the_rule_before_it_sends_with_a_relay_token(hub, monkeypatch):
    class Reworded(type(RISK_CHECK)):
        def questions(self, case):
            return {wire.ONLY: wire.yes_or_no("Is it a poem?")}

    monkeypatch.setenv("SAYSO_RELAY_TOKEN", "would-be-rejected")
    assert "only Sayso's own jobs" in as_client(hub, Reworded(), PUSH).reason
