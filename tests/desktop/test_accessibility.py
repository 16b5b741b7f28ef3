from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QTabBar, QWidget

from sayso.desktop.theme import theme
from sayso.desktop.widgets import Banner
from tests.hub.permits.test_rules import check
from tests.support.crowds import crowd
from tests.support.wakes import WakingBot


def unnamed(window):
    """The controls that the Tab key reaches, and for which a screen reader has no name."""
    return [
        (type(each.parent()).__name__, type(each).__name__)
        for each in window.findChildren(QWidget)
        if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not (each.focusProxy() or isinstance(each, QTabBar) or each.accessibleName())
        if not QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
    ]


def test_every_control_of_the_inbox_has_a_name(screen, hub):
    questions = [
        {"id": "a", "options": ["x"], "other": True},
        {"id": "b", "type": "pick", "options": ["x"]},
        {"id": "c", "type": "text"},
    ]
    hub.answer(check(hub, "make docs")["request"], remember={})
    WakingBot(hub).set("release")
    crowd(hub)
    inbox = screen.desktop.inbox
    screen.open(hub.ask(questions=questions))
    assert unnamed(inbox) == []
    screen.open(check(hub, "npm test")["request"]).remembering.always.setChecked(True)
    assert unnamed(inbox) == []
    screen.choose("conversation")
    assert unnamed(inbox) == []
    screen.until(screen.turn_to("activity").table.count)
    assert unnamed(inbox) == []
    screen.until(screen.turn_to("wakes").list.count)
    assert unnamed(inbox) == []
    rules = screen.turn_to("rules")
    screen.until(lambda: rules.edit_buttons)
    rules.add.click()
    assert unnamed(inbox) == []


def test_every_control_of_the_other_windows_has_a_name(screen, hub):
    hub.home.set("decision_model.backend", "typesafe")
    hub.home.set("bots.nightly.muted", True)
    screen.until(lambda: screen.desktop.preferences.current.bots)
    screen.desktop.show_settings()
    settings = screen.desktop.settings
    for page in settings.pages:
        settings.go_to(page.title)
        assert unnamed(settings) == []
    screen.desktop.show_welcome()
    assert unnamed(screen.desktop.welcome) == []


def test_drawing_a_banner_does_not_fade_the_theme_s_text(qtbot):
    qtbot.addWidget(banner := Banner())
    for tone in ("muted", "plain"):
        banner.say("Denied.", tone)
        banner.grab()
    assert (theme().muted.alpha(), theme().text.alpha()) == (255, 255)
