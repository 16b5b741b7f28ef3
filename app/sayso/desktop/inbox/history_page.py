"""The History page: what was asked and told, and who decided."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton, QWidget

from sayso.client.export import Format, save_history
from sayso.core.errors import SaysoError
from sayso.core.events import HistoryRow, Item
from sayso.core.kinds import Kind
from sayso.core.text import capitalised, plural
from sayso.desktop.hubs import Entry
from sayso.desktop.inbox.detail import Detail, side_by_side
from sayso.desktop.inbox.insight_view import InsightView
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Label, Tone, column, holding, row

_FORMATS: dict[str, Format] = {"CSV (*.csv)": "csv", "JSON Lines (*.jsonl)": "jsonl"}
_TONES: dict[str, Tone] = {
    "Allowed": "good",
    "Executed": "good",
    "Outcome unknown": "warning",
    "Denied": "danger",
    Kind.FAILED.label: "danger",
    Kind.STUCK.label: "warning",
    Kind.NEEDS_ATTENTION.label: "warning",
}


class HistoryPage(QWidget):
    def __init__(self, link: HubLink) -> None:
        super().__init__()
        self._link = link
        self._rows: dict[str, HistoryRow] = {}
        self._wanted: str | None = None
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search History")
        self.list = RowList("History")
        self.status = Label(tone="muted", wrap=True)
        self.exported = Label(tone="muted")  # Apart, since each reload rewrites the status.
        export = QPushButton("Export…")
        charts = QPushButton("&Insight")
        charts.clicked.connect(self._show_insight)
        self.insight = InsightView(link)
        self.detail = Detail(self.insight)
        top, bottom = (
            row(self.search),
            column(self.status, row(charts, None, self.exported, export), spacing=2),
        )
        for line in (top, bottom):
            line.setContentsMargins(8, 8, 8, 8)
        side = holding(column(top, self.list, bottom, spacing=0))
        self.setLayout(column(side_by_side(side, self.detail)))
        self.setFocusProxy(self.list)

        self._reload = QTimer(self, singleShot=True, interval=150)
        self._reload.timeout.connect(self._load)
        self.search.textChanged.connect(self._on_search_changed)
        self.list.picked.connect(self.open_item)
        self.list.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        export.clicked.connect(self._choose_export_file)
        link.updated.connect(self._on_updated)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)

    def open_item(self, item_id: str) -> None:
        self._wanted = item_id
        fetching = self._link.approver.item(item_id)
        self._link.background.run(fetching, self._on_fetched, self._on_failed, owner=self)

    def export_to(self, path: Path, form: Format | None = None) -> None:
        self._link.background.run(
            save_history(self._link.approver, self.search.text(), path, form),
            lambda count: self.exported.say(f"{plural(count, 'row')} saved"),
            self._on_failed,
            owner=self,
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._show_insight()  # Evidence can be large.

    def _show_insight(self) -> None:
        self.detail.show_entry(None)
        self.list.select(None)

    def _load(self, before: int | None = None) -> None:
        text = self.search.text()
        loading = self._link.approver.history(text, before)
        self._link.background.run(
            loading, partial(self._on_rows, text), self._on_failed, owner=self
        )

    def _on_rows(self, text: str, found: list[HistoryRow]) -> None:
        if text != self.search.text():
            return
        self._rows |= {each.id: each for each in found}
        self.list.show_rows(list(map(_row, sorted(self._rows.values(), key=lambda r: -r.seq))))
        if shown := self.detail.entry:
            self.list.select(shown.item.id)
        empty = "No match. Try fewer words." if text else "Nothing yet."
        self.status.say("" if self._rows else empty, "muted")

    def _on_search_changed(self) -> None:
        self._rows = {}
        self.exported.say("")
        self._reload.start()

    def _on_scrolled(self, position: int) -> None:
        if self._rows and position == self.list.verticalScrollBar().maximum() > 0:
            self._load(min(each.seq for each in self._rows.values()))

    def _on_updated(self, item: Item) -> None:
        self.detail.update_entry(Entry(self._link, item))
        if self.isVisible() and not self._reload.isActive():
            self._reload.start()

    def _on_fetched(self, item: Item) -> None:
        if item.id == self._wanted:
            self.detail.show_entry(Entry(self._link, item))
            self.detail.mark_opened()
            self.list.select(item.id)

    def _on_failed(self, error: SaysoError) -> None:
        self.status.say(capitalised(str(error)), "danger")

    def _choose_export_file(self) -> None:
        dialog = QFileDialog(self, "Export History", filter=";;".join(_FORMATS))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile("sayso-history")
        dialog.setDefaultSuffix("csv")
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_FORMATS[chosen]))
        dialog.fileSelected.connect(lambda path: self.export_to(Path(path)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


def _row(found: HistoryRow) -> Row:
    tone = _TONES.get(found.outcome, "muted")
    return Row(found.id, found.bot, found.created_at, found.gist, found.outcome, tone)
