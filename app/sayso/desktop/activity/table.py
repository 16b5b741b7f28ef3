"""Activity's lines, drawn as a table. A click or Enter takes up what a line offers."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from sayso.desktop.activity.wording import Line, Offer
from sayso.desktop.marks import MARK_SIZE, draw_mark
from sayso.desktop.painting import draw_box, draw_text
from sayso.desktop.theme import fixed_font, theme
from sayso.desktop.widgets import emphasised, ink, tooltip

_LINE = Qt.ItemDataRole.UserRole
_GAP = 12
_MAX_PROJECT_CHARS = 18
_MIN_TEXT_SHARE = 0.55  # Of a line that cannot hold both its text and its reason.


class ActivityTable(QListWidget):
    chosen = Signal(object)  # A Line with an offer.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Activity")
        self._shown: Sequence[Line | str] = ()
        self._painter = _LinePainter(self)
        self.setItemDelegate(self._painter)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.itemClicked.connect(self._choose)

    @property
    def lines(self) -> list[Line]:
        return [line for line in self._shown if isinstance(line, Line)]

    def show_lines(self, lines: Sequence[Line | str]) -> None:
        if lines == self._shown:
            return
        bar, current = self.verticalScrollBar(), self.currentItem()
        position, selected = bar.value(), current.data(_LINE) if current else None
        self._shown = lines
        metrics = QFontMetrics(emphasised(self.font()))
        widest = max((metrics.horizontalAdvance(line.project) for line in self.lines), default=0)
        self._painter.project_width = min(
            widest + _GAP, _MAX_PROJECT_CHARS * metrics.averageCharWidth()
        )
        self.clear()
        for line in lines:
            self.addItem(item := _item(line))
            if line == selected:
                self.setCurrentItem(item)
        self.doItemsLayout()
        bar.setValue(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_choice = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if is_choice and (item := self.currentItem()):
            self._choose(item)
        else:
            super().keyPressEvent(event)

    def _choose(self, item: QListWidgetItem) -> None:
        if isinstance(line := item.data(_LINE), Line) and line.offer:
            self.chosen.emit(line)


def _item(line: Line | str) -> QListWidgetItem:
    item = QListWidgetItem()
    item.setData(_LINE, line)
    item.setData(Qt.ItemDataRole.AccessibleTextRole, line if isinstance(line, str) else line.spoken)
    if isinstance(line, str):
        item.setFlags(Qt.ItemFlag.NoItemFlags)
    else:
        item.setToolTip(tooltip(line.text) + tooltip(line.why))
    return item


class _LinePainter(QStyledItemDelegate):
    project_width = 0

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        is_line = isinstance(index.data(_LINE), Line)
        return QSize(100, option.fontMetrics.height() + (21 if is_line else 12))

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        line, area, state = index.data(_LINE), option.rect, option.state
        by_keyboard = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
        painter.save()
        if isinstance(line, str) or (line.offer and state & QStyle.StateFlag.State_MouseOver):
            painter.fillRect(area, theme().shade)
        if state & by_keyboard == by_keyboard:
            draw_box(painter, area.adjusted(2, 1, -2, -2), theme().selection, theme().link)
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme().hairline)
        margin = (area.height() - option.fontMetrics.height()) // 2
        text = area.adjusted(_GAP, margin, -_GAP, -margin - 1)
        if isinstance(line, str):
            draw_text(painter, text, line, emphasised(option.font, 0.88), "muted")
        else:
            _draw_line(painter, text, line, option.font, self.project_width)
        painter.restore()


def _draw_line(painter: QPainter, area: QRect, line: Line, font: QFont, project_width: int) -> None:
    metrics = QFontMetrics(font)

    def take(width: int) -> QRect:
        part = QRect(area.left(), area.top(), width, area.height())
        area.setLeft(area.left() + width + _GAP)
        return part

    draw_text(painter, take(metrics.horizontalAdvance("00:00") + 4), line.time, font, "muted")
    draw_mark(painter, take(MARK_SIZE), line.mark, ink(line.tone))
    draw_text(painter, take(project_width), line.project, emphasised(font), "plain")
    if line.offer:
        area.setRight(_draw_offer(painter, area, line.offer, font) - _GAP)
    room = max(
        area.width() - metrics.horizontalAdvance(line.why) - _GAP,
        int(_MIN_TEXT_SHARE * area.width()),
    )
    text_font = fixed_font().resolve(font) if line.is_command else font
    take(
        draw_text(
            painter,
            QRect(area.topLeft(), QSize(room, area.height())),
            line.text,
            text_font,
            "plain",
        )
    )
    draw_text(painter, area, line.why, font, "muted")


def _draw_offer(painter: QPainter, area: QRect, offer: Offer, font: QFont) -> int:
    """Returns its left edge."""
    if offer is Offer.SHOW:
        return area.right() - draw_text(
            painter, area, "Show ›", font, "muted", Qt.AlignmentFlag.AlignRight
        )
    bold = emphasised(font)
    button = area.adjusted(0, -4, 0, 5)
    button.setLeft(area.right() - QFontMetrics(bold).horizontalAdvance(offer.value) - 22)
    draw_box(painter, button, theme().paper, theme().rule)
    painter.setFont(bold)
    painter.setPen(theme().text)
    painter.drawText(button, Qt.AlignmentFlag.AlignCenter, offer.value)
    return button.left()
