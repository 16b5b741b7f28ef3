"""A tab for the review, the diff and each file. A view is built when its tab is first opened."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from sayso.core.errors import SaysoError
from sayso.core.evidence import StoredFile
from sayso.core.text import capitalised, one_line
from sayso.desktop.evidence import file_view
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Empty, column, holding, literal, tooltip


@dataclass(frozen=True)
class Document:
    """Text of the request itself. `name` chooses its view."""

    title: str
    name: str
    text: str


class EvidenceTabs(QTabWidget):
    def __init__(self, link: HubLink, item_id: str, tabs: Sequence[Document | StoredFile]) -> None:
        super().__init__(documentMode=True, usesScrollButtons=True)
        self.setAccessibleName("Evidence")
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(False)
        self.setMinimumHeight(230)
        self._link = link
        self._item_id = item_id
        self._unopened = dict(enumerate(tabs))
        for tab in tabs:
            title = tab.title if isinstance(tab, Document) else tab.name
            index = self.addTab(holding(column()), literal(one_line(title, 32)))
            self.setTabToolTip(index, tooltip(title))
        self.currentChanged.connect(self._on_opened)
        self._on_opened(0)

    def _on_opened(self, index: int) -> None:
        match self._unopened.pop(index, None):
            case Document(name=name, text=text):
                self._fill(index, file_view(name, text.encode(), savable=False))
            case StoredFile() as file:
                self._link.background.run(
                    self._link.approver.file(self._item_id, file.sha256),
                    lambda data: self._fill(index, file_view(file.name, data)),
                    partial(self._on_failed, index, file),
                    owner=self,
                )

    def _on_failed(self, index: int, file: StoredFile, error: SaysoError) -> None:
        self._fill(index, Empty("This file cannot be shown", f"{capitalised(str(error))}."))
        self._unopened[index] = file  # Opening the tab again tries again.

    def _fill(self, index: int, view: QWidget) -> None:
        page = self.widget(index)
        layout = page.layout() if page else None
        assert layout is not None
        if (taken := layout.takeAt(0)) and (old := taken.widget()):
            old.deleteLater()
        layout.addWidget(view)
