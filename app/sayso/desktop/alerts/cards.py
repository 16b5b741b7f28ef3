"""Sayso's own corner cards, for when native notifications are off or do not get through."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from sayso.desktop.alerts.wording import GRAVE_MARK, Alert, Choice
from sayso.desktop.buttons import Button, MarkButton, Rank
from sayso.desktop.key_lock import KeyLock
from sayso.desktop.marks import Mark, MarkLabel
from sayso.desktop.panels import strong_label
from sayso.desktop.theme import theme
from sayso.desktop.widgets import InputGuard, Label, Paragraph, column, ink, row

LIFE_MS = 12_000
MAX_VISIBLE_CARDS = 4

_WIDTH = 400
_MARGIN = 14
_SCREEN_GAP = 12


class Card(QWidget):
    chosen = Signal(object)  # A Choice.
    finished = Signal()

    def __init__(self, alert: Alert, guard: InputGuard) -> None:
        super().__init__()
        self.alert = alert
        self._guard = guard
        self.setFixedWidth(_WIDTH)
        self.setAccessibleName(alert.title)
        title = strong_label(alert.title.removeprefix(GRAVE_MARK))
        title.setWordWrap(True)
        close = MarkButton(Mark.CROSS, "Close")
        close.clicked.connect(self.finished)
        heading = row(title, close)
        heading.setStretch(0, 1)
        if alert.is_grave:
            heading.insertWidget(0, MarkLabel(Mark.TRIANGLE, "danger", "High risk"))
        body = Paragraph(alert.body)
        body.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        body.document().setTextWidth(_WIDTH - 2 * _MARGIN)
        self.buttons = {
            choice: Button(choice.value, _rank(choice, alert), is_small=True)
            for choice in alert.choices
        }
        for choice, button in self.buttons.items():
            button.clicked.connect(partial(self._choose, choice))
        for control in (close, body, *self.buttons.values()):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(layout := column(column(heading, body, spacing=0)))
        layout.addLayout(row(None, *self.buttons.values()))
        layout.setContentsMargins(_MARGIN, 6, _MARGIN, _MARGIN)
        self.timer = QTimer(self, singleShot=True, interval=LIFE_MS)
        self.timer.timeout.connect(self.finished)
        guard.changed.connect(self._on_guard_changed)

    def reveal(self) -> None:
        self.show()
        if not (self.alert.stays or self.timer.isActive()):
            self.timer.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._guard.is_up:
            self._choose(Choice.REVIEW)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().paper)
            if self.alert.is_grave:
                painter.fillRect(0, 0, 3, self.height(), ink("danger"))

    def _choose(self, choice: Choice) -> None:
        self.chosen.emit(choice)

    def _on_guard_changed(self) -> None:
        for button in self.buttons.values():
            button.setEnabled(not self._guard.is_up)


def _rank(choice: Choice, alert: Alert) -> Rank:
    if choice is Choice.ALLOW:
        return "danger" if alert.is_grave else "primary"
    return "primary" if choice is Choice.DENY and alert.is_grave else "plain"


class Cards(QWidget):
    """All cards share one window, since Wayland would put separate ones on top of each other."""

    chosen = Signal(str, object)  # An alert's key, and a Choice.
    closed = Signal(str)

    def __init__(self) -> None:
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
        self.showing: dict[str, Card] = {}
        self._key_lock = KeyLock(self, person_can_unlock=False)
        self._guard = InputGuard(self)
        self._more = Label(tone="muted")
        self._more.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._more.setAutoFillBackground(True)
        self._more.setMargin(7)
        self._column = column(self._more, spacing=1, margin=1)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(self._column)

    def add(self, alert: Alert) -> None:
        """Show a card, in place of any with the same key."""
        if earlier := self.showing.get(alert.key):
            self._discard(earlier)
        card = self.showing[alert.key] = Card(alert, self._guard)
        card.chosen.connect(partial(self.chosen.emit, alert.key))
        card.finished.connect(partial(self._on_finished, alert.key))
        self._arrange()

    def remove(self, key: str) -> None:
        if card := self.showing.pop(key, None):
            self._discard(card)
            self._arrange()

    def clear(self) -> None:
        for key in reversed(list(self.showing)):
            self.remove(key)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().rule)  # It shows between and around the cards.

    def _on_finished(self, key: str) -> None:
        self.remove(key)
        self.closed.emit(key)

    def _discard(self, card: Card) -> None:
        self._column.removeWidget(card)
        card.hide()
        card.deleteLater()

    def _arrange(self) -> None:
        if not self.showing:
            self.hide()
            return
        self._guard.raise_()  # A button that appears or moves under the pointer takes no click.
        cards = sorted(self.showing.values(), key=lambda card: not card.alert.is_grave)
        for position, card in enumerate(cards):
            self._column.insertWidget(position, card)
            if position < MAX_VISIBLE_CARDS:
                card.reveal()
            else:
                card.hide()
        self._more.say(f"and {len(cards) - MAX_VISIBLE_CARDS} more")
        self._more.setVisible(len(cards) > MAX_VISIBLE_CARDS)
        corner = QGuiApplication.primaryScreen().availableGeometry().topRight()
        self.move(corner + QPoint(-_WIDTH - _SCREEN_GAP, _SCREEN_GAP))
        self._key_lock.lock()
        self.show()
