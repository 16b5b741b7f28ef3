"""The list at the side of a page: two lines for each row, under the names of its sections."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QHideEvent,
    QHoverEvent,
    QKeyEvent,
    QPainter,
    QShowEvent,
)
from PySide6.QtWidgets import QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from sayso.core.durations import roughly
from sayso.desktop.buttons import Button
from sayso.desktop.marks import MARK_SIZE, Mark, draw_mark
from sayso.desktop.painting import draw_text
from sayso.desktop.panels import SideList, draw_row_ground
from sayso.desktop.theme import theme
from sayso.desktop.widgets import Tone, emphasised, ink, smaller

_ROW = Qt.ItemDataRole.UserRole
_SIDE = 16
_PADDING = 6
_GAP = 8
_MIN_TITLE_SHARE = 0.6  # Of a line that cannot hold both its title and its detail.


@dataclass(frozen=True)
class Row:
    """Its texts must already be single lines."""

    id: str
    section: str
    title: str
    detail: str
    gist: str
    state: str  # The mark, in words.
    mark: Mark
    tone: Tone = "muted"
    since: datetime | None = None
    is_unread: bool = False
    owner: str = ""  # A row with the same owner may take this one's place.

    @property
    def spoken(self) -> str:
        unread = "unread" * self.is_unread
        return ", ".join(filter(None, (self.state, unread, self.title, self.detail, self.gist)))


def age(since: datetime) -> str:
    return roughly((datetime.now(UTC) - since).total_seconds())


class RowList(SideList):
    """A change that would move the row under the pointer waits until the pointer has left."""

    picked = Signal(str)  # By the person; `select` does not emit it.
    picked_several = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setItemDelegate(_RowPainter(self))
        self.setMinimumWidth(200)
        self._lines: list[Row | str] = []  # A string is a section's name.
        self._wanted: Sequence[Row] = ()
        self._pointer: QPoint | None = None
        self._is_being_set = False
        self.arrivals = Button(rank="primary", is_small=True)
        self.arrivals.setParent(self)
        self.arrivals.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Any key shows them.
        self.arrivals.hide()
        self.arrivals.clicked.connect(self.catch_up)
        self._ages = QTimer(self, interval=1_000)
        self._ages.timeout.connect(self.viewport().update)
        self.itemSelectionChanged.connect(self._on_moved)
        self.itemClicked.connect(self._on_moved)

    @property
    def rows(self) -> list[Row]:
        return [line for line in self._lines if isinstance(line, Row)]

    @property
    def current_id(self) -> str | None:
        return self._id_at(self.currentRow())

    @property
    def selected_ids(self) -> list[str]:
        return list(filter(None, (self._id_at(index.row()) for index in self.selectedIndexes())))

    def show_rows(self, rows: Sequence[Row]) -> None:
        self._wanted = rows
        lines, pointed = _with_sections(rows), self._pointed_line()
        if pointed is not None and _shape(lines, pointed) != _shape(self._lines, pointed):
            lines = _in_old_places(self._lines, rows)
        self._show(lines)

    def catch_up(self) -> None:
        """Make the changes that wait."""
        self._show(_with_sections(self._wanted))

    def select(self, row_id: str | None) -> None:
        if self.current_id != row_id or self.selected_ids != [row_id]:
            self._is_being_set = True
            self.clearSelection()
            self.setCurrentRow(self._line_of(row_id))
            self._is_being_set = False

    def showEvent(self, event: QShowEvent) -> None:
        self._ages.start()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._ages.stop()
        self._pointer = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control):  # These go with a click.
            self.catch_up()
        super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Typing that was meant for a box that has gone must not move the selection."""

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.HoverLeave:
            self._pointer = None
            self.catch_up()
        elif isinstance(event, QHoverEvent):
            self._pointer = event.position().toPoint()
        return super().viewportEvent(event)

    def _pointed_line(self) -> int | None:
        line = self.indexAt(self._pointer).row() if self._pointer else -1
        return line if self._id_at(line) else None

    def _id_at(self, index: int) -> str | None:
        line = self._lines[index] if 0 <= index < len(self._lines) else None
        return line.id if isinstance(line, Row) else None

    def _line_of(self, row_id: str | None) -> int:
        return next((at for at in range(self.count()) if row_id and self._id_at(at) == row_id), -1)

    def _show(self, lines: list[Row | str]) -> None:
        if lines != self._lines:
            self._replace_lines(lines)
        shown = {row.id for row in self.rows}
        count = sum(row.id not in shown for row in self._wanted)
        self.arrivals.setText(f"{count:,} new")
        self.arrivals.adjustSize()
        self.arrivals.move(self.viewport().width() - self.arrivals.width() - _GAP, _PADDING)
        self.arrivals.setVisible(bool(count))

    def _replace_lines(self, lines: list[Row | str]) -> None:
        """Rewrite only the lines that differ, and keep the selection on the same rows."""
        current, selected, old = self.current_id, set(self.selected_ids), self._lines
        self._is_being_set, self._lines = True, lines
        while self.count() > len(lines):
            self.takeItem(self.count() - 1)
        for index, line in enumerate(lines):
            if index == self.count():
                self.addItem(QListWidgetItem())
            if index >= len(old) or old[index] != line:
                _fill(self.item(index), line)
        if (current, selected) != (self.current_id, set(self.selected_ids)):
            self.setAutoScroll(False)
            self.setCurrentRow(self._line_of(current))
            self.setAutoScroll(True)
            for index in range(self.count()):
                self.item(index).setSelected(self._id_at(index) in selected)
        self.doItemsLayout()
        self._is_being_set = False

    def _on_moved(self) -> None:
        if self._is_being_set:
            return
        match self.selected_ids:
            case [only]:
                self.picked.emit(only)
            case [_, *_]:
                self.picked_several.emit()


