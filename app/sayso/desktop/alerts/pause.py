"""Pause and quiet hours. Both delay alerts, and never drop them."""

import time
from datetime import datetime

from PySide6.QtCore import QObject, QTimer, Signal

from sayso.desktop.preferences import Memory, Preferences

# A timer does not count the time that the machine was suspended, so none is trusted for long.
_LONGEST_SLEEP_MS = 30_000


class Pause(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, memory: Memory) -> None:
        super().__init__()
        self._preferences = preferences
        self._memory = memory
        self._until = memory.number("paused_until")
        self._described = self.description
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._review)
        preferences.changed.connect(self._review)
        self._review()

    @property
    def is_paused(self) -> bool:
        return time.time() < self._until

    @property
    def holds_alerts(self) -> bool:
        return self.is_paused or self._quiet_until() is not None

    @property
    def description(self) -> str:
        if self._until == float("inf"):
            return "Paused"
        if self.is_paused:
            return f"Paused until {time.strftime('%H:%M', time.localtime(self._until))}"
        return f"Quiet until {until:%H:%M}" if (until := self._quiet_until()) else ""

    def begin(self, seconds: float) -> None:
        self._until = time.time() + seconds
        self._memory.keep("paused_until", self._until)
        self._review()

    def resume(self) -> None:
        self.begin(0)

    def _quiet_until(self) -> datetime | None:
        return self._preferences.current.general.quiet_until(datetime.now().astimezone())

    def _review(self) -> None:
        if self.is_paused:
            self._timer.start(int(min((self._until - time.time()) * 1_000, _LONGEST_SLEEP_MS)) + 1)
        elif self._preferences.current.general.quiet_hours:
            self._timer.start(_LONGEST_SLEEP_MS)
        if self.description != self._described:
            self._described = self.description
            self.changed.emit()
