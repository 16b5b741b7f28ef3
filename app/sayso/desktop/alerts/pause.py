"""Pause and quiet hours. Both delay alerts, and never drop them.

The hub holds the pause, for the phone and the person's other trays. The tray keeps a copy, so that
pausing works while the hub is away, and the hub is told when it is back.
"""

import time
from datetime import UTC, datetime, timedelta

from PySide6.QtCore import QObject, QTimer, Signal

from sayso.core.events import Event, EventKind
from sayso.core.reminders import PAUSE_SUBJECT, UNTIL_RESUMED
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences, TrayState

# A timer does not count the time that the machine was suspended, so none is trusted for long.
_MAX_SLEEP_MS = 30_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FOR_EVER = UNTIL_RESUMED.timestamp()


class Pause(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, memory: TrayState) -> None:
        super().__init__()
        self._preferences = preferences
        self._memory = memory
        self._until = memory.number("paused_until")
        self._link: HubLink | None = None
        self._is_calling = self._is_stale = False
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
        if self._until >= _FOR_EVER:
            return "Paused"
        if self.is_paused:
            return f"Paused until {time.strftime('%H:%M', time.localtime(self._until))}"
        return f"Quiet until {until:%H:%M}" if (until := self._quiet_until()) else ""

    def share_through(self, link: HubLink) -> None:
        self._link = link
        link.caught_up.connect(self._agree_with_hub)
        link.event_seen.connect(self._on_event)

    def begin(self, seconds: float) -> None:
        self._memory.keep("pause_is_untold", 1)
        self._set(time.time() + seconds if seconds else 0)
        self._agree_with_hub()

    def resume(self) -> None:
        self.begin(0)

    def _set(self, until: float) -> None:
        self._until = min(until, _FOR_EVER)
        self._memory.keep("paused_until", self._until)
        self._review()

    def _on_event(self, event: Event) -> None:
        if (event.kind, event.subject) == (EventKind.CHANNELS_CHANGED, PAUSE_SUBJECT):
            self._agree_with_hub()

    def _agree_with_hub(self) -> None:
        """One call at a time, so that a pause and a resume cannot overtake each other."""
        if self._link is None or self._is_calling:
            self._is_stale = True
            return
        self._is_calling, self._is_stale = True, False
        approver, run = self._link.approver, self._link.background.run
        if self._memory.number("pause_is_untold"):
            # Not `fromtimestamp`, which on Windows ends in the year 3001.
            telling = approver.pause(_EPOCH + timedelta(seconds=(told := self._until)))
            run(telling, lambda _: self._on_told(told), self._on_call_ended)
        else:
            run(approver.paused_until(), self._on_heard, self._on_call_ended)

    def _on_told(self, until: float) -> None:
        if until == self._until:
            self._memory.keep("pause_is_untold", 0)
        self._on_call_ended()

    def _on_heard(self, until: datetime | None) -> None:
        if not self._memory.number("pause_is_untold"):
            self._set(until.timestamp() if until else 0)
        self._on_call_ended()

    def _on_call_ended(self, _: object = None) -> None:
        self._is_calling = False
        if self._is_stale:
            self._agree_with_hub()

    def _quiet_until(self) -> datetime | None:
        return self._preferences.current.general.quiet_until(datetime.now().astimezone())

    def _review(self) -> None:
        if self.is_paused:
            self._timer.start(int(min((self._until - time.time()) * 1_000, _MAX_SLEEP_MS)) + 1)
        elif self._preferences.current.general.quiet_hours:
            self._timer.start(_MAX_SLEEP_MS)
        if self.description != self._described:
            self._described = self.description
            self.changed.emit()