def _with_sections(rows: Sequence[Row]) -> list[Row | str]:
    lines: list[Row | str] = []
    for index, row in enumerate(rows):
        is_first = index == 0 or rows[index - 1].section != row.section
        lines += [row.section, row] if is_first else [row]
    return lines


def _shape(lines: Sequence[Row | str], last: int) -> tuple[object, ...]:
    """What decides which row is drawn at the place of line `last`."""
    there = lines[last] if last < len(lines) else None
    headings = sum(isinstance(line, str) for line in lines[:last])
    return headings, there.id if isinstance(there, Row) else None


def _in_old_places(lines: Sequence[Row | str], rows: Sequence[Row]) -> list[Row | str]:
    """The old lines, each with what it says now."""
    by_id, old_ids = {row.id: row for row in rows}, {getattr(line, "id", "") for line in lines}
    heirs = {row.owner: row for row in reversed(rows) if row.owner and row.id not in old_ids}

    def renewed(old: Row) -> Row:
        gone = replace(old, state="Gone", mark=Mark.DASH, tone="muted", is_unread=False)
        return by_id.get(old.id) or heirs.pop(old.owner, gone)

    return [renewed(line) if isinstance(line, Row) else line for line in lines]


def _fill(item: QListWidgetItem, line: Row | str) -> None:
    item.setData(_ROW, line)
    item.setData(Qt.ItemDataRole.AccessibleTextRole, line.spoken if isinstance(line, Row) else line)
    can_be_picked = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    item.setFlags(can_be_picked if isinstance(line, Row) else Qt.ItemFlag.NoItemFlags)


class _RowPainter(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        line = option.fontMetrics.height()
        is_row = isinstance(index.data(_ROW), Row)
        return QSize(100, 2 * (line + _PADDING) + 3 if is_row else line + 2 * _PADDING)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        painter.save()
        area = option.rect.adjusted(_SIDE, _PADDING + 1, -_SIDE, 0)
        area.setHeight(option.fontMetrics.height())
        if isinstance(line := index.data(_ROW), Row):
            draw_row_ground(painter, option)
            _draw_row(painter, area, line, option.font)
        else:
            draw_text(painter, area.translated(0, 2), line, emphasised(option.font, 0.88), "muted")
        painter.restore()


def _draw_row(painter: QPainter, line: QRect, row: Row, font: QFont) -> None:
    sign = QRect(line.left(), line.top(), MARK_SIZE, line.height())
    draw_mark(painter, sign, row.mark, ink(row.tone))
    first = line.adjusted(MARK_SIZE + _GAP, 0, 0, 0)
    second, small = first.translated(0, line.height() + 1), smaller(font)
    if row.since:
        width = draw_text(
            painter, first, age(row.since), small, "muted", Qt.AlignmentFlag.AlignRight
        )
        first.adjust(0, 0, -width - _GAP, 0)
    spare = first.width() - QFontMetrics(small).horizontalAdvance(row.detail) - _PADDING
    title = QRect(first)
    title.setWidth(max(spare, int(_MIN_TITLE_SHARE * first.width())))
    first.adjust(
        draw_text(painter, title, row.title, emphasised(font), "plain") + _PADDING, 0, 0, 0
    )
    draw_text(painter, first, row.detail, small, "muted")
    if row.is_unread:
        dot = QRect(second.right() - MARK_SIZE + 4, second.top(), MARK_SIZE, second.height())
        draw_mark(painter, dot, Mark.DOT, theme().link)
        second.adjust(0, 0, -MARK_SIZE, 0)
    stands_out = row.is_unread or row.tone in ("warning", "danger")
    draw_text(painter, second, row.gist, small, "plain" if stands_out else "muted")
