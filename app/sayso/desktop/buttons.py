"""Buttons with a rank, and the on/off switch."""

from typing import Literal

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QPushButton, QSizePolicy

from sayso.desktop.marks import Mark, draw_mark
from sayso.desktop.painting import draw_box, smooth
from sayso.desktop.style import CONTROL_PADDING
from sayso.desktop.theme import blend, theme
from sayso.desktop.widgets import emphasised, ink, smaller

Rank = Literal["primary", "plain", "danger", "quiet"]

_HINT_GAP = 8


class Button(QPushButton):
    """A push button that Enter never presses. `keys` is its shortcut, shown after its label."""

    def __init__(
        self, text: str = "", rank: Rank = "plain", *, keys: str = "", is_small: bool = False
    ) -> None:
        super().__init__(text, autoDefault=False)
        self.rank = rank
        self._is_small = is_small
        self._hint = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
        if keys:
            self.setShortcut(QKeySequence(keys))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        sides = 8 if self.rank == "quiet" else 11 if self._is_small else 14
        above = CONTROL_PADDING - 3 * self._is_small
        return QSize(sum(self._widths()) + 2 * sides, self.fontMetrics().height() + 2 * above)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        fill, border, text = self._colours()
        label_width, hint_width = self._widths()
        area = self.rect().adjusted((self.width() - label_width - hint_width) // 2, 0, 0, 0)
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextHideMnemonic
        with QPainter(self) as painter, smooth(painter, is_enabled=self.isEnabled()):
            draw_box(painter, self.rect(), fill, border)
            if shows_focus(self):
                ring = text if self.rank == "primary" else theme().link
                inset = 2 * (self.rank == "primary")
                inner = self.rect().adjusted(inset, inset, -inset, -inset)
                draw_box(painter, inner, None, ring, width=1.5, radius=6 - inset)
            painter.setPen(text)
            painter.setFont(self.font() if self.rank == "quiet" else emphasised(self.font()))
            painter.drawText(area, flags, self.text())
            painter.setPen(text if self.rank == "primary" else theme().muted)
            painter.setFont(smaller(self.font()))
            painter.drawText(area.adjusted(label_width + _HINT_GAP, 0, 0, 0), flags, self._hint)

    def _widths(self) -> tuple[int, int]:
        font = self.font() if self.rank == "quiet" else emphasised(self.font())
        label = QFontMetrics(font).size(Qt.TextFlag.TextShowMnemonic, self.text()).width()
        hint = QFontMetrics(smaller(self.font())).horizontalAdvance(self._hint)
        return label, hint and hint + _HINT_GAP

    def _colours(self) -> tuple[QColor | None, QColor | None, QColor]:
        """Its fill, its border and its text."""
        colours, is_touched = theme(), self.isEnabled() and (self.underMouse() or self.isDown())
        paper = colours.shade if is_touched else colours.paper
        match self.rank:
            case "primary":
                fill = blend(colours.accent, QColor("black"), 0.12 * is_touched)
                return fill, None, colours.on_accent
            case "danger":
                return paper, ink("danger"), ink("danger")
            case "quiet":
                return (
                    (colours.hover, None, colours.text)
                    if is_touched
                    else (None, None, ink("muted"))
                )
        return paper, colours.rule, colours.text


class MarkButton(Button):
    """A quiet button that shows only a mark."""

    def __init__(self, mark: Mark, name: str) -> None:
        super().__init__(rank="quiet")
        self._mark = mark
        self.setAccessibleName(name)
        self.setToolTip(name)

    def sizeHint(self) -> QSize:
        side = super().sizeHint().height()
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_mark(painter, self.rect(), self._mark, theme().muted)


class Switch(QCheckBox):
    """An on/off switch with no label of its own. `name` is what a screen reader says."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(40, 26)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, track = theme(), QRect(3, 3, 34, 20)
        knob = QRectF(track.left() + 2 + 14 * self.isChecked(), track.top() + 2, 16, 16)
        with QPainter(self) as painter, smooth(painter, is_enabled=self.isEnabled()):
            fill = colours.accent if self.isChecked() else colours.outline
            draw_box(painter, track, fill, radius=10)
            draw_box(painter, knob, colours.on_accent, radius=8)
            if shows_focus(self):
                draw_box(painter, self.rect(), None, colours.link, radius=13, width=1.5)


def shows_focus(button: QAbstractButton) -> bool:
    """Whether it has the focus and the person is moving that with the keyboard."""
    by_keyboard = button.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return button.hasFocus() and by_keyboard
