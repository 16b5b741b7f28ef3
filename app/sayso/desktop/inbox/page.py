"""The Inbox page: one list of all hubs' agents. Its selection stays with the chosen agent."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sayso.core.bots.rooms import Room
from sayso.core.events import Item
from sayso.core.notices import Notice
from sayso.core.requests import Request
from sayso.core.text import one_line, plural
from sayso.desktop.bots.agent_view import AgentView
from sayso.desktop.bots.room_dialog import RoomDialog
from sayso.desktop.bots.rooms import ListedRoom, Rooms
from sayso.desktop.hubs import Hubs
from sayso.desktop.inbox.detail import Detail, Shown
from sayso.desktop.inbox.pane import side_by_side
from sayso.desktop.inbox.request.several import BulkView
from sayso.desktop.inbox.request.view import RequestView
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.link import HubLink
from sayso.desktop.marks import Mark
from sayso.desktop.preferences import Preferences
from sayso.desktop.queue import Listed, Section, State, listed
from sayso.desktop.widgets import Empty, Tone, column

_ADVICE = (
    "Each agent at work appears here, and those that need you come first.\n"
    "To connect one, or to try a demo, choose Connect agents in the menu at the top right."
)
_LOOKS: dict[State, tuple[Mark, Tone]] = {
    State.HIGH_RISK: (Mark.TRIANGLE, "danger"),
    State.APPROVAL: (Mark.DIAMOND, "warning"),
    State.QUESTION: (Mark.QUESTION, "warning"),
    State.AT_PROMPT: (Mark.PROMPT, "warning"),
    State.EXPIRED_HOLD: (Mark.CLOCK, "warning"),
    State.FAILED: (Mark.CROSS, "danger"),
    State.NEEDS_ATTENTION: (Mark.EXCLAMATION, "warning"),
    State.STUCK: (Mark.REPEAT, "warning"),
    State.STOPPED: (Mark.SQUARE, "muted"),
    State.WORKING: (Mark.DOT, "good"),
    State.SCHEDULED: (Mark.CLOCK, "muted"),
    State.FINISHED: (Mark.CHECK, "muted"),
}
_STEP_REFRESH_MS = 3_000  # The hub sends no event for an agent's step.


class InboxPage(QWidget):
    confirmed = Signal(str)  # What the person has just done.

    def __init__(self, hubs: Hubs, preferences: Preferences) -> None:
        super().__init__()
        self._hubs = hubs
        self._rooms = Rooms(hubs, self)
        self._entries: dict[str, Shown] = {}
        self._latest: Item | None = None  # The shown item as it stands now.
        # Where the shown row last stood under Needs you. Its end may be heard of before its answer.
        self._place: tuple[object, ...] = ()
        self.list = RowList("Agents")
        self.list.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.detail = Detail(Empty("Nothing needs you", _ADVICE))
        self.setLayout(column(side_by_side(self.list, self.detail)))
        self.setFocusProxy(self.list)
        self.list.picked.connect(self._on_picked)
        self.list.picked_several.connect(self._open_selected)
        self.detail.answered.connect(self._on_answered)
        self.detail.focus_lost.connect(self.list.setFocus)  # Typing must reach no other agent.
        self.detail.room_edit_wanted.connect(self.edit_room)

        # A burst of changes redraws once.
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._refresh)
        for changed in (hubs.changed, hubs.runs_changed, self._rooms.changed, preferences.changed):
            changed.connect(self._redraw.start)
        hubs.updated.connect(self._on_updated)
        hubs.left.connect(lambda: self.detail.show_one(None))
        self._steps = QTimer(self, interval=_STEP_REFRESH_MS)
        self._steps.timeout.connect(self._reload_steps)

    def has(self, key: str) -> bool:
        return key in self._listed()

    def open_item(self, key: str | None) -> None:
        """Show what has this key, or else the gravest that needs the person."""
        entries = self._listed()
        gravest = next(iter(self._hubs.needs_you), None)
        if shown := entries.get(key or "") or gravest:
            self._choose(shown)
        self._refresh()
        self.list.catch_up()
        self._select_shown()

    def edit_room(self, link: HubLink, room: Room | None = None) -> None:
        def on_saved(saved: Room) -> None:
            self._rooms.absorb(link, saved)
            self.open_item(ListedRoom(link, saved).key)

        dialog = RoomDialog(link, room, self._rooms.of(link), self)
        dialog.saved.connect(on_saved)
        dialog.open()

    def showEvent(self, event: QShowEvent) -> None:
        self._steps.start()
        for link in self._hubs.links:
            link.runs.reload()  # A finished bot with no hooks leaves the list unannounced.
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._steps.stop()
        shown = self.detail.shown
        if shown is None or not self.has(shown.key):
            self.detail.show_one(None)

    def _reload_steps(self) -> None:
        for link in self._hubs.links:
            if link.runs.is_any_working:
                link.runs.reload()

    def _listed(self) -> dict[str, Shown]:
        everything: list[Shown] = [*self._hubs.queue, *self._rooms.listed]
        return {each.key: each for each in everything}

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        entries = self._listed()
        if not isinstance(self.detail.view, BulkView):
            shown = self._successor(entries) or next(iter(entries.values()), None)
            self.detail.show_one(shown)
            if isinstance(shown, Listed) and shown.key not in entries:
                entries = _with_ended(entries, shown)
        self._entries = entries
        self.list.show_rows(list(map(_row, entries.values())))
        self.list.setVisible(bool(entries))
        self._select_shown()

    def _select_shown(self) -> None:
        if shown := self.detail.shown:
            self.list.select(shown.key)
            if isinstance(shown, Listed) and shown.state.section is Section.NEEDS_YOU:
                self._place = shown.order

    def _successor(self, entries: dict[str, Shown]) -> Shown | None:
        """What the shown row has become."""
        shown, view = self.detail.shown, self.detail.view
        if not isinstance(shown, Listed) or shown.key in entries:
            return shown and entries.get(shown.key)
        rows = (each for each in entries.values() if isinstance(each, Listed))
        heir = next((each for each in rows if each.run_key == shown.run_key), None)
        is_asked = heir is not None and isinstance(heir.item, Request)
        if shown.item is None:
            is_typing = isinstance(view, AgentView) and view.composer.is_in_use
            return Listed(shown.link, None, heir.run) if heir and is_asked and is_typing else heir
        if heir and not is_asked and not (isinstance(view, RequestView) and view.is_needed):
            return heir
        # It stays until the person moves on, so that they see how it ended.
        is_known = self._latest is not None and self._latest.id == shown.item.id
        return listed(shown.link, self._latest if self._latest and is_known else shown.item)

    def _on_updated(self, updated: Listed) -> None:
        if self.detail.shown and self.detail.shown.key == updated.key:
            self._latest = updated.item
            if isinstance(updated.item, Request):
                self.detail.show_one(updated)
        if updated.item and not updated.item.is_open:
            self.detail.forget_draft(updated.key)

    def _on_picked(self, key: str) -> None:
        if shown := self._entries.get(key):
            self._choose(shown)
        self._redraw.start()

    def _choose(self, shown: Shown) -> None:
        self.detail.show_one(shown)
        self.detail.mark_read()

    def _open_selected(self) -> None:
        chosen = set(self.list.selected_ids)
        self.detail.show_several([each for each in self._hubs.queue if each.key in chosen])

    def _on_answered(self, outcome: str) -> None:
        """Go on to the next that needs the person; with none, stay with this agent."""
        done = self.detail.shown
        own = done.run_key if isinstance(done, Listed) else None
        self.confirmed.emit(f"{outcome}: {done.project}" if isinstance(done, Listed) else outcome)
        queue = self._hubs.queue
        others = [
            each
            for each in self._hubs.needs_you
            if each.run_key != own or (each.item and each.item.is_open)
        ]
        following = min(others, key=lambda each: each.order < self._place, default=None)
        self.list.setFocus()
        self.detail.show_one(following or next((e for e in queue if e.run_key == own), None))
        self.detail.mark_read()
        self._refresh()
        self.list.catch_up()
        self._select_shown()


def _with_ended(entries: dict[str, Shown], ended: Listed) -> dict[str, Shown]:
    """The entries with one that is no longer in the queue, in its place by their order."""
    queue = [ended, *(each for each in entries.values() if isinstance(each, Listed))]
    rows: dict[str, Shown] = {each.key: each for each in sorted(queue, key=lambda e: e.order)}
    return rows | entries


def _row(shown: Shown) -> Row:
    if isinstance(shown, ListedRoom):
        room = shown.room
        detail = " · ".join(filter(None, (plural(len(room.roles), "bot"), shown.link.name)))
        members = one_line(", ".join(room.roles))
        return Row(shown.key, "Rooms", one_line(room.name), detail, members, "Room", Mark.HASH)
    detail = " · ".join(filter(None, (shown.branch, shown.agent, shown.link.name)))
    words = shown.state.section.value, shown.project, detail, shown.headline
    return Row(shown.key, *words, *_look(shown), shown.since, _is_unread(shown), shown.run_key)


def _look(shown: Listed) -> tuple[str, Mark, Tone]:
    """Its state in words, as a mark, and in a tone."""
    item, state = shown.item, shown.state
    if isinstance(item, Request) and not item.is_open:
        return item.outcome, Mark.DASH, "muted"
    if state is State.FINISHED and shown.headline.endswith("?"):
        return "Finished, with a question", Mark.QUESTION, "muted"
    if state is State.NEEDS_ATTENTION and shown.headline.endswith("?"):
        return "Question", *_LOOKS[State.QUESTION]
    return state.name.replace("_", " ").capitalize(), *_LOOKS[state]


def _is_unread(shown: Listed) -> bool:
    if shown.item:
        return isinstance(shown.item, Notice) and shown.item.read_at is None
    return shown.state is State.FINISHED and shown.run is not None and shown.run.is_unread
