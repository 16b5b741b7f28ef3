import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from sayso.desktop.alerts import reminders


@pytest.fixture
def after(screen, monkeypatch):
    """Let the cards go and minutes pass. Returns what is on the screen then."""
    skipped = []
    clock = SimpleNamespace(time=lambda: time.time() + 60 * sum(skipped))
    monkeypatch.setattr(reminders, "time", clock)
    screen.hub.home.set("general.native_notifications", False)

    def after(minutes):
        screen.desktop.cards.clear()
        skipped.append(minutes)
        screen.desktop.announcers[screen.desktop.link].reminders.review()
        return list(screen.cards)

    return after


def announced(screen, **fields):
    request = screen.hub.ask(timeout="1d", **fields)
    screen.until(lambda: request["id"] in screen.cards)
    return request


def paused_until(hub):
    return hub.person.get("/v1/pause").json()["until"]


def test_a_request_is_repeated_with_back_off_until_it_is_answered(screen, hub, after):
    request = announced(screen)
    again = [request["id"]]
    assert [after(minutes) for minutes in (4, 1, 9, 1, 19, 1)] == [[], again] * 3
    hub.answer(request)
    screen.ended(request)
    assert after(240) == []


def test_reminders_go_on_after_a_restart_and_wait_out_a_pause(screen, after):
    request = announced(screen)
    screen.restart()
    screen.desktop.pause.begin(float("inf"))
    assert after(5) == after(60) == []
    screen.desktop.pause.resume()
    assert list(screen.cards) == [request["id"]]


def test_the_hub_learns_of_a_pause_and_the_tray_of_the_hubs(screen, hub):
    pause = screen.desktop.pause
    pause.begin(float("inf"))
    screen.until(lambda: paused_until(hub))
    pause.begin(60)
    pause.resume()
    screen.until(lambda: paused_until(hub) is None)
    screen.until(lambda: not screen.desktop.memory.number("pause_is_untold"))
    until = datetime.now(UTC) + timedelta(hours=1)
    hub.person.put("/v1/pause", json={"until": until.isoformat()})
    screen.until(lambda: pause.description == f"Paused until {until.astimezone():%H:%M}")


def test_a_pause_until_resumed_needs_no_timestamp_that_windows_refuses(screen, hub, monkeypatch):
    class WindowsDatetime(datetime):
        @classmethod
        def fromtimestamp(cls, seconds, tz=None):
            if seconds > 32_536_850_399:  # https://github.com/python/cpython/issues/89194
                raise OSError(22, "Invalid argument")
            return super().fromtimestamp(seconds, tz)

    monkeypatch.setattr("sayso.desktop.alerts.pause.datetime", WindowsDatetime)
    screen.desktop.pause.begin(float("inf"))
    screen.until(lambda: (paused_until(hub) or "").startswith("9000"))


def test_a_pause_made_while_the_hub_was_away_reaches_it_later(screen, hub):
    connection = screen.desktop.link.approver.hub
    connection.token = "not-a-token"
    screen.desktop.pause.begin(3_600)
    screen.until(lambda: not screen.desktop.pause._is_calling)
    assert paused_until(hub) is None
    screen.restart()
    screen.until(lambda: paused_until(hub))


def test_all_covers_an_alert_that_showed_everything_once_it_could_be_read(screen, hub):
    def yes_all():
        return hub.person.post("/v1/replies", json={"text": "yes all"}).text

    partly, wholly = announced(screen, review="There is more."), announced(screen)
    screen.until(lambda: hub.clock.skip(seconds=5) or wholly["id"] in yes_all())
    assert [each["id"] for each in hub.waiting()] == [partly["id"]]
