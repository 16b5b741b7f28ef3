"""Keeping typing that was meant for another program out of a window that opened by itself.

A Wayland compositor gives the keyboard to every new window, whatever the window asks for. Tab, Tab,
Space, typed in a terminal a moment too late, would then press a button.
"""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

# An accepted ShortcutOverride keeps the window's shortcuts and mnemonics from firing.
_KEY_EVENTS = (QEvent.Type.KeyPress, QEvent.Type.KeyRelease, QEvent.Type.ShortcutOverride)
_POINTER_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin)


class KeyLock(QObject):
    """While it is locked, no key reaches the window or anything in it."""

    def __init__(self, window: QWidget, *, unlocks_on_click: bool) -> None:
        super().__init__(window)
        self._window = window
        self._unlocks_on_click = unlocks_on_click

    def lock(self) -> None:
        self._window.winId()  # Creates the native window, which gets each key before any widget.
        self._window.windowHandle().installEventFilter(self)

    def unlock(self) -> None:
        if native := self._window.windowHandle():
            native.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _KEY_EVENTS:
            event.accept()
            return True
        if self._unlocks_on_click and event.type() in _POINTER_PRESSES:
            self.unlock()
        return False
