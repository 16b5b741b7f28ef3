"""A global shortcut on X11: a grab on the root window."""

from collections.abc import Callable

from PySide6.QtCore import QSocketNotifier

from sayso.core.shortcuts import Shortcut
from sayso.system.x11 import Display

_MODIFIERS = {"Shift": 1, "Ctrl": 4, "Alt": 8, "Super": 64}
_CAPS_LOCK, _NUM_LOCK = 2, 16
_F1 = 0xFFBE


class X11Binding:
    def __init__(self, shortcut: Shortcut, on_pressed: Callable[[], object]) -> None:
        self._on_pressed = on_pressed
        self._display = Display()
        try:
            keycode = self._display.keycode(_keysym(shortcut))
            for locks in (0, _CAPS_LOCK, _NUM_LOCK, _CAPS_LOCK | _NUM_LOCK):
                self._display.grab_key(keycode, shortcut.mask(_MODIFIERS) | locks)
        except OSError:
            self._display.close()
            raise
        self._notifier = QSocketNotifier(self._display.fileno(), QSocketNotifier.Type.Read)
        self._notifier.activated.connect(self._on_readable)

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._display.close()

    def _on_readable(self) -> None:
        if self._display.take_key_presses():
            self._on_pressed()


def _keysym(shortcut: Shortcut) -> int:
    if number := shortcut.function_number:
        return _F1 + number - 1
    return ord(" " if shortcut.key == "Space" else shortcut.key.lower())
