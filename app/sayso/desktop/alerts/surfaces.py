"""Putting an alert on the screen: natively where that works, else as a card."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from sayso.desktop.alerts.cards import Cards
from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.alerts.wording import Alert
from sayso.desktop.preferences import Preferences

# Nothing ever takes a `done` away, so the oldest make room.
_MOST_SHOWN = 200


class Surfaces(QObject):
    chosen = Signal(str, object)  # An alert's key, and a Choice.

    def __init__(self, native: NativeAlerts, preferences: Preferences) -> None:
        super().__init__()
        self.cards = Cards()
        self.shown: dict[str, Alert] = {}
        self._native = native
        self._preferences = preferences
        self.cards.chosen.connect(self.chosen)
        native.chosen.connect(self.chosen)
        native.undelivered.connect(self._show_card)

    def show(self, alert: Alert) -> None:
        self.shown[alert.key] = alert
        if len(self.shown) > _MOST_SHOWN:
            self.remove(min(self.shown, key=lambda key: self.shown[key].stays))
        general = self._preferences.current.general
        if general.native_notifications:
            self._native.show(alert, with_sound=general.sounds)
        else:
            self._show_card(alert)

    def remove(self, key: str) -> None:
        if self.shown.pop(key, None):
            self._native.remove(key)
            self.cards.remove(key)

    def _show_card(self, alert: Alert) -> None:
        if alert.key in self.shown:
            self.cards.show(alert)
            if self._preferences.current.general.sounds and not alert.is_quiet:
                QApplication.beep()
