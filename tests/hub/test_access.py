"""Who may call what, and from where."""

import re
import stat

import httpx
import pytest

from sayso.core.errors import InvalidInput
from sayso.hub.api import ENDPOINTS
from sayso.hub.api.origins import Hosts

ROLES = {
    "POST /v1/hooks/{agent}": "agent",
    "GET /v1/agents": "agent approver",
    "POST /v1/requests": "agent approver",
    "GET /v1/requests": "approver",
    "GET /v1/requests/{request}": "agent approver",
    "POST /v1/requests/{request}/answer": "approver",
    "POST /v1/requests/{request}/withdraw": "agent approver",
    "GET /v1/requests/{request}/audit": "approver",
    "POST /v1/files": "agent approver",
    "GET /v1/requests/{request}/files/{file}": "approver",
    "POST /v1/notices": "agent approver",
    "GET /v1/notices/{notice}": "approver",
    "POST /v1/notices/{notice}/open": "approver",
    "GET /v1/inbox": "approver",
    "GET /v1/events": "approver",
    "GET /v1/history": "approver",
    "GET /v1/bots": "approver",
    "POST /v1/runs": "agent",
    "GET /v1/runs/{run}": "agent approver",
    "GET /v1/runs/{run}/hold": "agent",
    "POST /v1/runs/{run}/exit": "agent",
    "POST /v1/calls": "agent",
    "POST /v1/permissions/check": "agent",
    "POST /v1/steps": "agent",
    "GET /v1/roster": "approver",
    "GET /v1/roster/detail": "approver",
    "PUT /v1/stops": "approver",
    "DELETE /v1/stops": "approver",
    "POST /v1/messages": "agent approver",
    "POST /v1/messages/begin": "agent",
    "POST /v1/messages/hints": "agent",
    "POST /v1/messages/next": "agent",
    "GET /v1/rooms": "agent approver",
    "PUT /v1/rooms": "approver",
    "DELETE /v1/rooms": "approver",
    "GET /v1/rooms/posts": "approver",
    "POST /v1/rooms/posts": "agent approver",
    "POST /v1/jobs/{job}": "agent approver",
    "GET /v1/model": "approver",
    "POST /v1/model/test": "approver",
    "PUT /v1/model/credentials/{slot}": "approver",
    "DELETE /v1/model/credentials/{slot}": "approver",
    "POST /v1/systemone": "relay",
    "GET /v1/rules": "approver",
    "GET /v1/insight": "approver",
    "POST /v1/rules": "approver",
    "GET /v1/rules/{rule}/uses": "approver",
    "DELETE /v1/rules/{rule}": "approver",
    "POST /v1/actions": "agent",
    "GET /v1/actions": "agent approver",
    "POST /v1/actions/claim": "agent",
    "GET /v1/actions/{action}": "agent approver",
    "POST /v1/actions/{action}/renew": "agent",
    "POST /v1/actions/{action}/result": "agent",
    "PUT /v1/tasks/{task}/wake": "agent",
    "DELETE /v1/tasks/{task}/wake": "agent",
    "GET /v1/tasks/{task}": "agent approver",
    "POST /v1/tasks/{task}/yield": "agent",
    "POST /v1/tasks/{task}/finish": "agent",
    "POST /v1/tasks/{task}/give": "approver",
    "GET /v1/current-task": "agent",
    "GET /v1/wakes": "agent approver",
    "POST /v1/wakes/claim": "agent",
    "POST /v1/wakes/{wake}/ack": "agent",
    "POST /v1/wakes/{wake}/run": "approver",
    "POST /v1/wakes/{wake}/cancel": "approver",
    "POST /v1/replies": "approver",
    "POST /v1/shown": "approver",
    "GET /v1/pause": "approver",
    "PUT /v1/pause": "approver",
    "GET /v1/channels": "approver",
    "POST /v1/channels/{channel}/pairing": "approver",
    "DELETE /v1/channels/{channel}/pairing": "approver",
    "PUT /v1/channels/{channel}/token": "approver",
    "DELETE /v1/channels/{channel}/token": "approver",
    "POST /v1/notes": "agent approver",
    "POST /v1/notes/search": "agent approver",
    "GET /v1/notes": "approver",
    "DELETE /v1/notes/{note}": "approver",
    "GET /v1/folders": "approver",
    "POST /v1/turns": "agent approver",
    "GET /health": "agent approver relay nobody",
    "GET /metrics": "approver relay",
    "GET /openapi.json": "agent approver relay nobody",
}


