"""Who may call what, and from where."""

import re
import stat
from itertools import takewhile

import httpx
import pytest

from sayso.core.errors import InvalidInput
from sayso.hub.api import ENDPOINTS
from sayso.hub.api.origins import Hosts
from tests.support.teams import OWNER, Company

# Before the colon: the roles that a route lets in, where `local` is the hub's own person alone.
# After it: who gets to see or change the things of a run that is the owner's and team ops's.
# The member, the stranger and the maintainer's own bot (`other-agent`) never do.
ROLES = {
    "POST /v1/hooks/{agent}": "agent",
    "POST /v1/unchecked": "agent",
    "GET /v1/agents": "agent approver",
    "POST /v1/requests": "agent approver",
    "GET /v1/requests": "approver: owner maintainer",
    "GET /v1/requests/{request}": "agent approver: owner maintainer run agent",
    "POST /v1/requests/{request}/answer": "approver: owner maintainer",
    "POST /v1/requests/{request}/withdraw": "agent approver: owner maintainer run agent",
    "POST /v1/requests/{request}/retry": "approver",
    "GET /v1/requests/{request}/audit": "approver: owner maintainer",
    "POST /v1/files": "agent approver",
    "GET /v1/requests/{request}/files/{file}": "approver: owner maintainer",
    "POST /v1/notices": "agent approver",
    "GET /v1/notices/{notice}": "approver: owner",
    "POST /v1/notices/{notice}/read": "approver: owner",
    "POST /v1/notices/{notice}/open": "approver: owner",
    "GET /v1/inbox": "approver: owner maintainer",
    "GET /v1/events": "approver: owner maintainer",
    "GET /v1/history": "approver: owner maintainer",
    "GET /v1/activity": "approver: owner maintainer",
    "GET /v1/activity/summary": "approver",
    "GET /v1/bots": "approver: owner",
    "POST /v1/runs": "agent",
    "GET /v1/runs/{run}": "agent approver: owner maintainer run agent",
    "GET /v1/runs/{run}/hold": "agent: run agent",
    "POST /v1/runs/{run}/exit": "agent: run agent",
    "POST /v1/calls": "agent",
    "POST /v1/permissions/check": "agent",
    "POST /v1/steps": "agent",
    "POST /v1/clicks/check": "agent",
    "POST /v1/jobs/{job}": "agent approver",
    "GET /v1/model": "approver",
    "POST /v1/model/test": "local",
    "PUT /v1/model/credentials/{slot}": "local",
    "DELETE /v1/model/credentials/{slot}": "local",
    "POST /v1/systemone": "relay",
    "GET /v1/rules": "approver: owner",
    "GET /v1/insight": "approver",
    "POST /v1/rules": "approver",
    "GET /v1/rules/{rule}/uses": "approver: owner",
    "DELETE /v1/rules/{rule}": "approver: owner",
    "PUT /v1/rules/{rule}": "approver",
    "GET /v1/copies": "approver",
    "GET /v1/copies/{copy}/undo": "approver",
    "POST /v1/copies/{copy}/undo": "approver",
    "POST /v1/actions": "agent",
    "GET /v1/actions": "agent approver: owner run agent",
    "POST /v1/actions/claim": "agent: run agent",
    "GET /v1/actions/{action}": "agent approver: owner run agent",
    "POST /v1/actions/{action}/renew": "agent: run agent",
    "POST /v1/actions/{action}/result": "agent: run agent",
    "PUT /v1/tasks/{task}/wake": "agent",
    "DELETE /v1/tasks/{task}/wake": "agent: run agent",
    "GET /v1/tasks/{task}": "agent approver: owner run agent",
    "POST /v1/tasks/{task}/yield": "agent: run agent",
    "POST /v1/tasks/{task}/finish": "agent: run agent",
    "POST /v1/tasks/{task}/give": "approver: owner",
    "GET /v1/current-task": "agent",
    "GET /v1/wakes": "agent approver: owner run agent",
    "POST /v1/wakes/claim": "agent",
    "POST /v1/wakes/{wake}/ack": "agent",
    "POST /v1/wakes/{wake}/run": "approver: owner",
    "POST /v1/wakes/{wake}/cancel": "approver: owner",
    "POST /v1/replies": "approver: owner maintainer",
    "POST /v1/shown": "approver",
    "GET /v1/pause": "approver",
    "PUT /v1/pause": "approver",
    "GET /v1/channels": "approver",
    "POST /v1/channels/{channel}/pairing": "approver",
    "DELETE /v1/channels/{channel}/pairing": "approver",
    "PUT /v1/channels/{channel}/token": "local",
    "DELETE /v1/channels/{channel}/token": "local",
    "GET /v1/roster": "approver: owner",
    "GET /v1/roster/detail": "approver: owner",
    "DELETE /v1/roster/prompt": "approver: owner",
    "PUT /v1/stops": "approver: owner",
    "DELETE /v1/stops": "approver: owner",
    "POST /v1/messages": "agent approver: owner run agent",
    "POST /v1/messages/begin": "agent",
    "POST /v1/messages/hints": "agent: agent",
    "POST /v1/messages/next": "agent: run agent",
    "GET /v1/rooms": "agent approver: owner run agent",
    "PUT /v1/rooms": "approver",
    "DELETE /v1/rooms": "approver: owner",
    "GET /v1/rooms/posts": "approver: owner",
    "POST /v1/rooms/posts": "agent approver: owner run agent",
    "POST /v1/notes": "agent approver: owner run agent",
    "POST /v1/notes/search": "agent approver: owner run agent",
    "GET /v1/notes": "approver: owner",
    "DELETE /v1/notes/{note}": "approver: owner",
    "GET /v1/folders": "local",
    "POST /v1/turns": "agent approver",
    "GET /health": "agent approver relay nobody",
    "GET /metrics": "approver relay",
    "GET /openapi.json": "agent approver relay nobody",
}


