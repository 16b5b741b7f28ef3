"""What the table and the tree share: a cell shows one line, and the current one shows whole."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QFrame

from sayso.core.text import clip
from sayso.desktop.evidence.controls import Excerpt
from sayso.desktop.evidence.readers.lines import excerpt

WRITTEN = Qt.ItemDataRole.UserRole  # a cell's text, untouched

_CELL_CHARACTERS = 120


def cell_text(written: str, reveal: Callable[[str], str]) -> str:
    line = reveal(written[: _CELL_CHARACTERS + 1].replace("\r\n", "\n"))
    return clip(line.replace("\n", " ↵ ").replace("\t", " ⇥ "), _CELL_CHARACTERS)


class CurrentCell(Excerpt):
    """Appears below `cells` when the current one does not fit, and copies it on Ctrl+C.

    Where whole rows are selected, `column` says which of the row's cells is meant.
    """

    def __init__(
        self, cells: QAbstractItemView, reveal: Callable[[str], str], column: int | None = None
    ) -> None:
        super().__init__("Whole value")
        self._cells = cells
        self._reveal = reveal
        self._column = column
        cells.setFrameShape(QFrame.Shape.NoFrame)
        cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        # To select a column, Qt would ask the model about each of its million rows.
        cells.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        cells.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        cells.setTabKeyNavigation(False)
        cells.selectionModel().currentChanged.connect(self._on_current_changed)
        copy = QShortcut(QKeySequence.StandardKey.Copy, cells)
        copy.setContext(Qt.ShortcutContext.WidgetShortcut)
        copy.activated.connect(self._on_copy_pressed)

    def _index(self) -> QModelIndex:
        index = self._cells.currentIndex()
        return index if self._column is None else index.siblingAtColumn(self._column)

    def _on_current_changed(self) -> None:
        index = self._index()
        written = index.data(WRITTEN) or ""
        width = self._cells.fontMetrics().horizontalAdvance(index.data() or "")
        room = self._cells.visualRect(index).width() - 8
        fits = width <= room and len(written) < _CELL_CHARACTERS and "\n" not in written
        self.say("" if fits else self._reveal(excerpt(written).replace("\r\n", "\n")))

    def _on_copy_pressed(self) -> None:
        QGuiApplication.clipboard().setText(self._index().data(WRITTEN) or "")
