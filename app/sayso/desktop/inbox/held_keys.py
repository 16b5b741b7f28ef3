"""Keeping a shortcut that is held down from answering one request after another."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

_MAX_REPEAT_GAP_MS = 1


class HeldKeyFilter(QObject):
    """Drops the repeats of a key that is held with Alt.

    X11 repeats a key as a release and a press at the same moment, and Qt does not always mark
    those as repeats.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._released = (0, 0)  # The key, and when.
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._window:
            if event.type() == QEvent.Type.Show:
                self._window.windowHandle().installEventFilter(self)  # It gets each key first.
            return False
        if not (
            isinstance(event, QKeyEvent) and event.modifiers() & Qt.KeyboardModifier.AltModifier
        ):
            return False
        if event.type() == QEvent.Type.KeyRelease:
            self._released = event.key(), event.timestamp()
            return False
        key, at = self._released
        follows_at_once = event.key() == key and 0 <= event.timestamp() - at <= _MAX_REPEAT_GAP_MS
        if is_repeat := event.isAutoRepeat() or follows_at_once:
            event.accept()  # An accepted ShortcutOverride fires no shortcut.
        return is_repeat
