"""The Waiting page. Only the person moves its selection."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sayso.core.events import Item
from sayso.core.kinds import Kind
from sayso.core.requests import Request
from sayso.desktop.inbox.detail import Detail, side_by_side
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Empty, column

_ADVICE = (
    "When a bot needs you, it appears here.\n"
    "Connect one with “sayso connect claude-code”, or try “sayso demo”."
)


class WaitingPage(QWidget):
    def __init__(self, link: HubLink) -> None:
        super().__init__()
        self._link = link
        self.list = RowList("Waiting")
        self.detail = Detail(link, Empty("Nothing is waiting for you", _ADVICE))
        self.setLayout(column(side_by_side(self.list, self.detail)))
        self.setFocusProxy(self.list)
        self.list.picked.connect(self.open_item)
        self.list.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.list.picked_several.connect(self._open_selected)
        self.detail.answered.connect(self._on_answered)
        # A burst of changes redraws once.
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._refresh)
        link.changed.connect(self._redraw.start)
        self._ages = QTimer(self, interval=1_000)
        self._ages.timeout.connect(self.list.viewport().update)

    def open_item(self, item_id: str) -> None:
        if item := self._link.waiting.get(item_id):
            self.detail.show_item(item)
            self.detail.mark_opened()
            self._redraw.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._ages.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ages.stop()
        if self.detail.bulk or ((shown := self.detail.item) is not None and not shown.is_open):
            self.detail.show_item(None)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        items = dict(self._link.waiting)
        if self.detail.bulk is None and self.detail.item is None and items:
            self.detail.show_item(min(items.values(), key=lambda item: item.seq))
        if (shown := self.detail.item) is not None:
            # One that has ended stays until the person moves on, so that they see how it did.
            items[shown.id] = shown
        self.list.show_rows([_row(item) for item in sorted(items.values(), key=lambda i: i.seq)])
        self.list.setVisible(bool(items))
        if shown is not None and self.list.selected_ids != [shown.id]:
            self.list.select(shown.id)

    def _open_selected(self) -> None:
        chosen = set(self.list.selected_ids)
        items = (item for item in self._link.waiting.values() if item.id in chosen)
        self.detail.show_several([item for item in items if isinstance(item, Request)])

    def _on_answered(self) -> None:
        waiting, following = self._link.waiting, None
        if (done := self.detail.item) is not None:
            waiting.pop(done.id, None)
            following = min(
                waiting.values(), key=lambda item: (item.seq < done.seq, item.seq), default=None
            )
        self.list.setFocus()
        self.detail.show_item(following)
        self._refresh()


def _row(item: Item) -> Row:
    basics = (item.id, item.bot, item.created_at, item.gist)
    if not isinstance(item, Request):
        return Row(*basics, item.kind.label, "danger" if item.kind is Kind.FAILED else "warning")
    if not item.is_open:
        return Row(*basics, item.outcome)
    return Row(*basics, "▲ High", "danger") if item.is_high else Row(*basics)
