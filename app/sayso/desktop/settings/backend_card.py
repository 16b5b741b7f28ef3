"""Where the decision model runs. A backend is saved only once it has answered a test call."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from sayso.core.errors import SaysoError
from sayso.core.settings import Settings
from sayso.core.verdicts import ModelStatus
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import Dropdown, Entry, Toggle
from sayso.desktop.settings.credential_row import SAVED, CredentialRow, Work
from sayso.desktop.settings.page import sized
from sayso.desktop.widgets import Banner, Label, column

TABLE = "decision_model"

_EMBEDDED, _WITH_RELAY = "embedded", "typesafe"
_FALLBACK = "The built-in check holds risky calls while this backend cannot answer."
_RELAY = "For your team's hosted model."


class BackendCard(QWidget):
    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self._trying: str | None = None  # Chosen, but it has not answered yet.
        approver = link.approver

        self.backend = Dropdown("Runs on")
        self.backend.activated.connect(self._on_chosen)
        self.test = Button("Test")
        self.test.clicked.connect(self._test)
        self.privacy = Label(tone="muted", wrap=True)
        self.folder = self._entry("Model folder", "model_folder", "Fetched from Hugging Face")
        self.address = self._entry_of_backend("Address", "urls")
        self.model = self._entry_of_backend("Model", "models")
        self.key = CredentialRow(
            "key",
            lambda secret: approver.save_credential("key", secret, self._shown),
            lambda: approver.remove_credential("key", self._shown),
        )
        self.fallback = Toggle("Built-in fallback", preferences, (TABLE, "built_in_fallback"))
        self.relay_address = self._entry("Relay address", "relay_url", "https://sayso.example.com")
        self.relay_token = CredentialRow(
            "relay token",
            lambda secret: approver.save_credential("relay", secret, _WITH_RELAY),
            lambda: approver.remove_credential("relay", _WITH_RELAY),
        )
        self.key.work_wanted.connect(self._run)
        self.relay_token.work_wanted.connect(self._run_for_relay)
        self.outcome = Banner()

        card = Card(setting_row("Runs on", self.privacy, self.backend, self.test), padding=7)
        self._hosted_rows = [
            card.add_row(setting_row("Address", "", sized(self.address))),
            card.add_row(setting_row("Model", "", sized(self.model))),
        ]
        self._key_row = card.add_row(setting_row("Key", "Kept in the keyring.", sized(self.key)))
        self._hosted_rows += [card.add_row(setting_row("Fall back", _FALLBACK, self.fallback))]
        self._folder_row = card.add_row(setting_row("Model folder", "", sized(self.folder)))
        card.add_row(setting_row("Relay token", _RELAY, sized(self.relay_token)))
        self._relay_row = card.add_row(setting_row("Relay address", "", sized(self.relay_address)))
        self.relay_token.field.textEdited.connect(self._relay_row.show)
        self.setLayout(column(card, self.outcome))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._trying = None
            self.outcome.say(None)

    def show_status(self, status: ModelStatus) -> None:
        if not self.backend.count():
            for backend in status.backends:
                self.backend.addItem(backend.title, backend.name)
        shown = self._shown
        self.backend.setCurrentIndex(self.backend.findData(shown))
        for each in self._hosted_rows:
            each.setVisible(shown != _EMBEDDED)
        self._folder_row.setVisible(shown == _EMBEDDED)
        self._key_row.setVisible(status.backends[self.backend.currentIndex()].takes_key)
        if self._trying:
            self.privacy.say("Saved once it answers.", "warning")
        elif shown == _EMBEDDED:
            self.privacy.say("Nothing is sent.", "muted")
        else:
            self.privacy.say("Each job says what it sends.", "muted")
        self._show_saved(self.key, "key", shown)
        has_relay = shown == _WITH_RELAY or self._preferences.current.decision_model.relay_url
        self._relay_row.setVisible(bool(has_relay or self.relay_token.field.text()))
        # With no relay, the keyring is left alone, since asking it can open its dialog.
        self._show_saved(self.relay_token, "relay", _WITH_RELAY if has_relay else _EMBEDDED)

    @property
    def _shown(self) -> str:
        return self._trying or self._preferences.current.decision_model.backend

    def _entry(self, name: str, key: str, placeholder: str) -> Entry:
        def read(settings: Settings) -> str:
            return str(getattr(settings.decision_model, key))

        return Entry(name, self._preferences, lambda: (TABLE, key), read, placeholder)

    def _entry_of_backend(self, name: str, table: str) -> Entry:
        def read(settings: Settings) -> str:
            return str(getattr(settings.decision_model, table).get(self._shown, ""))

        return Entry(
            name, self._preferences, lambda: (TABLE, table, self._shown), read, "The usual one"
        )

    def _show_saved(self, field: CredentialRow, slot: str, backend: str) -> None:
        def show(status: ModelStatus) -> None:
            field.show_saved(status.saved.get(slot, False), status.variables.get(slot))

        if self._link.model and self._link.model.backend == backend:
            show(self._link.model)
        else:
            self._link.background.run(self._link.approver.model_status(backend), show, owner=self)

    def _on_chosen(self) -> None:
        chosen = self.backend.currentData()
        self._trying = None
        self.outcome.say(None)
        if chosen == _EMBEDDED:  # Its risk check needs nothing, so it can always answer.
            self._preferences.set((TABLE, "backend"), chosen)
        elif chosen != self._shown:
            self._trying = chosen
            self._test()
        for entry in (self.address, self.model):
            entry.follow()
        if self._link.model:
            self.show_status(self._link.model)

    def _test(self) -> None:
        for entry in (self.address, self.model, self.folder):
            if entry.isModified():
                entry.save()
        self.outcome.say("Checking…", "muted")
        backend = self._shown
        testing = self._link.approver.test_model(backend)
        then, failed = partial(self._on_answered, backend), partial(self._on_failed, backend)
        self._link.background.run(testing, then, failed, owner=self)

    def _on_answered(self, backend: str, _: None) -> None:
        if backend == self._shown:
            if self._trying:
                self._trying = None
                self._preferences.set((TABLE, "backend"), backend)
            self.outcome.say("The backend answers.", "good")

    def _on_failed(self, backend: str, error: SaysoError) -> None:
        if backend == self._shown:
            self.outcome.say(str(error), "danger")

    def _run_for_relay(self, work: Work, success: str) -> None:
        is_unused = self._shown != _WITH_RELAY and success == SAVED
        self._run(work, success + " To use it, choose the relay under “Runs on”." * is_unused)

    def _run(self, work: Work, success: str) -> None:
        def on_done(_: None) -> None:
            self.outcome.say(success, "good")
            if self._trying:
                self._test()

        self.outcome.say("Checking…", "muted")
        self._link.background.run(work, on_done, partial(self._on_failed, self._shown), owner=self)
