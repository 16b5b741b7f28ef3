"""Putting one hub's alerts on the screen: natively where that works, else as cards."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from sayso.desktop.alerts.cards import Cards
from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.alerts.wording import Alert, Choice
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences

# Nothing ever takes a `done` away, so the oldest make room.
_MAX_SHOWN_ITEMS = 200


class Surfaces(QObject):
    """All hubs share the screen, so there an alert goes by its link's key."""

    chosen = Signal(str, object)  # An alert's key, and a Choice.

    def __init__(
        self, link: HubLink, native: NativeAlerts, cards: Cards, preferences: Preferences
    ) -> None:
        super().__init__()
        self.cards = cards
        self.shown: dict[str, Alert] = {}
        self._link = link
        self._native = native
        self._preferences = preferences
        cards.chosen.connect(self._on_chosen)
        native.chosen.connect(self._on_chosen)
        native.undelivered.connect(self._show_card)

    def show(self, alert: Alert) -> None:
        self.shown[alert.key] = alert
        if len(self.shown) > _MAX_SHOWN_ITEMS:
            self.remove(min(self.shown, key=lambda key: self.shown[key].stays))
        general = self._preferences.current.general
        on_screen = replace(alert, key=self._link.key(alert.key))
        if general.native_notifications:
            self._native.show(on_screen, with_sound=general.sounds)
        else:
            self._show_card(on_screen)

    def remove(self, key: str) -> None:
        if self.shown.pop(key, None):
            self._native.remove(self._link.key(key))
            self.cards.remove(self._link.key(key))

    def clear(self) -> None:
        for key in list(self.shown):
            self.remove(key)

    def _own(self, key_on_screen: str) -> str | None:
        name, _, key = key_on_screen.rpartition("/")
        return key if name == self._link.name else None

    def _on_chosen(self, key_on_screen: str, choice: Choice) -> None:
        if key := self._own(key_on_screen):
            self.chosen.emit(key, choice)

    def _show_card(self, alert: Alert) -> None:
        if self._own(alert.key) in self.shown:
            self.cards.show(alert)
            if self._preferences.current.general.sounds and not alert.is_quiet:
                QApplication.beep()
