"""The Bots page: every live run, and the rooms. Only the person moves its selection."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from sayso.core.bots.rooms import Room
from sayso.core.bots.roster import LiveRun
from sayso.core.events import Event, EventKind
from sayso.desktop.bots.room_dialog import RoomDialog
from sayso.desktop.bots.room_view import RoomView
from sayso.desktop.bots.rows import RosterList, room_key, row_of, rows_of, run_key
from sayso.desktop.bots.run_view import RunView
from sayso.desktop.inbox.detail import side_by_side
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences
from sayso.desktop.widgets import Empty, column, holding, row

_ADVICE = (
    "Each agent at work appears here, with its task and its last steps.\n"
    "Connect one with “sayso connect claude-code”."
)


class RosterPage(QWidget):
    item_wanted = Signal(str)

    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self._rooms: dict[str, Room] = {}
        self._drafts: dict[str, str] = {}
        self._shown: str | None = None
        self.view: RunView | RoomView | None = None
        self.list = RosterList()
        self.new_room, first_room = QPushButton("&New room…"), QPushButton("&New room…")
        self._side = holding(column(self.list, column(self.new_room, margin=8), spacing=0))
        empty = column(Empty("No bot is running", _ADVICE), row(first_room, None), margin=8)
        self._detail = QStackedWidget()
        self._detail.addWidget(holding(empty))
        self.setLayout(column(splitter := side_by_side(self._side, self._detail)))
        splitter.setSizes([320, 680])
        self.setFocusProxy(self.list)

        self._ages = QTimer(self, interval=1_000)
        self._ages.timeout.connect(self._show_ages)
        for button in (self.new_room, first_room):
            button.clicked.connect(lambda: self._edit(None))
        for changed in (self.list.picked, link.runs.changed, preferences.changed):
            changed.connect(self._refresh)
        link.event_seen.connect(self._on_event)
        link.caught_up.connect(self._load_rooms)

    def showEvent(self, event: QShowEvent) -> None:
        self._ages.start()
        self._link.runs.reload()  # A finished bot with no hooks leaves the list unannounced.
        self._load_rooms()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ages.stop()

    def _show_ages(self) -> None:
        self.list.viewport().update()
        if isinstance(self.view, RunView):
            self.view.show_age()

    def _on_event(self, event: Event) -> None:
        if event.kind is EventKind.ROOMS_CHANGED:
            self._load_rooms()

    def _load_rooms(self) -> None:
        if self.isVisible():
            self._link.background.run(self._link.runs.client.rooms(), self._on_rooms, owner=self)

    def _on_rooms(self, rooms: list[Room]) -> None:
        self._rooms = {room.name: room for room in rooms}
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        runs, rooms = self._link.runs.shown(self._preferences.current), self._rooms.values()
        entries: dict[str, LiveRun | Room] = {run_key(run.id): run for run in runs}
        entries |= {room_key(room.name): room for room in rooms}
        self.list.show_rows([row for run in runs for row in rows_of(run)] + [*map(row_of, rooms)])
        self._side.setVisible(bool(entries))
        if self.list.current_id not in entries:
            self.list.select(next(iter(entries), None))
        key = self.list.current_id
        if key != self._shown:
            self._show(key, entries.get(key or ""))
        match self.view, entries.get(key or ""):
            case RunView() as view, LiveRun() as run:
                view.update_run(run)
            case RoomView() as shown, Room() as room:
                shown.update_room(room)

    def _show(self, key: str | None, entry: LiveRun | Room | None) -> None:
        if self.view and self._shown:
            self._drafts[self._shown] = self.view.composer.line.text()
            if self.view.isAncestorOf(self.focusWidget() or self):
                self.list.setFocus()  # So that what is being typed goes to no other bot.
            self._detail.removeWidget(self.view)
            self.view.deleteLater()
        self._shown, self.view = key, None
        if isinstance(entry, LiveRun):
            self.view = RunView(entry, self._link)
            self.view.item_wanted.connect(self.item_wanted)
        elif entry:
            self.view = RoomView(entry, self._link)
            self.view.edit_wanted.connect(self._edit)
        if self.view and key:
            self.view.composer.line.setText(self._drafts.pop(key, ""))
            self._detail.setCurrentIndex(self._detail.addWidget(self.view))

    def _edit(self, room: Room | None) -> None:
        dialog = RoomDialog(self._link, room, self._rooms, self)
        dialog.saved.connect(self._on_saved)
        dialog.open()

    def _on_saved(self, room: Room) -> None:
        self._rooms[room.name] = room
        self._refresh()
        self.list.select(room_key(room.name))
        self._refresh()
