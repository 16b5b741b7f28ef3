"""Picking from a long list, with a search that stays smooth over thousands of entries."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListView

from sayso.core.questions import Option, Question
from sayso.core.text import one_line, reveal
from sayso.desktop.inbox.request.fields import Field, name_of
from sayso.desktop.widgets import Elided, column, named, tooltip

Index = QModelIndex | QPersistentModelIndex

_GAP = 3


class _Entries(QAbstractListModel):
    """What is chosen is kept apart from what is listed, so that a search loses no choice."""

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question
        self.chosen: set[str] = set()
        self.listed: Sequence[Option] = question.options
        self._words = [
            f"{option.value} {option.label or ''} {option.starts or ''}".casefold()
            for option in question.options
        ]

    def search(self, text: str) -> None:
        wanted = text.casefold().split()
        self.beginResetModel()
        self.listed = [
            option
            for option, words in zip(self.question.options, self._words, strict=True)
            if all(word in words for word in wanted)
        ]
        self.endResetModel()

    def toggle(self, index: Index) -> None:
        value = {self.listed[index.row()].value}
        self.chosen = self.chosen ^ value if self.question.multiple else value - self.chosen
        self.dataChanged.emit(self.index(0), self.index(len(self.listed) - 1))

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.listed)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        option = self.listed[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if option.value in self.chosen else Qt.CheckState.Unchecked
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = reveal(" — ".join(filter(None, (option.shown, option.starts)))).replace("\n", " ")
        return text if role == Qt.ItemDataRole.DisplayRole else tooltip(text)


class _List(QListView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class PickField(Field):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self._entries = _Entries(question)
        self._entries.setParent(self)
        hint = f"Search {len(question.options):,} entries"
        self.search = named(hint, QLineEdit(placeholderText=hint, clearButtonEnabled=True))
        self.search.textChanged.connect(self._entries.search)
        self.list = named(name_of(question), _List(uniformItemSizes=True))
        self.list.setLayoutMode(QListView.LayoutMode.Batched)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.viewport().setAutoFillBackground(False)  # It would cover the frame's corners.
        self.list.setModel(self._entries)
        self.list.setSpacing(_GAP)
        row_height = self.list.sizeHintForRow(0) + 2 * _GAP
        self.list.setFixedHeight(min(len(question.options), 6) * row_height + 2)
        self.list.clicked.connect(self._on_clicked)
        self._summary = Elided(tone="muted")
        self.setLayout(column(self.search, self.list, self._summary, spacing=4))
        self._sum_up()

    def values(self) -> list[str]:
        return [value for value in self._entries.question.values if value in self._entries.chosen]

    def restore(self, values: Sequence[str]) -> None:
        self._entries.chosen = set(values)
        self._sum_up()

    def _on_clicked(self, index: Index) -> None:
        self._entries.toggle(index)
        self._sum_up()
        self.changed.emit()

    def _sum_up(self) -> None:
        question, chosen = self._entries.question, self.values()
        names = one_line(", ".join(map(question.label_of, chosen[:20])))
        advice = "Pick one or more." if question.multiple else "Pick one."
        self._summary.say(f"{len(chosen):,} picked: {names}" if chosen else advice)
