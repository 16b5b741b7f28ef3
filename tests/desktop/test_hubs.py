"""A team hub beside the local one, with the token in a real keyring."""

import inspect
from contextlib import closing

import pytest

from sayso.desktop.alerts.wording import Choice
from sayso.desktop.icons import State
from tests.support.homes import Home
from tests.support.hubs import ProcessHub, ThreadHub
from tests.support.keyrings import Keyring, files_holding
from tests.support.screens import texts
from tests.support.teams import OWNER, PEOPLE, Company


@pytest.fixture(scope="module")
def keyring():
    with closing(Keyring()) as keyring:
        yield keyring


@pytest.fixture(autouse=True)
def _reach_keyring(keyring, monkeypatch):
    for name, value in keyring.environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def team_home(home):
    (folder := home.folder / "team").mkdir()
    with closing(Home(folder)) as team_home:
        yield team_home


@pytest.fixture
def team(team_home):
    with closing(ThreadHub(team_home)) as team:
        yield team


def submit(screen, url, token):
    screen.desktop.show_settings("Team hub")
    page = screen.desktop.settings.hub
    page.url.setText(url)
    page.token.setText(token)
    screen.press(page.join)
    return page


def join(screen, team, token=None):
    page = submit(screen, team.url, token or team.approver_token)
    screen.until(lambda: page.status.text() == f"Connected to {team.url}")
    return page


def test_both_hubs_share_one_inbox_and_each_gets_its_own_answers(team, screen, hub, monkeypatch):
    join(screen, team)
    monkeypatch.setattr("secrets.choice", min)  # Both hubs come up with the same id.
    here, there = hub.ask("Here"), team.ask("There")
    monkeypatch.undo()
    assert here["id"] == there["id"]
    key = f"team/{there['id']}"
    screen.until(lambda: set(screen.cards) == {here["id"], key})

    screen.desktop.show_inbox(key)
    screen.until(lambda: [row.gist for row in screen.page.list.rows] == ["Here", "There"])
    assert screen.desktop.inbox.bar.tabs.tabText(0) == "Inbox 2"
    screen.press(screen.view.no)
    assert team.ended(there)["answers"] == {"approve": ["no"]}
    screen.until(lambda: list(screen.cards) == [here["id"]])
    assert hub.get(here)["status"] == "open"

    screen.desktop.show_inbox(key)
    screen.until(lambda: "Denied by" in texts(screen.desktop.inbox.activity))
    assert screen.desktop.inbox.bar.hub_choice.currentText() == "Team hub"


def test_the_token_is_only_in_the_keyring_and_only_for_that_address(team, screen, hub):
    join(screen, team)
    assert files_holding(team.approver_token, hub.home.paths.data) == []
    screen.restart()
    screen.until(lambda: screen.desktop.hubs.team.is_online)

    hub.home.set("team_hub.url", team.url.replace("127.0.0.1", "localhost"))
    screen.until(lambda: "holds no token" in (screen.desktop.hubs.team.trouble or ""))


def test_it_shows_when_the_team_hub_is_offline_and_catches_up(team_home, screen):
    with closing(ProcessHub(team_home)) as team:
        page = join(screen, team)
        screen.desktop.show_inbox()
        team.kill()
        screen.until(lambda: "team hub is offline" in screen.desktop.inbox.banner.text)
        assert page.status.text().startswith("Offline")
        assert screen.desktop.tray.state is State.UNREACHABLE

        team.start()
        request = team.ask("Asked meanwhile")  # Qt's thread is here, so the tray has yet to look.
        screen.until(lambda: screen.cards)
        assert not screen.desktop.inbox.banner.text
        screen.press(screen.cards[f"team/{request['id']}"].buttons[Choice.ALLOW])
        assert team.ended(request)["answers"] == {"approve": ["yes"]}


def test_disconnecting_takes_the_teams_requests_and_token_away(team, screen, hub):
    page = join(screen, team)
    request = team.ask()
    screen.until(lambda: screen.cards)
    screen.desktop.show_inbox()
    screen.desktop.inbox.bar.hub_choice.setCurrentIndex(1)
    screen.press(page.leave)
    screen.until(lambda: not screen.page.list.rows)
    assert (screen.cards, page.status.text()) == ({}, "Not connected.")
    assert team.get(request)["status"] == "open"

    screen.until(page.leave.isEnabled)
    hub.home.set("team_hub.url", team.url)
    screen.until(lambda: "holds no token" in page.status.text())


def test_a_hub_that_was_left_is_called_no_more(team, screen):
    page = join(screen, team)
    link = screen.desktop.hubs.team
    screen.press(page.leave)
    link.background.run(late := link.approver.bots())
    assert inspect.getcoroutinestate(late) == inspect.CORO_CLOSED
    screen.receive(screen.hub.ask())  # The tray's own hub is still followed.


def test_connecting_again_waits_until_the_old_token_is_gone(team, screen):
    page = join(screen, team)
    page.token.setText(team.approver_token)
    screen.press(page.leave)
    assert not page.join.isEnabled()
    screen.press(page.join)
    screen.until(lambda: page.status.text() == f"Connected to {team.url}")


def test_a_maintainer_sees_a_teams_request_quietly_until_they_leave_the_team(team, screen):
    company = Company(team)
    join(screen, team, company.tokens["maintainer"])
    call = {"tool": "Bash", "input": {"command": "make docs"}, "tier": "low"}
    company.launch(team="ops")
    request = company.post("run", "/v1/calls", **call)["request"]
    screen.until(lambda: screen.desktop.hubs.count)
    screen.desktop.show_inbox(f"team/{request['id']}")
    assert f"{OWNER}, in team ops" in texts(screen.view)
    assert (screen.view.remembering, screen.cards) == (None, {})

    company.put("ops", PEOPLE["maintainer"])
    screen.until(lambda: "no longer yours" in screen.view.banner.text)
    assert screen.desktop.hubs.count == 0


def test_what_cannot_work_is_refused_with_its_cause_and_not_saved(team, screen, hub):
    for url, token, cause in [
        ("sayso.example.com", "x", "plain URL"),
        ("http://sayso.example.com", "x", "must use https"),
        (hub.url, hub.approver_token, "own hub"),
        (team.url, "mistyped", "token"),
        (team.url, team.home.token("agent"), "cannot answer"),
    ]:
        page = submit(screen, url, token)
        screen.until(lambda: page.banner.text)  # noqa: B023
        assert cause in page.banner.text
        assert (screen.desktop.hubs.team, page.token.text()) == (None, token)
