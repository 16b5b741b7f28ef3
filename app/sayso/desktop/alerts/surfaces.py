"""Putting one hub's alerts on the screen: natively where that works, else as cards."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from sayso.desktop.alerts.cards import Cards
from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.alerts.wording import Alert, Choice
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences

# Not every system tells when a notification goes, so the oldest make room.
_MAX_SHOWN_ITEMS = 200


class Surfaces(QObject):
    """All hubs share the screen, so there an alert goes by its link's key."""

    chosen = Signal(str, object)  # An alert's key, and a Choice.

    def __init__(
        self, link: HubLink, native: NativeAlerts, cards: Cards, preferences: Preferences
    ) -> None:
        super().__init__()
        self.shown: dict[str, Alert] = {}
        self._link = link
        self._native = native
        self._cards = cards
        self._preferences = preferences
        for surface in (cards, native):
            surface.chosen.connect(self._on_chosen)
            surface.closed.connect(self._on_closed)
        native.undelivered.connect(self._show_card)

    def show(self, alert: Alert) -> None:
        self.shown[alert.key] = alert
        if len(self.shown) > _MAX_SHOWN_ITEMS:
            self.remove(min(self.shown, key=lambda key: self.shown[key].stays))
        if self._preferences.current.general.native_notifications:
            self._native.show(self._on_screen(alert), with_sound=self._has_sound(alert))
        else:
            self._show_card(self._link.key(alert.key))

    def update(self, alert: Alert) -> None:
        """Change an alert's words without a sound, unless the person has closed it."""
        if self.shown.get(alert.key, alert) != alert:
            self.shown[alert.key] = alert
            if self._link.key(alert.key) in self._cards.showing:
                self._cards.add(self._on_screen(alert))
            else:
                self._native.show(self._on_screen(alert), with_sound=False)

    def remove(self, key: str) -> None:
        if self.shown.pop(key, None):
            self._native.remove(self._link.key(key))
            self._cards.remove(self._link.key(key))

    def clear(self) -> None:
        for key in list(self.shown):
            self.remove(key)

    def _on_screen(self, alert: Alert) -> Alert:
        return replace(alert, key=self._link.key(alert.key))

    def _has_sound(self, alert: Alert) -> bool:
        return self._preferences.current.general.sounds and not alert.is_quiet

    def _own(self, key_on_screen: str) -> str:
        """The alert's key, or nothing if the alert is another hub's."""
        name, _, key = key_on_screen.rpartition("/")
        return key if name == self._link.name else ""

    def _on_chosen(self, key_on_screen: str, choice: Choice) -> None:
        if key := self._own(key_on_screen):
            self.chosen.emit(key, choice)

    def _on_closed(self, key_on_screen: str) -> None:
        self.remove(self._own(key_on_screen))

    def _show_card(self, key_on_screen: str) -> None:
        if alert := self.shown.get(self._own(key_on_screen)):
            self._cards.add(self._on_screen(alert))
            if self._has_sound(alert):
                QApplication.beep()
