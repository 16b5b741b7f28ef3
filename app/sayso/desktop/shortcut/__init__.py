"""The shortcut that opens the inbox from any program."""

import sys
from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from sayso.core.errors import SaysoError
from sayso.core.shortcuts import Shortcut
from sayso.desktop.activation import use_token
from sayso.desktop.background import Background
from sayso.desktop.preferences import Preferences

__all__ = ["GlobalShortcut"]


class _Binding(Protocol):
    def close(self) -> None: ...


class GlobalShortcut(QObject):
    """Keeps the system's binding in step with `general.shortcut`."""

    pressed = Signal()
    changed = Signal()  # `keys`, `problem` or `awaits_consent`.

    def __init__(self, preferences: Preferences, background: Background) -> None:
        super().__init__()
        self.keys = ""  # Those in force. On Wayland the desktop has the last word on them.
        self.problem: str | None = None
        self._preferences = preferences
        self._background = background
        self._wanted = ""
        self._binding: _Binding | None = None
        preferences.changed.connect(self.follow_settings)
        self.follow_settings()

    @property
    def awaits_consent(self) -> bool:
        """Wayland asks the person in a dialog, which should not open before they set a shortcut."""
        is_set = "shortcut" in self._preferences.current.general.model_fields_set
        return _is_wayland() and not is_set

    def follow_settings(self) -> None:
        wanted = "" if self.awaits_consent else self._preferences.current.general.shortcut
        if wanted == self._wanted:
            return
        self.close()
        self._wanted, self.keys, self.problem = wanted, "", None
        if wanted:
            try:
                self._bind(Shortcut.parse(wanted))
            except OSError as error:
                self.problem = str(error)
        self.changed.emit()

    def close(self) -> None:
        if self._binding:
            self._binding.close()
            self._binding = None

    def _bind(self, shortcut: Shortcut) -> None:
        if _is_wayland():
            from sayso.desktop.shortcut.portal import PortalBinding

            self._binding = PortalBinding(
                shortcut, self._background, self._on_activated, self._on_bound, self._on_refused
            )
        else:
            self._binding = _direct_binding()(shortcut, self.pressed.emit)
            self.keys = str(shortcut)

    def _on_activated(self, token: str) -> None:
        use_token(token)
        self.pressed.emit()

    def _on_bound(self, keys: str) -> None:
        self.keys = keys
        self.changed.emit()

    def _on_refused(self, error: SaysoError) -> None:
        self.problem = str(error)
        self.changed.emit()


def _is_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")


def _direct_binding() -> Callable[[Shortcut, Callable[[], object]], _Binding]:
    if sys.platform == "win32":
        from sayso.desktop.shortcut.windows import WindowsBinding

        return WindowsBinding
    if sys.platform == "darwin":
        from sayso.desktop.shortcut.macos import MacBinding

        return MacBinding
    if QGuiApplication.platformName() != "xcb":
        raise OSError("this desktop has no global shortcuts")
    from sayso.desktop.shortcut.x11 import X11Binding

    return X11Binding
