"""The list at the side of a page: three short lines for each entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from sayso.core.durations import roughly
from sayso.core.text import one_line
from sayso.desktop.theme import theme
from sayso.desktop.widgets import Tone, emphasised, ink

_ROW = Qt.ItemDataRole.UserRole
_PADDING = 9
_BAR = 3


@dataclass(frozen=True)
class Row:
    id: str
    bot: str
    since: datetime
    gist: str
    flag: str = ""
    tone: Tone = "muted"
    hub: str = ""

    @property
    def lines(self) -> tuple[str, str, str]:
        name, _, project = one_line(self.bot).partition(" · ")
        age = roughly((datetime.now(UTC) - self.since).total_seconds())
        return name, " · ".join(filter(None, (self.hub, project, age))), one_line(self.gist)


class RowList(QListWidget):
    picked = Signal(str)  # By the person; `select` does not emit it.
    picked_several = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_RowPainter(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setMinimumWidth(180)
        self._is_being_set = False
        self.itemSelectionChanged.connect(self._on_moved)
        self.itemClicked.connect(self._on_moved)

    @property
    def rows(self) -> list[Row]:
        return [self.item(index).data(_ROW) for index in range(self.count())]

    @property
    def current_id(self) -> str | None:
        row: Row | None = self.currentItem().data(_ROW) if self.currentRow() >= 0 else None
        return row.id if row else None

    @property
    def selected_ids(self) -> list[str]:
        return [item.data(_ROW).id for item in self.selectedItems()]

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Change only what differs, so that the selection and the scroll position stay."""
        self._is_being_set = True
        current, wanted = self.current_id, {row.id for row in rows}
        shown = self.rows
        for index in reversed(range(len(shown))):
            if shown[index].id not in wanted:
                self.takeItem(index)
                del shown[index]
        for index, row in enumerate(rows):
            if index == len(shown) or shown[index].id != row.id:
                self.insertItem(index, QListWidgetItem())
                shown.insert(index, row)
            elif shown[index] == row:
                continue
            self.item(index).setData(_ROW, row)
            spoken = ", ".join(filter(None, (row.flag, *row.lines)))
            self.item(index).setData(Qt.ItemDataRole.AccessibleTextRole, spoken)
        while self.count() > len(rows):  # The old places of rows that moved.
            self.takeItem(len(rows))
        self._is_being_set = False
        if self.current_id != current and len(self.selectedItems()) < 2:
            self.select(current)

    def select(self, row_id: str | None) -> None:
        self._is_being_set = True
        ids = [row.id for row in self.rows]
        self.clearSelection()
        self.setCurrentRow(ids.index(row_id) if row_id in ids else -1)
        self._is_being_set = False

    def _on_moved(self) -> None:
        if self._is_being_set:
            return
        match self.selected_ids:
            case [only]:
                self.picked.emit(only)
            case [_, *_]:
                self.picked_several.emit()


class _RowPainter(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return QSize(100, 3 * (option.fontMetrics.height() + 1) + 2 * _PADDING)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        row: Row = index.data(_ROW)
        area = option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            accent = option.palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
            painter.fillRect(QRect(area.left(), area.top(), _BAR, area.height()), accent)
            accent.setAlphaF(0.16 if option.state & QStyle.StateFlag.State_HasFocus else 0.08)
            painter.fillRect(area, accent)
        painter.setPen(theme().shade)
        painter.drawLine(area.bottomLeft(), area.bottomRight())

        height = option.fontMetrics.height() + 1
        line = area.adjusted(_PADDING + _BAR, _PADDING, -_PADDING, 0)
        line.setHeight(height)
        name, detail, gist = row.lines
        flag_width = option.fontMetrics.horizontalAdvance(row.flag) + _PADDING * bool(row.flag)
        second = line.translated(0, height)
        _write(painter, line, name, emphasised(option.font), "plain")
        _write(painter, second.adjusted(0, 0, -flag_width, 0), detail, option.font, "muted")
        _write(painter, second, row.flag, option.font, row.tone, Qt.AlignmentFlag.AlignRight)
        _write(painter, line.translated(0, 2 * height), gist, option.font, "plain")
        painter.restore()


def _write(
    painter: QPainter,
    area: QRect,
    text: str,
    font: QFont,
    tone: Tone,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    painter.setFont(font)
    painter.setPen(ink(tone))
    fitted = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, side | Qt.AlignmentFlag.AlignAbsolute, fitted)
