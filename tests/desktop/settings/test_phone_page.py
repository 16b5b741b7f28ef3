import re
from contextlib import closing

import pytest
from PySide6.QtGui import QGuiApplication

from sayso.core.phone import Channel
from tests.support.keyrings import Keyring, files_holding
from tests.support.ntfy import NtfyPhone, NtfyServer
from tests.support.telegram import TOKEN, TelegramPhone, TelegramServer


@pytest.fixture(scope="module")
def keyring():
    with closing(Keyring()) as keyring:
        yield keyring


@pytest.fixture
def page(screen):
    screen.desktop.show_settings()
    window = screen.desktop.settings
    window.go_to("Phone")
    window.phone.delay.setValue(0)
    window.phone.delay.editingFinished.emit()
    return window.phone


def switched_on(screen, panel, server):
    panel.server.setText(server.url)
    panel.server.save()
    panel.switch.click()
    screen.until(panel.pair.isVisible)
    return panel


def save(screen, panel, token):
    panel.token.field.setText(token)
    screen.press(panel.token.save)
    screen.until(lambda: "moment" not in panel.outcome.text)
    return panel.outcome.text


def invited(screen, panel):
    screen.press(panel.pair)
    screen.until(panel.invitation.isVisible)
    assert not panel.invitation.code.pixmap().isNull()
    screen.press(panel.invitation.copy)
    code = re.search("“(pair .+?)”", panel.invitation.advice.toPlainText())[1]
    return QGuiApplication.clipboard().text(), code


def test_telegram_is_set_up_with_the_real_keyring(screen, page, hub, keyring, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", *keyring.environment.values())
    with closing(TelegramServer()) as server:
        panel = switched_on(screen, page.panels[Channel.TELEGRAM], server)
        assert "@BotFather" in save(screen, panel, "../getMe")
        assert "Not saved: Telegram said: Unauthorized" in save(screen, panel, "1:wrong")
        assert "saved in the keyring" in save(screen, panel, TOKEN)
        phone = TelegramPhone(server, 1001)
        phone.send(invited(screen, panel)[1])
        screen.until(lambda: panel.summary.text() == "Paired")
        assert phone.receive(hub.ask()["id"])
        assert not files_holding(TOKEN, hub.home.folder)

        screen.press(panel.token.remove)
        screen.until(lambda: panel.summary.text() == "No phone is paired")


def test_ntfy_is_set_up_on_a_server_that_wants_a_token(screen, page, hub, keyring, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", *keyring.environment.values())
    with closing(NtfyServer(protected=True)) as server:
        panel = switched_on(screen, page.panels[Channel.NTFY], server)
        screen.press(panel.pair)
        screen.until(lambda: "needs an access token" in panel.outcome.text)
        assert "Not saved" in save(screen, panel, "tk_" + "x" * 29)
        assert "saved in the keyring" in save(screen, panel, server.token)
        address, code = invited(screen, panel)
        screen.until(lambda: panel.summary.text() == "Waiting for your phone…")
        phone = NtfyPhone(server, address)
        phone.send(code)
        screen.until(lambda: panel.summary.text() == "Paired")
        assert not panel.invitation.isVisible()

        request = hub.ask()
        assert not phone.receive(request["id"])["buttons"]
        assert "Allowed" in phone.send(f"{request['id']} yes")
        assert server.token not in str(phone.letters())
        for secret in (server.token, address[-32:]):
            assert not files_holding(secret, hub.home.folder)

        screen.press(panel.unpair)
        screen.until(lambda: panel.summary.text() == "No phone is paired")


def test_a_token_from_the_environment_is_not_shown_as_saved(screen, page, monkeypatch):
    monkeypatch.setenv("SAYSO_TELEGRAM_TOKEN", TOKEN)
    with closing(TelegramServer()) as server:
        token = switched_on(screen, page.panels[Channel.TELEGRAM], server).token
        assert token.field.placeholderText() == "Set by SAYSO_TELEGRAM_TOKEN"
        assert (token.field.isReadOnly(), token.remove.isEnabled()) == (True, False)


def test_with_no_keyring_nothing_is_paired_and_the_page_says_why(screen, page, hub):
    with closing(TelegramServer()) as server:
        panel = switched_on(screen, page.panels[Channel.TELEGRAM], server)
        assert "no keyring" in save(screen, panel, TOKEN)
        screen.press(panel.pair)
        screen.until(lambda: "SAYSO_TELEGRAM_TOKEN" in panel.outcome.text)
        assert not files_holding(TOKEN, hub.home.folder)
