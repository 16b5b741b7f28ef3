import configparser
import shlex
from contextlib import closing

import pytest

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
    screen.until(lambda: "not showing" in page.native_note.text())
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
    window.tabs.setCurrentWidget(window.bots)
    screen.until(lambda: name in window.bots.lines)
    line, bot = window.bots.lines[name], lambda: screen.desktop.preferences.current.bot(name)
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
    window.tabs.setCurrentWidget(window.model)
    screen.until(lambda: "1 this week" in texts(window.model))
    assert list(window.model.jobs) == list(JOBS)
    assert "sends nothing" in window.model.jobs["riskCheck"].about.text()
    for switch in (window.model.jobs["riskCheck"].switch, window.model.master):
        switch.click()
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
        page = window.model
        window.tabs.setCurrentWidget(page)
        screen.until(page.key.isVisible)
        assert server.url.removeprefix("http://") in page.jobs["riskCheck"].about.text()
        screen.qtbot.keyClicks(page.key.field, "ts-very-secret")
        screen.press(page.key.save)
        assert (page.key.field.text(), page.key.field.isUndoAvailable()) == ("", False)
        screen.until(lambda: "keyring" in page.outcome.text and "saved in" not in page.outcome.text)
    assert not page.key.remove.isEnabled()
    assert files_holding("ts-very-secret", home.folder) == []
