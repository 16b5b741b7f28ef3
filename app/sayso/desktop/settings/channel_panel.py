"""One channel in Settings → Phone: its switch, its server, its token and its pairing."""

import io
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from sayso.core.phone import CHANNELS, Channel, ChannelStatus, Invitation
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import Entry, Toggle
from sayso.desktop.settings.credential_row import CredentialRow
from sayso.desktop.settings.page import sized
from sayso.desktop.widgets import (
    Banner,
    Label,
    Paragraph,
    Tone,
    column,
    emphasised,
    named,
    row,
)

T = TypeVar("T")


class InvitationView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.code = named("The address as a QR code", QLabel())
        self.address = Paragraph("")
        self.address.setFont(emphasised(self.address.font()))
        self.advice = Paragraph("")
        self.copy = Button("Copy the address", is_small=True)
        self.copy.clicked.connect(self._on_copy)
        words = column(self.address, self.advice, row(self.copy, None), None)
        self.setLayout(row(self.code, words, spacing=12))
        self.hide()

    def present(self, invitation: Invitation) -> None:
        self.code.setPixmap(_qr_code(invitation.address))
        self.address.setPlainText(invitation.address)
        ends = invitation.expires_at.astimezone()
        self.advice.setPlainText(f"{invitation.advice} The code works until {ends:%H:%M}.")
        self.show()

    def dismiss(self) -> None:
        self.hide()
        for part in (self.code, self.address, self.advice):
            part.clear()

    def _on_copy(self) -> None:
        QGuiApplication.clipboard().setText(self.address.toPlainText())


class ChannelPanel(QWidget):
    def __init__(self, channel: Channel, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._channel = channel
        self._link = link
        self._is_pairing = False
        approver, table = link.approver, ("phone", channel.value)
        self.switch = Toggle(
            channel.label, preferences, (*table, "enabled"), lambda s: s.phone.of(channel).enabled
        )
        self.server = Entry(
            f"{channel.label} server",
            preferences,
            lambda: (*table, "url"),
            lambda settings: settings.phone.of(channel).url,
            CHANNELS[channel].default_url,
        )
        self.token = CredentialRow(
            f"{channel.label} token",
            partial(approver.save_channel_token, channel),
            partial(approver.remove_channel_token, channel),
        )
        self.token.work_wanted.connect(self._on_token_work)
        self.summary = Label(wrap=True)
        self.pair = named(f"Pair a phone through {channel.label}", Button("Pair a phone"))
        self.pair.clicked.connect(self._on_pair)
        self.unpair = named(f"Unpair {channel.label}", Button("Unpair"))
        self.unpair.clicked.connect(self._on_unpair)
        self.invitation = InvitationView()
        self.outcome = Banner()

        card, is_local = Card(), approver.hub.is_local
        name = "Phone" if is_local else channel.label
        pairing = column(setting_row(name, self.summary, self.unpair, self.pair), self.invitation)
        self._details: list[QWidget] = []
        if is_local:
            card.add_row(setting_row(channel.label, CHANNELS[channel].setup_advice, self.switch))
            server = setting_row("Server", "", sized(self.server))
            token = setting_row(CHANNELS[channel].token_name, "", sized(self.token))
            self._details = [card.add_row(each) for each in (server, token, pairing)]
        else:  # Another machine's hub has its own settings.
            card.add_row(pairing)
        for each in self._details:
            each.hide()
        self.setLayout(column(card, self.outcome))

    def show_status(self, status: ChannelStatus) -> None:
        for each in self._details:
            each.setVisible(status.is_on)
        self.token.show_saved(status.has_token, status.token_variable)
        tone: Tone = "warning" if status.trouble else "good" if status.is_paired else "muted"
        self.summary.say(status.summary, tone)
        self.pair.setText("Pair another" if status.is_paired else "Pair a phone")
        self.unpair.setVisible(status.is_paired or status.is_pairing)
        if self._is_pairing and not status.is_pairing:
            self.invitation.dismiss()
        self._is_pairing = status.is_pairing

    def _on_token_work(self, work: Coroutine[Any, Any, None], success: str) -> None:
        self._run(work, lambda _: self.outcome.say(success, "good"))

    def _on_pair(self) -> None:
        self._run(self._link.approver.pair(self._channel), self.invitation.present)

    def _on_unpair(self) -> None:
        self._run(self._link.approver.unpair(self._channel), lambda _: self.invitation.dismiss())

    def _run(self, work: Coroutine[Any, Any, T], then: Callable[[T], None]) -> None:
        def on_done(result: T) -> None:
            self.outcome.say(None)
            then(result)

        self.outcome.say("One moment…", "muted")
        self._link.background.run(
            work, on_done, lambda error: self.outcome.say(str(error), "danger"), owner=self
        )


def _qr_code(text: str) -> QPixmap:
    import segno

    picture, pixmap = io.BytesIO(), QPixmap()
    segno.make_qr(text).save(picture, kind="png", scale=3)
    pixmap.loadFromData(picture.getvalue())
    return pixmap
