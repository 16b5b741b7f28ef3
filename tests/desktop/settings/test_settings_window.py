import configparser
import shlex
from contextlib import closing
from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox

from sayso.core.errors import Unavailable
from sayso.decider.jobs import JOBS
from sayso.system.programs import installed_program
from tests.support.keyrings import files_holding
from tests.support.screens import texts
from tests.support.systemone import SystemOneServer


@pytest.fixture
def window(screen):
    screen.desktop.show_settings()
    return screen.desktop.settings


def test_the_native_switch_is_off_while_nothing_gets_through(screen, window, monkeypatch):
    asked = []

    async def check(*, may_ask):
        asked.extend([True] * may_ask)
        raise Unavailable("it is not allowed")

    screen.until(lambda: screen.desktop.native._notifier)
    monkeypatch.setattr(screen.desktop.native._notifier, "check", check)
    page = window.general
    screen.until(lambda: "own cards" in page.native_note.text())
    assert (page.native.isChecked(), asked) == (False, [])
    page.native.click()
    screen.until(lambda: asked)
    assert not page.native.isChecked()


def test_the_native_switch_is_checked_again_when_the_window_opens(screen, window, monkeypatch):
    async def check(*, may_ask):
        pass

    window.close()
    screen.until(lambda: screen.desktop.native._notifier)
    monkeypatch.setattr(screen.desktop.native._notifier, "check", check)
    window.present()
    screen.until(window.general.native.isChecked)


def test_start_at_login_writes_and_removes_a_desktop_entry(window, home):
    entry = home.user / ".config" / "autostart" / "sayso.desktop"
    window.general.at_login.click()
    parsed = configparser.ConfigParser(interpolation=None)
    parsed.read(entry)
    assert shlex.split(parsed["Desktop Entry"]["Exec"])[-1] == str(installed_program("sayso"))
    window.general.at_login.click()
    assert not entry.exists()


def test_mute_and_hide_do_not_undo_each_other(screen, window, hub):
    name = 'Claude Code · a.b "c"'
    hub.ask(bot=name)
    window.go_to("Bots")
    screen.until(lambda: name in window.bots.rows)
    line, bot = window.bots.rows[name], lambda: screen.desktop.preferences.current.bot(name)
    line.mute.click()
    line.hidden.click()
    assert (bot().muted, bot().hidden, line.isVisible()) == (True, True, False)
    window.bots.show_hidden.click()
    line.hidden.click()
    assert (bot().muted, bot().hidden, line.isVisible()) == (True, False, True)


def test_each_job_has_a_toggle_that_the_hub_obeys_at_once(screen, window, hub):
    def risk():
        return hub.bot.post("/v1/jobs/riskCheck", json={"state": {"action": "rm -rf ~"}}).json()

    assert risk()["result"] == "hold"
    hub.settle()
    window.go_to("Decision model")
    screen.until(lambda: "1 this week" in texts(window.model))
    assert list(window.model.jobs) == list(JOBS)
    assert "Nothing is sent" in texts(window.model)
    assert window.model.card.relay_token.field.isVisible()
    for switch in (window.model.jobs["riskCheck"].switch, window.model.master):
        screen.press(switch)
        assert risk()["result"] == "pass"
        switch.click()
        assert risk()["result"] == "hold"


def test_a_broken_file_is_named_with_its_line_and_never_overwritten(screen, window, home):
    home.paths.settings.write_text(broken := "# Mine\n[general]\nsounds = maybe\n")
    screen.until(lambda: "line 3" in window.banner.text)
    window.general.quiet.click()
    assert "Not saved" in window.banner.text
    assert (window.general.quiet.isChecked(), home.paths.settings.read_text()) == (False, broken)


def test_a_key_is_never_shown_again_and_with_no_keyring_is_not_kept(screen, window, home):
    with closing(SystemOneServer()) as server:
        home.set("decision_model.backend", "typesafe")
        home.set("decision_model.urls.typesafe", server.url)
        page = window.model.card
        window.go_to("Decision model")
        screen.until(lambda: f"to {server.url.removeprefix('http://')}" in texts(window.model))
        screen.qtbot.keyClicks(page.key.field, "ts-very-secret")
        screen.press(page.key.save)
        assert (page.key.field.text(), page.key.field.isUndoAvailable()) == ("", False)
        screen.until(lambda: "keyring" in page.outcome.text and "saved in" not in page.outcome.text)
    assert not page.key.remove.isEnabled()
    assert files_holding("ts-very-secret", home.folder) == []


