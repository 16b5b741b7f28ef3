"""When the tray repeats the alert of a request that is still unanswered."""

import time
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from sayso.core.events import Item
from sayso.core.reminders import gap_after
from sayso.core.requests import Request

# A timer does not count the time that the machine was suspended, so none is trusted for long.
_MAX_SLEEP_SECONDS = 30
_HANDED_OVER = float("inf")


@dataclass
class _Reminder:
    request: Request
    alerts: int = 0
    due_at: float = _HANDED_OVER


class Reminders(QObject):
    """A gap begins with an alert, so a reminder that a pause holds up is not followed by more."""

    due = Signal(object)  # A list of requests.

    def __init__(self) -> None:
        super().__init__()
        self._reminders: dict[str, _Reminder] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.review)

    def note_alert(self, item: Item) -> None:
        if isinstance(item, Request):
            reminder = self._reminders.setdefault(item.id, _Reminder(item))
            reminder.alerts += 1
            reminder.due_at = time.time() + gap_after(reminder.alerts).total_seconds()
            self._timer.start(0)

    def adopt(self, item: Item) -> None:
        """For what was announced before the tray started."""
        if item.id not in self._reminders:
            self.note_alert(item)

    def forget(self, item_id: str) -> None:
        self._reminders.pop(item_id, None)

    def review(self) -> None:
        now = time.time()
        self._reminders = {  # While the hub is away, no event tells of an expiry.
            key: each
            for key, each in self._reminders.items()
            if each.request.expires_at.timestamp() > now
        }
        due = [each for each in self._reminders.values() if each.due_at <= now]
        for reminder in due:
            reminder.due_at = _HANDED_OVER
        if self._reminders:
            left = min(each.due_at for each in self._reminders.values()) - now
            self._timer.start(int(min(left, _MAX_SLEEP_SECONDS) * 1_000) + 1)
        if due:
            self.due.emit([reminder.request for reminder in due])
