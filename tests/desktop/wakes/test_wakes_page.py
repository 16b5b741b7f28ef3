import pytest
from PySide6.QtWidgets import QInputDialog

from tests.support.screens import texts
from tests.support.wakes import WakingBot, stored


@pytest.fixture
def page(screen):
    return screen.turn_to("wakes")


def shown(screen, page, wake, standing):
    screen.until(lambda: page.list.select(wake["id"]) or page.list.current_id == wake["id"])
    page.list.picked.emit(wake["id"])
    screen.until(lambda: page.view.standing.startswith(standing))
    return page.view


def test_a_wake_is_listed_run_now_and_cancelled(hub, screen, page):
    assert "Nothing is scheduled" in texts(page)
    bot = WakingBot(hub)
    first = bot.set(notes="See <b>CI</b>", max_attempts=3)
    view = shown(screen, page, first, "Comes back at")
    assert "See <b>CI</b>" in texts(view)
    screen.press(view.run_now)
    shown(screen, page, first, "Due now")
    bot.consume()
    assert not shown(screen, page, first, "Came back").cancel.isVisible()

    second = bot.set(notes="Try again")
    view = shown(screen, page, second, "Comes back at")
    screen.until(lambda: "See <b>CI</b>" in texts(view))
    assert "2 of 3" in texts(view)
    screen.press(view.cancel)
    shown(screen, page, second, "Cancelled")
    assert stored(hub, second)["status"] == "cancelled"


def test_a_task_is_given_to_another_bot(hub, screen, page):
    hub.notify(bot="heir")
    view = shown(screen, page, wake := WakingBot(hub).set(), "Comes back at")
    screen.press(view.give)
    screen.until(lambda: view.findChild(QInputDialog))
    view.findChild(QInputDialog).accept()
    assert shown(screen, page, wake, "Cancelled").banner.text == "Its task was given to heir."
    assert WakingBot(hub, "heir").context()["scheduled"] is None


def test_no_id_is_shown(hub, screen, page):
    wake = WakingBot(hub).set(task := "ee8d9f61-3dbd-4fc9-b4f9-283be034cf50")
    words = texts(shown(screen, page, wake, "Comes back at")) + page.list.rows[0].spoken
    assert task[:8] not in words
    assert wake["id"] not in words
