"""Who is told of a request, who may answer it, and who learns nothing of it."""

import json

import pytest
from typer.testing import CliRunner

from sayso.cli.root import app
from sayso.client.sync_client import Client
from sayso.core.errors import Forbidden, InvalidInput
from tests.support.homes import reply_of
from tests.support.hubs import Conversation
from tests.support.teams import OWNER, Company
from tests.support.waiting import PATIENCE

HERS = {"owner": True}
THE_TEAMS = {"owner": True, "maintainer": False}
TO_THE_TEAM = {"owner": True, "maintainer": True}


@pytest.fixture
def company(hub):
    return Company(hub)


def test_maintainers_may_answer_and_are_notified_only_when_addressed(company, hub):
    own, owned = company.ask(), company.ask(team="ops")
    addressed = company.ask(team="ops", to_team=True)
    assert list(map(company.audience, (own, owned, addressed))) == [HERS, THE_TEAMS, TO_THE_TEAM]
    assert [each["notifies"] for each in hub.waiting()] == [True, False, False]
    assert company.answer("maintainer", own).status_code == 404
    assert company.answer("maintainer", owned).json()["decision"]["by"] == "mia"
    assert "already answered by mia" in company.answer("owner", owned).text
    assert company["agent"].get(f"/v1/requests/{owned['id']}").json()["status"] == "answered"


def test_a_maintainer_gets_the_events_of_the_teams_requests_and_no_others(company, hub):
    with company["maintainer"].stream("GET", "/v1/events") as stream:
        for _ in range(3):
            company.answer("owner", company.ask())
        company.post("agent", "/v1/notices", body="Done.")
        company.answer("owner", owned := company.ask(team="ops"))
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        for kind in ("request.opened", "request.ended"):
            event = next(events)
            assert (event["kind"], event["subject"]) == (kind, owned["id"])
            assert event["request"].items() >= {"person": OWNER, "notifies": False}.items()


def test_a_teams_run_owns_all_that_it_asks_and_cannot_answer_or_change_teams(company):
    company.put("web", OWNER)
    company.launch(team="ops")
    held = company.post("run", "/v1/calls", tool="Bash", input={"command": "rm -rf ~"})["request"]
    queued = company.post("run", "/v1/actions", type="mail", description="Send it")["request"]
    for request in (company.ask("run", key="once"), held, {"id": queued}):
        assert company.audience(request) == THE_TEAMS
    assert company["run"].post("/v1/requests", json={"title": "Go?", "key": "once"}).is_success
    assert company.audience(company.ask("run", to_team=True)) == TO_THE_TEAM
    assert company.answer("run", held).status_code == 403
    moved = company["run"].post("/v1/requests", json={"title": "Go?", "team": "web"})
    assert (moved.status_code, "belongs to team ops" in moved.text) == (403, True)


def test_only_a_members_bots_can_name_a_team(company, hub):
    for team in ("web", "absent"):
        for path, body in (("/v1/requests", {"title": "Go?"}), ("/v1/runs", {})):
            refused = company["agent"].post(path, json=body | {"team": team})
            assert (refused.status_code, "is in no team called" in refused.text) == (403, True)
    with Client(team="ops") as local, pytest.raises(Forbidden, match="local token"):
        local.open("Go?")
    with Client(token=company.tokens["agent"]) as bot, pytest.raises(InvalidInput, match="name a"):
        bot.open("Go?", to_team=True)
    assert hub.waiting() == []


def test_a_change_of_place_holds_at_once_and_ends_the_stream(company):
    request = company.ask(team="ops")
    with company["maintainer"].stream("GET", "/v1/events") as stream:
        company.put("ops", "mia", is_maintainer=False)
        assert "your teams have changed" in stream.read().decode()
    company.put("ops", "max", is_maintainer=True)
    assert company.audience(request) == {"owner": True, "member": False}
    assert company.answer("maintainer", request).status_code == 404


def test_knowing_a_files_hash_does_not_give_a_stranger_the_file(company):
    evidence = company.ask(evidence={"files": [{"name": "a.txt", "text": "Pay"}]})["evidence"]
    sent = {"title": "Mine?", "evidence": evidence}
    assert company["stranger"].post("/v1/requests", json=sent).status_code == 422
    company["stranger"].post("/v1/files", content=b"Pay")
    assert company["stranger"].post("/v1/requests", json=sent).status_code == 201


def test_rules_are_each_persons_own(company):
    def call(who="agent"):
        sent = {"bot": "b", "tool": "tag", "permission": "tag:bug", "tier": "low", "team": "ops"}
        return company.post(who, "/v1/calls", **sent)["request"]

    company.post("maintainer", "/v1/rules", effect="allow", key="tag:bug")
    assert call("other-agent") is None
    request = call()
    assert company.answer("maintainer", request, remember={}).status_code == 403
    said = company.post("maintainer", "/v1/replies", text=f"always yes {request['id']}")
    assert "this once, and not remembered" in said["remarks"][0]["text"]
    assert company.answer("owner", call(), remember={}).status_code == 200
    assert call() is None


@pytest.mark.sqlite_only
def test_every_kind_of_bot_can_name_its_team(company, hub, home, monkeypatch):
    token = {"SAYSO_TOKEN": company.tokens["agent"]}
    named = token | {"SAYSO_TEAM": "ops", "SAYSO_TO_TEAM": "1"}
    in_a_run = ("sayso", "run", "--team", "ops", "--", "sayso", "ask", "Go?")
    starts = [
        (lambda: home.start("sayso", "ask", "Go?", "--team=ops", "--to-team", env=token), True),
        (lambda: home.start(*in_a_run, env=token | {"SAYSO_TEAM": "web"}), False),
        (lambda: Conversation(hub).start("PermissionRequest", "make deploy", env=named), True),
    ]
    for nth, (start, is_addressed) in enumerate(starts, start=1):
        bot, request = start(), hub.opened(nth)
        assert company.audience(request) == {"owner": True, "maintainer": is_addressed}
        company.answer("maintainer", request)
        assert bot.wait(PATIENCE) == 0
    monkeypatch.setenv("SAYSO_TEAM", "ops")
    with Client(token=company.tokens["agent"]) as bot:
        assert company.audience({"id": bot.open("Go?").id}) == THE_TEAMS
        assert company.audience({"id": bot.actions.queue("mail", "Send it").request}) == THE_TEAMS


def test_a_held_call_that_names_a_wrong_team_is_denied_with_the_cause(company, hub):
    env = {"SAYSO_TOKEN": company.tokens["agent"], "SAYSO_TEAM": "opps"}
    said = reply_of(Conversation(hub).start("PreToolUse", "rm -rf ~", env=env))[
        "hookSpecificOutput"
    ]
    assert said["permissionDecision"] == "deny"
    assert "no team called 'opps'" in said["permissionDecisionReason"]


@pytest.mark.sqlite_only
def test_the_command_keeps_teams(home):
    def team(*words):
        return CliRunner().invoke(app, ["team", *words])

    assert "no token has been made for ann" in team("add", "ops", "ann").stderr
    team("add", "ops", "bob", "--maintainer")
    assert team("remove", "ops", "ann").exit_code == 0
    assert "ann is not in team ops" in str(team("remove", "ops", "ann").exception)
    assert "must not be blank" in str(team("add", " ", "ann").exception)
    assert "reserved" in str(team("add", "ops", "sayso:local").exception)
    listed = json.loads(team("list", "--json").stdout)
    assert listed == [{"team": "ops", "person": "bob", "is_maintainer": True}]
