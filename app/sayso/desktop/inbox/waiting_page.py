"""The Waiting page, for all hubs at once. Only the person moves its selection."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sayso.core.kinds import Kind
from sayso.core.requests import Request
from sayso.desktop.hubs import Entry, Hubs
from sayso.desktop.inbox.detail import Detail, side_by_side
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.widgets import Empty, Tone, column

_ADVICE = (
    "When a bot needs you, it appears here.\n"
    "To connect one, or to try a demo, choose ⚙ → Connect agents."
)


class WaitingPage(QWidget):
    def __init__(self, hubs: Hubs) -> None:
        super().__init__()
        self._hubs = hubs
        self.list = RowList("Waiting")
        self.detail = Detail(Empty("Nothing is waiting for you", _ADVICE))
        self.setLayout(column(side_by_side(self.list, self.detail)))
        self.setFocusProxy(self.list)
        self.list.picked.connect(self.open_item)
        self.list.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.list.picked_several.connect(self._open_selected)
        self.detail.answered.connect(self._on_answered)
        # A burst of changes redraws once.
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._refresh)
        hubs.changed.connect(self._redraw.start)
        hubs.updated.connect(self.detail.update_entry)
        hubs.left.connect(lambda: self.detail.show_entry(None))
        self._ages = QTimer(self, interval=1_000)
        self._ages.timeout.connect(self.list.viewport().update)

    def open_item(self, key: str) -> None:
        if entry := self._hubs.waiting.get(key):
            self.detail.show_entry(entry)
            self.detail.mark_opened()
            self._redraw.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._ages.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ages.stop()
        if self.detail.bulk or ((shown := self.detail.entry) and not shown.item.is_open):
            self.detail.show_entry(None)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        entries = self._hubs.waiting
        if self.detail.bulk is None and self.detail.entry is None:
            self.detail.show_entry(next(iter(entries.values()), None))
        if shown := self.detail.entry:
            # One that has ended stays until the person moves on, so that they see how it did.
            entries[shown.key] = shown
        self.list.show_rows(list(map(_row, sorted(entries.values(), key=lambda e: e.place))))
        self.list.setVisible(bool(entries))
        if shown and self.list.selected_ids != [shown.key]:
            self.list.select(shown.key)

    def _open_selected(self) -> None:
        chosen = set(self.list.selected_ids)
        self.detail.show_several([e for key, e in self._hubs.waiting.items() if key in chosen])

    def _on_answered(self) -> None:
        following = None
        if done := self.detail.entry:
            others = (each for key, each in self._hubs.waiting.items() if key != done.key)
            following = min(others, key=lambda e: (e.place < done.place, e.place), default=None)
        self.list.setFocus()
        self.detail.show_entry(following)
        self._refresh()


def _row(entry: Entry) -> Row:
    item = entry.item
    plain = Row(entry.key, item.bot, item.created_at, item.gist, hub=entry.link.name)
    if not isinstance(item, Request):
        tone: Tone = "danger" if item.kind is Kind.FAILED else "warning"
        return replace(plain, flag=item.kind.label, tone=tone)
    if not item.is_open:
        return replace(plain, flag=item.outcome)
    return replace(plain, flag="▲ High", tone="danger") if item.is_high else plain
