"""A global shortcut on Windows: RegisterHotKey, whose message comes through Qt's event loop."""

import ctypes
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from PySide6.QtCore import QAbstractEventDispatcher, QAbstractNativeEventFilter

from sayso.core.shortcuts import Shortcut

_MODIFIERS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Super": 8}
_MOD_NOREPEAT = 0x4000
_VK_F1 = 0x70
_WM_HOTKEY = 0x0312
_HOTKEY_ID = 1


class WindowsBinding(QAbstractNativeEventFilter):
    def __init__(self, shortcut: Shortcut, on_pressed: Callable[[], object]) -> None:
        super().__init__()
        self._on_pressed = on_pressed
        self._user32 = ctypes.windll.user32  # type: ignore[attr-defined, unused-ignore]
        modifiers = shortcut.mask(_MODIFIERS) | _MOD_NOREPEAT
        if not self._user32.RegisterHotKey(None, _HOTKEY_ID, modifiers, _virtual_key(shortcut)):
            raise OSError("another program uses these keys")
        QAbstractEventDispatcher.instance().installNativeEventFilter(self)

    def close(self) -> None:
        QAbstractEventDispatcher.instance().removeNativeEventFilter(self)
        self._user32.UnregisterHotKey(None, _HOTKEY_ID)

    def nativeEventFilter(self, event_type: Any, address: int) -> tuple[bool, int]:
        message = wintypes.MSG.from_address(int(address))
        is_ours = (message.message, message.wParam) == (_WM_HOTKEY, _HOTKEY_ID)
        if is_ours:
            self._on_pressed()
        return is_ours, 0


def _virtual_key(shortcut: Shortcut) -> int:
    if number := shortcut.function_number:
        return _VK_F1 + number - 1
    return ord(" " if shortcut.key == "Space" else shortcut.key)
