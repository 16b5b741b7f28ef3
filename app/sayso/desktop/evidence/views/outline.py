"""JSON, as a tree whose branches are filled when they are opened."""

from collections import deque

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from sayso.core.text import one_line, reveal
from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.evidence.readers.outlines import Outline, read_outline
from sayso.desktop.evidence.tasks import Steps, compute
from sayso.desktop.evidence.views.base import View
from sayso.desktop.evidence.views.cells import WRITTEN, CurrentCell, cell_text
from sayso.desktop.theme import Theme

_BRANCH = Qt.ItemDataRole.UserRole + 1
_ROLE = Qt.ItemDataRole.UserRole + 2
_KEY, _VALUE = 0, 1
_QUICK_BYTES = 16_000
_ROWS_AT_FIRST = 40


class _Tree(QTreeWidget):
    def __init__(self, name: str) -> None:
        super().__init__(columnCount=2)
        self._outline: Outline | None = None
        self.setAccessibleName(name)
        self.setHeaderLabels(["Key", "Value"])
        self.setUniformRowHeights(True)
        self.itemExpanded.connect(self._on_item_expanded)

    def show_outline(self, outline: Outline) -> None:
        """Open the upper levels, as far as they fill about a screen or two."""
        self._outline = outline
        closed = deque(self._fill(self.invisibleRootItem(), 0))
        rows = len(closed)
        while closed and rows < _ROWS_AT_FIRST:
            item = closed.popleft()
            if branch := item.data(_KEY, _BRANCH):
                rows += len(outline.branch(branch))
                if rows <= _ROWS_AT_FIRST or self.topLevelItemCount() == 1:
                    closed += self._fill(item, branch)
                    item.setExpanded(True)
        self._fit_keys()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt would open every branch below, and there may be a million.
        if event.key() != Qt.Key.Key_Asterisk:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._colour(
                self.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
            )

    def _on_item_expanded(self, item: QTreeWidgetItem) -> None:
        if not item.childCount():
            self._fill(item, item.data(_KEY, _BRANCH))
            self._fit_keys()

    def _fill(self, parent: QTreeWidgetItem, branch: int) -> list[QTreeWidgetItem]:
        assert self._outline
        items = []
        for entry in self._outline.branch(branch):
            item = QTreeWidgetItem([cell_text(entry.key, reveal), cell_text(entry.value, reveal)])
            item.setData(_KEY, WRITTEN, entry.key)
            item.setData(_KEY, _BRANCH, entry.branch)
            item.setData(_VALUE, WRITTEN, entry.value)
            item.setData(_VALUE, _ROLE, entry.role)
            if entry.branch:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            items.append(item)
        self._colour(items)
        parent.addChildren(items)
        return items

    def _colour(self, items: list[QTreeWidgetItem]) -> None:
        theme = Theme(self.palette())
        inks = {role: theme.ink(role) for role in Role}
        for item in items:
            item.setForeground(_VALUE, inks[item.data(_VALUE, _ROLE)])

    def _fit_keys(self) -> None:
        letter = self.fontMetrics().averageCharWidth()
        wanted = min(self.sizeHintForColumn(_KEY) + 3 * letter, 45 * letter)
        self.setColumnWidth(_KEY, max(wanted, self.columnWidth(_KEY)))


class JsonView(View):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self._tree = _Tree(f"Tree of {one_line(file.name)}")
        self.column.addWidget(self._tree, 1)
        self.column.addWidget(CurrentCell(self._tree, reveal, column=_VALUE))

    def load(self) -> Steps[None]:
        data = self.file.data
        outline = yield from compute(read_outline, data, quick=len(data) < _QUICK_BYTES, seconds=30)
        yield None
        self._tree.show_outline(outline)
        self.summary = outline.summary
