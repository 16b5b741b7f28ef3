"""Keeping typing that was meant for another program out of a window that opened by itself.

A Wayland compositor gives the keyboard to every new window, whatever the window asks for. Tab, Tab,
Space, typed in a terminal a moment too late, would then press a button.
"""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

# An accepted ShortcutOverride keeps the window's shortcuts and mnemonics from firing.
_KEY_EVENTS = (QEvent.Type.KeyPress, QEvent.Type.KeyRelease, QEvent.Type.ShortcutOverride)
_POINTER_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin)
_UNLOCKING_KEY = Qt.Key.Key_F6  # No part of ordinary typing.

HOW_TO_UNLOCK = "Click or press F6 to use the keyboard"


class KeyLock(QObject):
    """While it is locked, no key reaches the window or anything in it."""

    changed = Signal(bool)  # Whether it is locked.

    def __init__(self, window: QWidget, *, person_can_unlock: bool) -> None:
        super().__init__(window)
        self._window = window
        self._person_can_unlock = person_can_unlock

    def lock(self) -> None:
        self._window.winId()  # Creates the native window, which gets each key before any widget.
        self._window.windowHandle().installEventFilter(self)
        self.changed.emit(True)

    def unlock(self) -> None:
        if native := self._window.windowHandle():
            native.removeEventFilter(self)
        self.changed.emit(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._person_can_unlock and _unlocks(event):
            self.unlock()
        if event.type() in _KEY_EVENTS:
            event.accept()
            return True
        return False


def _unlocks(event: QEvent) -> bool:
    if isinstance(event, QKeyEvent):
        return event.type() == QEvent.Type.KeyPress and event.key() == _UNLOCKING_KEY
    return event.type() in _POINTER_PRESSES
