"""Small widgets that the frame and the views share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextOption
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QPlainTextEdit,
    QSizePolicy,
    QTabWidget,
    QToolButton,
    QWidget,
)

from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.theme import Theme

KEYBOARD_SELECTION = (
    Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
)


class Label(QLabel):
    """Text that stays text, and never widens the window."""

    def __init__(self, text: str = "", *, wraps: bool = True) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
        self.setText(text)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.setSizePolicy(policy)


class Notice(Label):
    """A tinted line that says why a view shows less than it might. Hidden while empty."""

    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(8, 5, 8, 5)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Theme(self.palette()).wash(Role.MARK))
        super().paintEvent(event)


class Excerpt(QPlainTextEdit):
    """A few lines of a bot's text, which scroll if there are more. Hidden while empty."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(KEYBOARD_SELECTION)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.viewport().setAutoFillBackground(False)
        self.document().documentLayout().documentSizeChanged.connect(self._on_lines_changed)
        self.hide()

    def say(self, text: str) -> None:
        self.setPlainText(text)
        self.setVisible(bool(text))

    def _on_lines_changed(self) -> None:
        lines = min(max(self.document().lineCount(), 1), 4)
        margins = 2 * self.document().documentMargin() + 2
        self.setFixedHeight(round(lines * (self.fontMetrics().lineSpacing() + 1) + margins))


def button(text: str, on_clicked: Callable[[], object], *, name: str = "") -> QToolButton:
    """A quiet button. Give a `name` where the text is only a symbol."""
    made = QToolButton(autoRaise=True)
    made.setText(text)
    made.setAccessibleName(name or text.removesuffix("…"))
    made.setToolTip(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(on_clicked)
    return made


def keep_tab_order(root: QWidget) -> None:
    """Put the parts of `root` right after its container in the tab order, as they are laid out.

    Qt appends a widget made later to the end of that order, behind the window's own buttons.
    """
    previous = root.parentWidget() or root
    if isinstance(tabs := previous.parentWidget(), QTabWidget):
        previous = tabs.tabBar()
    for widget in _laid_out(root):
        # Qt will not order a widget that takes no focus, such as a plain container.
        policy = previous.focusPolicy()
        previous.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        QWidget.setTabOrder(previous, widget)
        previous.setFocusPolicy(policy)
        previous = widget


def _laid_out(parent: QWidget) -> list[QWidget]:
    layout = parent.layout()
    items = [layout.itemAt(index) for index in range(layout.count())] if layout else []
    found = []
    for widget in filter(None, (item.widget() for item in items if item)):
        takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        found += [widget] if takes_focus else _laid_out(widget)
    return found
