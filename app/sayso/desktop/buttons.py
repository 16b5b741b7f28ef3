"""Buttons with a rank, and the on/off switch."""

from typing import Literal

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import QCheckBox, QPushButton, QSizePolicy, QWidget

from sayso.desktop.marks import Mark, draw_mark
from sayso.desktop.painting import draw_box, smooth
from sayso.desktop.style import CONTROL_PADDING
from sayso.desktop.theme import blend, theme
from sayso.desktop.widgets import emphasised, ink, smaller

Rank = Literal["primary", "plain", "danger", "quiet", "link"]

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
            QShortcut(QKeySequence(keys), self, self.click, autoRepeat=False)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_rank(self, rank: Rank) -> None:
        self.rank = rank
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        if self.rank == "link":
            return QSize(sum(self._widths()) + 6, self.fontMetrics().height())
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
            painter.setFont(self._label_font())
            painter.drawText(area, flags, self.text())
            painter.setPen(text if text == theme().on_accent and border is None else theme().muted)
            painter.setFont(smaller(self.font()))
            painter.drawText(area.adjusted(label_width + _HINT_GAP, 0, 0, 0), flags, self._hint)

    def _label_font(self) -> QFont:
        return self.font() if self.rank in ("quiet", "link") else emphasised(self.font())

    def _widths(self) -> tuple[int, int]:
        font = self._label_font()
        label = QFontMetrics(font).size(Qt.TextFlag.TextShowMnemonic, self.text()).width()
        hint = QFontMetrics(smaller(self.font())).horizontalAdvance(self._hint)
        return label, hint and hint + _HINT_GAP

    def _colours(self) -> tuple[QColor | None, QColor | None, QColor]:
        """Its fill, its border and its text."""
        colours, is_touched = theme(), self.isEnabled() and (self.underMouse() or self.isDown())
        paper = colours.shade if is_touched else colours.paper
        match self.rank:
            case "primary" if self.isEnabled():
                fill = blend(colours.accent, QColor("black"), 0.12 * is_touched)
                return fill, None, colours.on_accent
            case "danger":
                return paper, ink("danger"), ink("danger")
            case "link":
                return None, None, colours.link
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


def shows_focus(control: QWidget) -> bool:
    """Whether it has the focus and the person is moving that with the keyboard."""
    by_keyboard = control.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return control.hasFocus() and by_keyboard
