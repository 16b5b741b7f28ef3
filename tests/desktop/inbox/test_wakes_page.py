import pytest
from PySide6.QtWidgets import QInputDialog

from tests.support.screens import texts
from tests.support.wakes import WakingBot, stored


@pytest.fixture
def page(screen):
    screen.desktop.show_inbox()
    inbox = screen.desktop.inbox
    inbox.tabs.setCurrentWidget(inbox.wakes)
    return inbox.wakes


def shown(screen, page, wake, standing):
    screen.until(lambda: page.list.select(wake["id"]) or page.list.current_id == wake["id"])
    page.list.picked.emit(wake["id"])
    screen.until(lambda: page.view.standing.startswith(standing))
    return page.view


def test_a_wake_is_listed_run_now_and_cancelled(hub, screen, page):
    assert "No wakes" in texts(page)
    bot = WakingBot(hub)
    first = bot.set(notes="See <b>CI</b>", max_attempts=3)
    view = shown(screen, page, first, "waiting until")
    assert "See <b>CI</b>" in texts(view)
    screen.press(view.run_now)
    shown(screen, page, first, "due")
    bot.consume()
    assert not shown(screen, page, first, "consumed").cancel.isVisible()

    second = bot.set(notes="Try again")
    view = shown(screen, page, second, "waiting until")
    screen.until(lambda: "See <b>CI</b>" in texts(view))
    assert "attempt 2 of 3" in texts(view)
    screen.press(view.cancel)
    shown(screen, page, second, "cancelled")
    assert stored(hub, second)["status"] == "cancelled"


def test_a_task_is_given_to_another_bot(hub, screen, page):
    hub.notify(bot="heir")
    view = shown(screen, page, wake := WakingBot(hub).set(), "waiting until")
    screen.press(view.give)
    screen.until(lambda: view.findChild(QInputDialog))
    view.findChild(QInputDialog).accept()
    assert shown(screen, page, wake, "cancelled").banner.text == "Its task was given to heir."
    assert WakingBot(hub, "heir").context()["scheduled"] is None