def test_every_route_admits_just_its_roles(hub, home):
    home.set("decision_model.model_folder", str(home.user))  # So that its test fetches nothing.
    clients = {
        "agent": hub.bot,
        "approver": hub.person,
        "relay": hub.client(home.token("relay")),
        "nobody": hub.client("sayso_unknown"),
    }
    admitted = {}
    for endpoint in ENDPOINTS:
        roles = []
        for role, client in clients.items():
            with client.stream(endpoint.method, re.sub("{.*?}", "x", endpoint.path)) as response:
                if response.status_code != (401 if role == "nobody" else 403):
                    roles.append(role)
        admitted[f"{endpoint.method} {endpoint.path}"] = " ".join(roles)
    assert admitted == ROLES


@pytest.mark.parametrize("header", ["", "Bearer", "Basic abc", b"Bearer \xff"])
def test_a_missing_or_odd_token_is_unauthorized(hub, header):
    assert hub.bot.get("/v1/inbox", headers={"Authorization": header}).status_code == 401


@pytest.mark.sqlite_only
def test_tokens_are_stored_hashed(hub, home):
    tokens = [home.token("relay"), hub.approver_token, home.paths.agent_token.read_text()]
    tokens.append(hub.bot.post("/v1/runs", json={}).json()["token"])
    stored = b"".join(path.read_bytes() for path in home.paths.data.glob("sayso.db*"))
    assert not [token for token in tokens if token.encode() in stored]


def test_no_token_can_be_named_after_the_local_person(home):
    with pytest.raises(InvalidInput, match="reserved"):
        home.token("approver", "sayso:local")


def test_a_person_sees_their_own_bots_and_the_local_ones(hub, home):
    ann, bob = (hub.client(home.token("approver", name)) for name in ("ann", "bob"))
    anns = hub.client(home.token("agent", "ann")).post("/v1/requests", json={"title": "Go?"}).json()
    local = hub.ask()
    assert anns["bot"] == "ann"
    assert ann.get("/v1/requests").json() == hub.waiting() == [anns, local]
    assert bob.get("/v1/requests").json() == [local]
    answer = {"digest": anns["digest"], "answers": {"approve": ["yes"]}}
    assert bob.post(f"/v1/requests/{anns['id']}/answer", json=answer).status_code == 404
    assert hub.bot.get(f"/v1/requests/{anns['id']}").status_code == 404
    assert (
        ann.post(f"/v1/requests/{anns['id']}/answer", json=answer).json()["decision"]["by"] == "ann"
    )


def test_a_web_page_cannot_reach_the_hub(hub):
    for headers in (
        {"Host": "example.com"},
        {"Host": "localhost.example.com"},
        {"Host": "[bad"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert hub.bot.get("/health", headers=headers).status_code == 403, headers
        assert hub.bot.post("/v1/requests", json={"title": "a"}, headers=headers).status_code == 403
    assert hub.bot.get("/health", headers={"Host": "localhost:1"}).status_code == 200
    assert hub.waiting() == []


@pytest.mark.parametrize(
    ("bound", "host", "admitted"),
    [
        ("127.0.0.1", "[::1]:80", True),
        ("127.0.0.1", "192.0.2.1", False),
        ("0.0.0.0", "192.0.2.1:80", True),
        ("0.0.0.0", "Hub.Example:443", True),
        ("0.0.0.0", "other.example", False),
    ],
)
def test_a_shared_hub_is_known_by_its_addresses_and_allowed_names(bound, host, admitted):
    assert Hosts(bound, ["hub.example"]).admits(host) == admitted


@pytest.mark.sqlite_only
def test_a_real_hub_is_its_owners_alone_and_tidies_up(served, home):
    paths = home.paths
    for path in (paths.socket, paths.agent_token, paths.database, paths.address):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600, path
    with httpx.Client(transport=httpx.HTTPTransport(uds=str(paths.socket))) as client:
        assert client.get("http://sayso/health").status_code == 200
        assert client.get("http://sayso/v1/inbox").status_code == 401
    assert "already runs" in home.sayso("serve", "--port", "0").stderr

    with served.person.stream("GET", "/v1/events"):
        served.process.terminate()
        assert served.process.wait() == 0
    assert (paths.socket.exists(), paths.address.exists()) == (False, False)
