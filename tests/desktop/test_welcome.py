"""The page of the first start."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from sayso.agents import AGENTS
from sayso.desktop.settings.agent_list import AgentRow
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
    screen.until(lambda: "Looking" not in window.agents.others.text())
    return window


def said(step):
    return step.note.toPlainText() if isinstance(step, AgentRow) else step.note.text()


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


def test_each_agent_found_is_connected_followed_live_and_disconnected(home, screen, programs):
    for name in ("claude", "codex"):
        (programs / name).touch(mode=0o700)
    agents = opened(screen).agents
    assert [name for name, row in agents.rows.items() if row.isVisible()] == [
        "claude-code",
        "codex",
    ]
    assert agents.others.text().startswith("Not found here: Gemini CLI, OpenCode")
    claude, codex = agents.rows["claude-code"], agents.rows["codex"]
    screen.press(agents.connect_all)
    screen.until(lambda: "trust Sayso's hooks" in said(codex) and "Set up" in said(claude))
    assert not codex.connect_button.isVisible()

    reply_of(home.hook(payload("SessionStart")))
    screen.until(lambda: said(claude).startswith("Connected"))
    screen.press(codex.disconnect_button)
    screen.until(codex.connect_button.isVisible)
    assert (AGENTS["codex"].is_installed(), AGENTS["claude-code"].is_installed()) == (False, True)


def test_settings_that_cannot_be_changed_are_named_and_left_alone(home, screen, programs):
    (programs / "claude").touch(mode=0o700)
    (broken := home.user / ".claude.json").write_text("{oops")
    agents = opened(screen).agents
    row = agents.rows["claude-code"]
    screen.press(row.connect_button)
    screen.until(lambda: str(broken) in said(row))
    (programs / "codex").touch(mode=0o700)
    screen.until(agents.rows["codex"].isVisible)  # The list has been read again.
    assert str(broken) in said(row)
    assert (broken.read_text(), row.connect_button.isVisible()) == ("{oops", True)


def test_with_no_agent_it_says_what_to_do(screen, programs):
    assert "Install one" in opened(screen).agents.others.text()


def test_the_tab_key_goes_down_the_page(screen, programs):
    (programs / "claude").touch(mode=0o700)
    window = opened(screen)
    assert not isinstance(window.focusWidget(), QPushButton)
    names = []
    for _ in range(5):
        screen.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        names.append(window.focusWidget().text() or window.focusWidget().accessibleName())
    assert names == ["Connect", "Send a test", "Try a demo", "Start at login", "Done"]


def test_the_test_notification_says_how_it_was_shown(screen, programs):
    step = opened(screen).notification
    screen.press(step.control)
    screen.until(lambda: screen.cards)
    assert "own card" in said(step)


def test_the_demo_opens_its_request_and_reports_the_answer(screen, hub, programs):
    step = opened(screen).demo
    screen.press(step.control)
    screen.until(lambda: "waiting" in said(step))
    request = hub.opened()
    assert screen.page.list.current_id == request["id"]
    screen.press(step.control)
    hub.answer(request, "no", note="Not <b>tonight</b>")
    screen.until(lambda: "heard" in said(step))
    assert said(step) == "The sample bot heard “Denied”, with your note “Not <b>tonight</b>”."
    assert not screen.desktop.link.waiting


def test_a_demo_that_cannot_ask_says_why(home, screen, programs):
    step = opened(screen).demo
    home.paths.agent_token.write_text("wrong")
    screen.press(step.control)
    screen.until(lambda: "could not ask" in said(step))
    assert step.control.isEnabled()
