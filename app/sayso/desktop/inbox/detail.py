"""The place beside a list in which its current item is shown."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from sayso.core.events import Item
from sayso.core.notices import Notice
from sayso.core.requests import Request
from sayso.desktop.inbox.bulk_view import BulkView
from sayso.desktop.inbox.form import Draft
from sayso.desktop.inbox.notice_view import NoticeView
from sayso.desktop.inbox.request_view import RequestView
from sayso.desktop.link import HubLink


class Detail(QStackedWidget):
    answered = Signal()

    def __init__(self, link: HubLink, placeholder: QWidget) -> None:
        super().__init__()
        self.view: RequestView | NoticeView | None = None
        self.bulk: BulkView | None = None
        self._link = link
        self._drafts: dict[str, Draft] = {}
        self.addWidget(placeholder)
        link.updated.connect(self._on_updated)

    @property
    def item(self) -> Item | None:
        return self.view.item if self.view else None

    def show_several(self, requests: Sequence[Request]) -> None:
        self.show_item(None)
        self.bulk = BulkView(requests, self._link)
        self.bulk.answered.connect(self.answered)
        self.setCurrentIndex(self.addWidget(self.bulk))

    def show_item(self, item: Item | None) -> None:
        if self.view and item is not None and self.view.item.id == item.id:
            return
        if shown := self.view or self.bulk:
            self.removeWidget(shown)
            shown.deleteLater()
            self.view = self.bulk = None
        if isinstance(item, Request):
            draft = self._drafts.setdefault(item.id, Draft()) if item.is_open else Draft()
            self.view = RequestView(item, self._link, draft)
        elif isinstance(item, Notice):
            self.view = NoticeView(item, self._link)
        if self.view:
            self.view.answered.connect(self.answered)
            self.setCurrentIndex(self.addWidget(self.view))

    def mark_opened(self) -> None:
        """The person chose to look at it; for a notice, that is all that it waited for."""
        if isinstance(self.view, NoticeView):
            self.view.mark_opened()

    def _on_updated(self, item: Item) -> None:
        if not item.is_open:
            self._drafts.pop(item.id, None)
        match self.view, item:
            case RequestView() as view, Request() as request if view.item.id == item.id:
                view.update_item(request)
            case NoticeView() as shown, Notice() as notice if shown.item.id == item.id:
                shown.update_item(notice)


def side_by_side(side: QWidget, detail: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(side)
    splitter.addWidget(detail)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([270, 730])
    return splitter
