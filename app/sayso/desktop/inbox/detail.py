"""The place beside a list in which its current item is shown."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from sayso.core.notices import Notice
from sayso.core.requests import Request
from sayso.desktop.hubs import Entry
from sayso.desktop.inbox.notice_view import NoticeView
from sayso.desktop.inbox.request.form import Draft
from sayso.desktop.inbox.request.several import BulkView
from sayso.desktop.inbox.request.view import RequestView


class Detail(QStackedWidget):
    answered = Signal()

    def __init__(self, placeholder: QWidget) -> None:
        super().__init__()
        self.entry: Entry | None = None
        self.view: RequestView | NoticeView | None = None
        self.bulk: BulkView | None = None
        self._drafts: dict[str, Draft] = {}
        self.addWidget(placeholder)

    def show_several(self, entries: Sequence[Entry]) -> None:
        self.show_entry(None)
        requests = [(each.link, each.item) for each in entries if isinstance(each.item, Request)]
        self.bulk = BulkView(requests)
        self.bulk.answered.connect(self.answered)
        self.setCurrentIndex(self.addWidget(self.bulk))

    def show_entry(self, entry: Entry | None) -> None:
        if entry and self._is_shown(entry):
            return
        if shown := self.view or self.bulk:
            self.removeWidget(shown)
            shown.deleteLater()
        self.entry, self.view, self.bulk = entry, None, None
        if entry is None:
            return
        if isinstance(item := entry.item, Request):
            draft = self._drafts.setdefault(entry.key, Draft()) if item.is_open else Draft()
            self.view = RequestView(item, entry.link, draft)
        else:
            self.view = NoticeView(item, entry.link)
        self.view.answered.connect(self.answered)
        self.setCurrentIndex(self.addWidget(self.view))

    def mark_opened(self) -> None:
        """The person chose to look at it; for a notice, that is all that it waited for."""
        if isinstance(self.view, NoticeView):
            self.view.mark_opened()

    def update_entry(self, entry: Entry) -> None:
        if not entry.item.is_open:
            self._drafts.pop(entry.key, None)
        if not self._is_shown(entry):
            return
        self.entry = entry
        match self.view, entry.item:
            case RequestView() as view, Request() as request:
                view.update_item(request)
            case NoticeView() as shown, Notice() as notice:
                shown.update_item(notice)

    def _is_shown(self, entry: Entry) -> bool:
        return self.entry is not None and self.entry.key == entry.key


def side_by_side(side: QWidget, detail: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(side)
    splitter.addWidget(detail)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([270, 730])
    return splitter
