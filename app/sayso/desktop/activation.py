"""What each desktop needs before it lets a window come to the front."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QWindow

_TOKEN_VARIABLE = "XDG_ACTIVATION_TOKEN"
_TOKEN_LIFE_MS = 5_000
_ANY_PROCESS = -1


def use_token(token: str) -> None:
    """Have Qt show Wayland this proof of the person's click, when a window is next activated."""
    if token:
        os.putenv(_TOKEN_VARIABLE, token)
        # An unused token would be stale by the next activation, and spoil it.
        QTimer.singleShot(_TOKEN_LIFE_MS, partial(os.unsetenv, _TOKEN_VARIABLE))


def hand_over() -> str:
    """Pass this process's right to the front on to another. Returns the token to send it."""
    if sys.platform == "win32":
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
    return os.environ.get(_TOKEN_VARIABLE, "")


def activate(window: QWindow) -> None:
    """Focus a window that the person asked for, perhaps through another program."""
    window.requestActivate()
    if QGuiApplication.platformName() == "xcb":  # Qt's request bears the time of its last input.
        from sayso.system.terminals import x11

        with suppress(OSError):
            x11.activate(window.winId())
