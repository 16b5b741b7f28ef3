"""CSV and its kin, as a table that sorts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from sayso.core.formats.tables import Table, read_table
from sayso.core.text import one_line, plural
from sayso.desktop.evidence.controls import Excerpt
from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.readers.lines import excerpt, reveal_in_prose
from sayso.desktop.evidence.readers.tables import Order, read_rows, sort_rows
from sayso.desktop.evidence.tasks import Steps, compute
from sayso.desktop.evidence.views.base import View
from sayso.desktop.evidence.views.cells import WRITTEN, CurrentCell, cell_text

Index: TypeAlias = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_QUICK_BYTES = 16_000
_MEASURED_ROWS = 30
_WIDEST_COLUMN = 40  # characters


class RowsModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.set_table(read_table(""), set())

    def set_table(self, table: Table, numeric: set[int]) -> None:
        self.beginResetModel()
        self.table = table
        self._numeric = numeric
        self._order: Sequence[int] = range(len(table))
        self._cells = lru_cache(maxsize=256)(table.row)
        self.endResetModel()

    def set_order(self, order: Sequence[int]) -> None:
        self.layoutAboutToBeChanged.emit()
        self._order = order
        self.layoutChanged.emit()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _RIGHT if index.column() in self._numeric else _LEFT
        if role not in (Qt.ItemDataRole.DisplayRole, WRITTEN):
            return None
        written = self._cells(self._order[index.row()])[index.column()]
        return written if role == WRITTEN else cell_text(written, reveal_in_prose)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        is_column = orientation == Qt.Orientation.Horizontal
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _LEFT if is_column else Qt.AlignmentFlag.AlignCenter
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if is_column:
            return cell_text(self.table.header[section], reveal_in_prose)
        return str(self._order[section] + 1)


class _Grid(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setAccessibleName(name)
        self.setAccessibleDescription("Space sorts by the current column.")
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
        self._fit_rows()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._cycle_sorting(max(self.currentIndex().column(), 0))
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row before the next paint."""

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def _fit_rows(self) -> None:
        height = self.fontMetrics().height() + 8
        self.verticalHeader().setDefaultSectionSize(height)
        self.verticalHeader().setMinimumWidth(height + 8)

    def _cycle_sorting(self, column: int) -> None:
        header = self.horizontalHeader()
        if header.sortIndicatorSection() != column:
            header.setSortIndicator(column, Qt.SortOrder.AscendingOrder)
        elif header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder:
            header.setSortIndicator(column, Qt.SortOrder.DescendingOrder)
        else:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)


class TableView(View):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self._is_small = len(file.data) <= _QUICK_BYTES
        self._titles = Excerpt("Lines above the table")
        self._grid = _Grid(f"Table of {one_line(file.name)}")
        self._model = RowsModel(self._grid)
        self._grid.setModel(self._model)
        self._current = CurrentCell(self._grid, reveal_in_prose)
        self.column.addWidget(self._titles)
        self.column.addWidget(self._grid, 1)
        self.column.addWidget(self._current)

    def load(self) -> Steps[None]:
        table, numeric = yield from compute(read_rows, self.file.data, quick=self._is_small)
        yield None
        self._titles.say(reveal_in_prose(excerpt("\n".join(table.titles))))
        self._model.set_table(table, numeric)
        self.summary = f"{plural(len(table), 'row')} · {plural(len(table.header), 'column')}"
        if table.blank_rows:
            self.summary += f" · {plural(table.blank_rows, 'blank row')} left out"
        for column in range(len(table.header)):
            self._fit_column(column)
            yield None
        self._grid.horizontalHeader().sortIndicatorChanged.connect(self._on_sorting_chosen)

    def _fit_column(self, column: int) -> None:
        metrics = self._grid.fontMetrics()
        rows = range(min(self._model.rowCount(), _MEASURED_ROWS))
        texts = [self._model.index(row, column).data() for row in rows]
        texts += [self._model.index(self._model.rowCount() - 1, column).data() or ""]
        wanted = max(metrics.horizontalAdvance(text) + 16 for text in texts)
        wanted = max(wanted, self._grid.horizontalHeader().sectionSizeHint(column))
        self._grid.setColumnWidth(column, min(wanted, _WIDEST_COLUMN * metrics.averageCharWidth()))

    def _on_sorting_chosen(self, column: int, order: Qt.SortOrder) -> None:
        self.run(self._sort(column, order == Qt.SortOrder.DescendingOrder))

    def _sort(self, column: int, descending: bool) -> Steps[None]:
        table = self._model.table
        order = Order(range(len(table)))
        if column >= 0:
            order = yield from compute(
                sort_rows, table, column, descending, quick=self._is_small, seconds=30
            )
        self._model.set_order(order.rows)
        self._current.say("")
        self.notices = [order.assumption]
