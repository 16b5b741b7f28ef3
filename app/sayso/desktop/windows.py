"""What Sayso's windows have in common."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from sayso.desktop.activation import activate
from sayso.desktop.key_lock import KeyLock
from sayso.desktop.preferences import TrayState
from sayso.desktop.widgets import use_paper

_MAX_ACTIVATION_MS = 400


class Window(QWidget):
    """It remembers its size, and takes the focus only in `present`."""

    def __init__(self, memory: TrayState, name: str, size: QSize) -> None:
        super().__init__()
        use_paper(self)
        self._memory = memory
        self._geometry_key = f"geometry/{name}"
        self.key_lock = KeyLock(self, person_can_unlock=True)
        if not self.restoreGeometry(memory.blob(self._geometry_key)):
            self.resize(size.boundedTo(self.screen().availableSize() * 0.9))
        for keys in (QKeySequence(Qt.Key.Key_Escape), QKeySequence("Ctrl+W")):
            QShortcut(keys, self, self.close)

    def present(self) -> None:
        """Bring it to the front, ready for the keyboard."""
        self.key_lock.unlock()
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        was_open = self.isVisible()
        self.show()
        self.raise_()
        activate(self.windowHandle())
        if was_open and QGuiApplication.platformName().startswith("wayland"):
            QTimer.singleShot(_MAX_ACTIVATION_MS, self, self._reopen_if_behind)

    def show_quietly(self) -> None:
        """Open it unasked. It ignores the keyboard until the person unlocks it or asks for it."""
        if not self.isVisible():
            self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self.key_lock.lock()
            self.show()

    def _reopen_if_behind(self) -> None:
        """sway only marks an open window as urgent, as do others with no activation token."""
        own, focused = self.windowHandle(), QGuiApplication.focusWindow()  # Perhaps a card.
        is_in_front = focused is not None and (focused is own or own.isAncestorOf(focused))
        if self.isVisible() and not is_in_front:
            self.hide()
            self.show()  # A new window gets the focus, on the present workspace.

    def hideEvent(self, event: QHideEvent) -> None:
        self._memory.keep(self._geometry_key, self.saveGeometry())
        super().hideEvent(event)
