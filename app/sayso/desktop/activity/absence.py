"""When the person was last away from the main window."""

import time
from datetime import UTC, datetime, timedelta

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from sayso.desktop.preferences import TrayState

MIN_ABSENCE_SECONDS = 300
FIRST_PERIOD = timedelta(days=1)  # Stands in until there has been an absence.

_SAVE_SECONDS = 30
_INPUTS = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel)


class Absence(QObject):
    """The person is there when they turn to the window, or press something in it."""

    ended = Signal()

    def __init__(self, memory: TrayState, window: QWidget) -> None:
        super().__init__(window)
        self._memory = memory
        self._window = window
        window.installEventFilter(self)

    @property
    def period(self) -> tuple[datetime, datetime] | None:
        left, returned = self._memory.number("away/from"), self._memory.number("away/to")
        if not left:
            return None
        return datetime.fromtimestamp(left, UTC), datetime.fromtimestamp(returned, UTC)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._window and event.type() == QEvent.Type.Show:
            self._window.windowHandle().installEventFilter(self)  # It gets all input first.
        elif event.type() in (*_INPUTS, QEvent.Type.WindowActivate):
            self._note_presence()
        return False

    def _note_presence(self) -> None:
        last, now = self._memory.number("away/seen"), time.time()
        if abs(now - last) >= _SAVE_SECONDS:
            self._memory.keep("away/seen", now)
        if last and now - last >= MIN_ABSENCE_SECONDS:
            self._memory.keep("away/from", last)
            self._memory.keep("away/to", now)
            self.ended.emit()
