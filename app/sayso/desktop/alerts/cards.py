"""Sayso's own corner cards, for when native notifications are off or do not get through."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QFrame, QPushButton

from sayso.desktop.alerts.wording import Alert, Choice
from sayso.desktop.key_lock import KeyLock
from sayso.desktop.widgets import (
    Elided,
    InputGuard,
    Paragraph,
    column,
    emphasised,
    row,
    symbol_button,
)

LIFE_MS = 12_000

_WIDTH = 380
_GAP = 10


class Card(QFrame):
    chosen = Signal(object)
    finished = Signal()

    def __init__(self, alert: Alert) -> None:
        super().__init__()
        self.setWindowFlags(
            Qt.WindowType.Tool
            | Qt.WindowType.FramelessWindowHint
            | Qt.WindowType.WindowStaysOnTopHint
            | Qt.WindowType.WindowDoesNotAcceptFocus
        )
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setWindowTitle("Sayso card")
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedWidth(_WIDTH)
        KeyLock(self, unlocks_on_click=False).lock()

        title = Elided(alert.title)
        title.setFont(emphasised(title.font()))
        close = symbol_button("✕", "Close")
        close.clicked.connect(self.finished)
        body = Paragraph(alert.body)
        body.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        body.document().setTextWidth(_WIDTH - 28)
        self.buttons = {choice: QPushButton(choice.value) for choice in reversed(alert.choices)}
        for choice, button in self.buttons.items():
            button.clicked.connect(partial(self._choose, choice))
        for control in (close, *self.buttons.values()):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        heading = row(title, close)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, body, row(None, *self.buttons.values()), margin=12))

        self.timer = QTimer(self, singleShot=True, interval=LIFE_MS)
        self.timer.timeout.connect(self.finished)
        self.timer.start()
        self._guard = InputGuard(self)
        self._guard.changed.connect(self._on_guard_changed)

    def place(self, position: QPoint) -> None:
        """A card that appears or moves under the pointer must not catch a click."""
        if not self.isVisible() or position != self.pos():
            self._guard.raise_()
            self.move(position)
            self.show()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._guard.is_up:
            self._choose(Choice.REVIEW)

    def _choose(self, choice: Choice) -> None:
        self.chosen.emit(choice)

    def _on_guard_changed(self) -> None:
        for button in self.buttons.values():
            button.setEnabled(not self._guard.is_up)


class Cards(QObject):
    chosen = Signal(str, object)  # An alert's key, and a Choice.

    def __init__(self) -> None:
        super().__init__()
        self.showing: dict[str, Card] = {}

    def show(self, alert: Alert) -> None:
        self.remove(alert.key)
        card = self.showing[alert.key] = Card(alert)
        card.chosen.connect(partial(self.chosen.emit, alert.key))
        card.finished.connect(partial(self.remove, alert.key))
        self._arrange()

    def remove(self, key: str) -> None:
        if card := self.showing.pop(key, None):
            card.hide()
            card.deleteLater()
            self._arrange()

    def clear(self) -> None:
        for key in reversed(list(self.showing)):
            self.remove(key)

    def _arrange(self) -> None:
        area = QGuiApplication.primaryScreen().availableGeometry()
        top = area.top() + _GAP
        for card in self.showing.values():
            card.adjustSize()
            if top + card.height() > area.bottom():
                break  # The rest move up as these go, and are in the count meanwhile.
            card.place(QPoint(area.right() - _WIDTH - _GAP, top))
            top += card.height() + _GAP