def choose(dropdown, value):
    dropdown.setCurrentIndex(dropdown.findData(value))
    dropdown.activated.emit(dropdown.currentIndex())


@pytest.fixture
def card(screen, window):
    window.go_to("Decision model")
    screen.until(window.model.card.backend.count)
    return window.model.card


def test_a_backend_is_saved_only_once_it_has_answered(screen, hub, card):
    def in_force():
        return hub.person.get("/v1/model").json()["backend"]

    hub.home.set("decision_model.urls.ollama", f"{hub.url}/not-a-model")
    for backend, why in (("typesafe", "has no key"), ("ollama", "404")):
        choose(card.backend, backend)
        screen.until(lambda why=why: why in card.outcome.text)
        assert (in_force(), card.backend.currentData()) == ("embedded", backend)
    with closing(SystemOneServer()) as server:
        card.address.setText(server.url)
        card.address.save()
        screen.press(card.test)
        screen.until(lambda: in_force() == "ollama")
    choose(card.backend, "embedded")
    assert in_force() == "embedded"


def test_the_wheel_changes_no_setting(screen, window, home, card):
    home.set("general.quiet_hours", "22:00-07:00")
    screen.until(window.general.quiet.isChecked)
    before = home.paths.settings.read_text()
    boxes = window.findChildren(QAbstractSpinBox) + window.findChildren(QComboBox)
    assert len(boxes) >= 10
    for box in boxes:
        shown = box.currentText if isinstance(box, QComboBox) else box.text
        was = shown()
        box.setFocus()
        for notch in (-120, -120, 120):
            turn = (QPoint(), QPoint(0, notch), Qt.MouseButton.NoButton)
            rest = (Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
            QApplication.sendEvent(box, QWheelEvent(QPointF(5, 5), QPointF(), *turn, *rest))
            assert shown() == was
    assert home.paths.settings.read_text() == before


def test_the_guarding_page_saves_what_the_hub_and_the_hook_read(screen, window):
    window.go_to("Guarding")
    page = window.guarding
    page.trust.click()
    page.copies.click()
    choose(page.when_unchecked, "deny")
    page.wait.setValue(25)
    page.wait.editingFinished.emit()
    saved = screen.desktop.preferences.current
    assert (saved.decision_model.trust_my_orders, saved.copies.enabled) == (False, False)
    assert (saved.general.when_unchecked, saved.general.agent_timeout) == ("deny", 1_500)


def test_with_no_model_runtime_the_page_says_which_jobs_need_it(screen, window, monkeypatch):
    monkeypatch.setattr("sayso.hub.model.service.find_spec", lambda _: None)
    window.go_to("Decision model")
    screen.until(lambda: "onnxruntime, is missing" in window.model.trouble.text)
    working = [name for name, job in window.model.jobs.items() if "needs" not in job.usage.text()]
    assert working == ["riskCheck", "stuckCheck"]


def test_a_shortcut_is_recorded_and_a_bare_key_is_refused(screen, window):
    row, held = window.general.shortcut, Qt.KeyboardModifier
    for modifiers in (held.ControlModifier | held.MetaModifier, held.ShiftModifier):
        screen.qtbot.keyClick(row.keys, Qt.Key.Key_K, modifiers)
        screen.until(lambda: row.keys.keySequence().toString() == "Meta+Ctrl+K")
        assert screen.desktop.preferences.current.general.shortcut == "Ctrl+Super+K"
    assert row.note.text().startswith("A shortcut is Ctrl, Alt or Super with")
    row.switch.click()
    assert screen.desktop.preferences.current.general.shortcut == ""


def test_the_tab_key_goes_from_the_sidebar_down_the_page(screen, window, card):
    screen.until(lambda: window.model.jobs)
    QApplication.processEvents()
    window.sidebar.setFocus()
    reached = []
    for _ in range(17):
        screen.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.append(window.focusWidget())
    heights = [
        each.mapTo(window.model.card.parentWidget(), each.rect().center()).y() for each in reached
    ]
    assert all(below > above - 5 for above, below in pairwise(heights))
    assert {job.switch for job in window.model.jobs.values()} <= set(reached)