KINDS = {
    "agent": ("other-agent", "agent", "run"),
    "approver": ("stranger", "member", "maintainer", "owner"),
    "relay": ("relay",),
    "nobody": ("nobody",),
}
# Their replies hold nothing of hers, so their success is what shows that they reached her.
SHOWING_NOTHING = ("GET /v1/runs/{run}/hold", "DELETE /v1/notes/{note}", "DELETE /v1/rooms")
LAST_WORD = "That is all of "  # Everyone sees it, so it shows that a stream has no more.


def changes_things(endpoint):
    is_of_a_thing = "{" in endpoint.path or endpoint.path == "/v1/replies"
    return endpoint.method != "GET" and is_of_a_thing


def call(client, endpoint, things):
    """The status and text of a call that names the owner's things wherever it can."""
    path = re.sub(
        r"{(\w+).*?}", lambda name: (things | {"channel": "ntfy"}).get(name[1], "x"), endpoint.path
    )
    known = things | {"after": 0, "all": 1, "project": "/shop"}
    params = {name: known[name] for name in endpoint.query if name in known}
    if endpoint.path == "/v1/activity":
        params.clear()  # There, `project` would only narrow what is shown.
    known |= {"answers": {"approve": ["yes"]}, "query": OWNER, "code": 0, "ok": True, "secret": "x"}
    known |= {"to": things["run"], "text": f"yes {things['request']}", "task": None}
    known |= {"bot": "heir"} if endpoint.path.endswith("/give") else {}
    fields = endpoint.takes.model_fields if endpoint.takes else ()
    body = {name: known[name] for name in fields if known.get(name) is not None}
    with client.stream(endpoint.method, path, params=params, json=body) as response:
        if not response.is_success or endpoint.path not in ("/v1/events", "/v1/runs/{run}/hold"):
            return response.status_code, response.read().decode()
        lines = takewhile(
            lambda line: line != "held" and LAST_WORD + things["run"] not in line,
            response.iter_lines(),
        )
        return response.status_code, "".join(lines)


@pytest.mark.sqlite_only
def test_every_route_against_every_role(hub, home):
    home.set("decision_model.model_folder", str(home.user))  # So that its test fetches nothing.
    company, found, things = Company(hub), {}, None
    for endpoint in ENDPOINTS:
        route, admitted, reaching = f"{endpoint.method} {endpoint.path}", [], []
        for kind, callers in KINDS.items():
            for who in callers:
                if things is None:
                    things = company.belongings()
                    hub.notify(LAST_WORD + things["run"])
                status, text = call(company[who], endpoint, things)
                assert status < 500, text
                if status not in (401, 403):
                    admitted.append(kind)
                is_silent = status < 300 and route in SHOWING_NOTHING
                if OWNER in text or is_silent:
                    reaching.insert(0, who)
                    if status < 300 and (is_silent or changes_things(endpoint)):
                        things = None
        if not admitted and call(hub.person, endpoint, things)[0] != 403:
            admitted.append("local")
        row = " ".join(dict.fromkeys(admitted)) + f": {' '.join(reaching)}" * bool(reaching)
        found[route] = row
    assert found == ROLES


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
