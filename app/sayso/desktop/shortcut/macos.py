"""A global shortcut on macOS: a Carbon hot key, which needs no Accessibility permission."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_int32, c_uint32, c_ulong, c_void_p

from sayso.core.shortcuts import Shortcut

_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
_MODIFIERS = {"Super": 0x100, "Shift": 0x200, "Alt": 0x800, "Ctrl": 0x1000}
# From HIToolbox/Events.h. A key's code is its place in this string, on a US keyboard.
_KEYS = "ASDFHGZXCV§BQWERYT123465=97-80]OU[IP\rLJ'K;\\,/NM.\t "
_FUNCTION_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111)
_HOT_KEY_PRESSED = 5

_Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)


class _Pair(ctypes.Structure):
    """EventTypeSpec and EventHotKeyID: a code of four characters, and a number."""

    _fields_ = (("code", c_uint32), ("number", c_uint32))


class MacBinding:
    def __init__(self, shortcut: Shortcut, on_pressed: Callable[[], object]) -> None:
        def handle(*_: object) -> int:
            on_pressed()
            return 0

        self._carbon = carbon = ctypes.CDLL(_CARBON)
        self._callback = _Handler(handle)
        self._hot_key, self._handler = c_void_p(), c_void_p()
        carbon.GetApplicationEventTarget.restype = c_void_p
        target = c_void_p(carbon.GetApplicationEventTarget())
        keys = _key_code(shortcut), shortcut.mask(_MODIFIERS)
        name = _Pair(int.from_bytes(b"Says"), 1)
        if status := carbon.RegisterEventHotKey(*keys, name, target, 0, byref(self._hot_key)):
            raise OSError(f"macOS refused these keys, with error {status}")
        pressed = _Pair(int.from_bytes(b"keyb"), _HOT_KEY_PRESSED)
        carbon.InstallEventHandler(
            target, self._callback, c_ulong(1), byref(pressed), None, byref(self._handler)
        )

    def close(self) -> None:
        self._carbon.UnregisterEventHotKey(self._hot_key)
        self._carbon.RemoveEventHandler(self._handler)


def _key_code(shortcut: Shortcut) -> int:
    if number := shortcut.function_number:
        return _FUNCTION_KEYS[number - 1]
    return _KEYS.index(" " if shortcut.key == "Space" else shortcut.key)
