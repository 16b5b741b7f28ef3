"""The windows of a Windows desktop. A console's counts as that of the first program in it."""

import ctypes
import sys
from ctypes import wintypes

from sayso.system.terminals.choosing import Window

assert sys.platform == "win32"

_GA_ROOTOWNER = 3
_SW_RESTORE = 9

_user32 = ctypes.WinDLL("user32")
_user32.GetAncestor.restype = _user32.GetForegroundWindow.restype = wintypes.HWND


def windows() -> list[Window]:
    found: set[Window] = set()

    def note(handle: int, _: int) -> bool:
        # Windows Terminal owns a hidden console window for each of its tabs.
        root = wintypes.HWND(_user32.GetAncestor(wintypes.HWND(handle), _GA_ROOTOWNER))
        if root.value and _user32.IsWindowVisible(root):
            pid, title = wintypes.DWORD(), ctypes.create_unicode_buffer(512)
            _user32.GetWindowThreadProcessId(wintypes.HWND(handle), ctypes.byref(pid))
            _user32.GetWindowTextW(root, title, len(title))
            found.add(Window(root.value, pid.value, title.value))
        return True

    _user32.EnumWindows(ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(note), 0)
    return list(found)


def activate(window: int) -> None:
    """Windows allows it, since the person has just clicked in a window of this process."""
    handle = wintypes.HWND(window)
    if _user32.IsIconic(handle):
        _user32.ShowWindow(handle, _SW_RESTORE)
    if not _user32.SetForegroundWindow(handle):
        raise OSError("Windows refused to raise its window")


def is_in_use(window: int, max_idle_seconds: float) -> bool:
    last_input = (wintypes.DWORD * 2)(8, 0)  # LASTINPUTINFO: its size, and a tick count.
    _user32.GetLastInputInfo(last_input)
    idle_ms = (ctypes.windll.kernel32.GetTickCount() - last_input[1]) % 2**32
    return bool(_user32.GetForegroundWindow() == window and idle_ms < 1_000 * max_idle_seconds)
