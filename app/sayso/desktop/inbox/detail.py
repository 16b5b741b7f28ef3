"""The place beside a list in which its current row is shown."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from sayso.core.requests import Request
from sayso.desktop.bots.agent_view import AgentView
from sayso.desktop.bots.room_view import RoomView
from sayso.desktop.bots.rooms import ListedRoom
from sayso.desktop.inbox.request.form import Draft
from sayso.desktop.inbox.request.several import BulkView
from sayso.desktop.inbox.request.view import RequestView
from sayso.desktop.queue import Listed

Shown = Listed | ListedRoom


class Detail(QStackedWidget):
    """What the person has typed for a request, an agent or a room waits for their return."""

    answered = Signal(str)
    room_edit_wanted = Signal(object, object)  # Its hub's link, and the room.
    focus_lost = Signal()  # The view that had the focus has gone.

    def __init__(self, placeholder: QWidget) -> None:
        super().__init__()
        self.shown: Shown | None = None
        self.view: RequestView | AgentView | RoomView | BulkView | None = None
        self._drafts: dict[str, Draft] = {}
        self._unsent: dict[str, str] = {}
        self.addWidget(placeholder)

    def show_one(self, shown: Shown | None) -> None:
        """Bring the view up to date, or replace it if it is about something else."""
        match self.view, shown:
            case RequestView() as view, Listed(item=Request() as request) if self._has(shown):
                if request != view.item:
                    view.update_item(request)
            case AgentView() as agent, Listed() as listed if self._has(listed):
                agent.update_listed(listed)
            case RoomView() as room, ListedRoom() as found if self._has(found):
                room.update_room(found.room)
            case _:
                self._clear()
                self._put(self._view_of(shown) if shown else None)
        self.shown = shown

    def show_several(self, several: Sequence[Listed]) -> None:
        self._clear()
        requests = [(each.link, each.item) for each in several if isinstance(each.item, Request)]
        self._put(BulkView(requests))

    def mark_read(self) -> None:
        """The person chose to look at what is shown."""
        if isinstance(self.view, AgentView):
            self.view.mark_read()

    def forget_draft(self, key: str) -> None:
        self._drafts.pop(key, None)

    def _has(self, shown: Shown | None) -> bool:
        if not (shown and self.shown):
            return False
        is_request = isinstance(shown, Listed) and isinstance(shown.item, Request)
        if is_request or isinstance(self.view, RequestView):
            return shown.key == self.shown.key
        return _owner(shown) == _owner(self.shown)

    def _view_of(self, shown: Shown) -> RequestView | AgentView | RoomView:
        view: AgentView | RoomView
        if isinstance(shown, ListedRoom):
            view = RoomView(shown.room, shown.link)
            view.edit_wanted.connect(lambda room: self.room_edit_wanted.emit(shown.link, room))
        elif isinstance(request := shown.item, Request):
            draft = self._drafts.setdefault(shown.key, Draft()) if request.is_open else Draft()
            return RequestView(request, shown.link, draft)
        else:
            view = AgentView(shown)
        view.composer.line.setText(self._unsent.pop(_owner(shown), ""))
        return view

    def _put(self, view: RequestView | AgentView | RoomView | BulkView | None) -> None:
        self.view = view
        if view:
            if not isinstance(view, RoomView):
                view.answered.connect(self.answered)
            self.setCurrentIndex(self.addWidget(view))

    def _clear(self) -> None:
        view, shown, self.view, self.shown = self.view, self.shown, None, None
        if view is None:
            return
        if shown and isinstance(view, AgentView | RoomView) and view.composer.line.text():
            self._unsent[_owner(shown)] = view.composer.line.text()
        if view.isAncestorOf(self.window().focusWidget() or self):
            self.focus_lost.emit()
        self.removeWidget(view)
        view.deleteLater()


def _owner(shown: Shown) -> str:
    return shown.run_key if isinstance(shown, Listed) else shown.key
