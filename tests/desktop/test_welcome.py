"""The page of the first start."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from sayso.agents import AGENTS
from tests.support.homes import payload, reply_of


@pytest.fixture
def programs(home, monkeypatch):
    """All that is on PATH."""
    (folder := home.user / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


def opened(screen):
    screen.desktop.show_welcome()
    window = screen.desktop.welcome
    screen.until(lambda: "Looking" not in window.not_found.text())
    return window


def said(step):
    return step.note.toPlainText()


def test_it_opens_by_itself_once_and_afterwards_from_the_menu(home, screen, programs):
    screen.desktop.memory.keep("welcomed", 0)
    screen.desktop.welcome_once()
    assert screen.desktop.welcome.isVisible()
    screen.restart()
    screen.desktop.welcome_once()
    assert not screen.desktop.welcome.isVisible()
    [entry] = (a for a in screen.desktop.tray.menu.actions() if a.text() == "Connect agents")
    entry.trigger()
    assert screen.desktop.welcome.isVisible()


def test_each_agent_found_has_a_button_that_connects_it(home, screen, programs):
    for name in ("claude", "codex"):
        (programs / name).touch(mode=0o700)
    window = opened(screen)
    assert list(window.agents) == ["claude-code", "codex"]
    assert window.not_found.text() == "Not found here: Gemini CLI, OpenCode."
    claude, codex = window.agents.values()
    screen.press(codex.button)
    screen.until(lambda: "trust Sayso's hooks" in said(codex))
    assert (AGENTS["codex"].is_installed(), AGENTS["claude-code"].is_installed()) == (True, False)
    assert not codex.button.isEnabled()

    screen.press(claude.button)
    screen.until(lambda: "not heard from yet" in said(claude))
    reply_of(home.hook(payload("SessionStart")))
    screen.hub.settle()
    window.close()
    opened(screen)
    screen.until(lambda: said(claude).startswith("Connected"))


def test_settings_that_cannot_be_changed_are_named_and_left_alone(home, screen, programs):
    (programs / "claude").touch(mode=0o700)
    (broken := home.user / ".claude.json").write_text("{oops")
    step = opened(screen).agents["claude-code"]
    screen.press(step.button)
    screen.until(lambda: str(broken) in said(step))
    assert (broken.read_text(), step.button.isEnabled()) == ("{oops", True)


def test_with_no_agent_it_says_what_to_do(screen, programs):
    assert "Install one" in opened(screen).not_found.text()


def test_the_tab_key_goes_down_the_page(screen, programs):
    (programs / "claude").touch(mode=0o700)
    window = opened(screen)
    screen.until(window.agents["claude-code"].button.isVisible)
    assert not isinstance(window.focusWidget(), QPushButton)
    names = []
    for _ in range(4):
        screen.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        names.append(window.focusWidget().text())
    assert names == [
        "Connect",
        "Send a test",
        "Try a demo",
        "Done",
    ]


def test_the_test_notification_says_how_it_was_shown(screen, programs):
    step = opened(screen).notification
    screen.press(step.button)
    screen.until(lambda: screen.cards)
    assert "own card" in said(step)


def test_the_demo_opens_its_request_and_reports_the_answer(screen, hub, programs):
    step = opened(screen).demo
    screen.press(step.button)
    screen.until(lambda: "waiting" in said(step))
    request = hub.opened()
    assert screen.page.list.current_id == request["id"]
    screen.press(step.button)
    hub.answer(request, "no", note="Not <b>tonight</b>")
    screen.until(lambda: "heard" in said(step))
    assert said(step) == "The sample bot heard “Denied”, with your note “Not <b>tonight</b>”."
    assert not screen.desktop.link.waiting


def test_a_demo_that_cannot_ask_says_why(home, screen, programs):
    step = opened(screen).demo
    home.paths.agent_token.write_text("wrong")
    screen.press(step.button)
    screen.until(lambda: "could not ask" in said(step))
    assert step.button.isEnabled()
