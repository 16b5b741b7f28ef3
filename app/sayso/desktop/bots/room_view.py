"""One room: who is in it, and who was picked for each message."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMessageBox, QVBoxLayout

from sayso.core.bots.rooms import Post, Room
from sayso.core.events import Event, EventKind
from sayso.core.text import one_line
from sayso.desktop.bots.composer import Composer
from sayso.desktop.bots.parts import said
from sayso.desktop.buttons import Button
from sayso.desktop.inbox.lines import card_line
from sayso.desktop.inbox.pane import Pane, Slot
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, section_label, strong_label
from sayso.desktop.widgets import Elided, Label, Tone, column, row

_ADVICE = "Write below. It goes to the bot that fits, or to those that you @mention."


class RoomView(Pane):
    edit_wanted = Signal(object)

    def __init__(self, room: Room, link: HubLink) -> None:
        super().__init__("Its bots and messages")
        self.room = room
        self._link = link
        self._posts: list[Post] = []
        self._is_at_end = True
        self.set_source("Room")
        self.set_headline(one_line(room.name, 200))
        self.add(slot := Slot())
        self._slot = slot
        self.composer = Composer(link, partial(link.runs.client.post, room.name))
        self.composer.invite("Write to the room")
        self.remove, self.edit = Button("&Remove…", "quiet"), Button("&Edit…")
        self.footer.addLayout(column(self.composer, row(self.remove, None, self.edit)))
        self.edit.clicked.connect(lambda: self.edit_wanted.emit(self.room))
        self.remove.clicked.connect(self._confirm_removal)
        self.scroller.verticalScrollBar().actionTriggered.connect(self._on_scrolled)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._follow_end)
        link.event_seen.connect(self._on_event)
        link.caught_up.connect(self._load)
        self._refresh()
        self._load()

    def update_room(self, room: Room) -> None:
        if room != self.room:
            self.room = room
            self._refresh()

    def _on_scrolled(self) -> None:
        bar = self.scroller.verticalScrollBar()
        self._is_at_end = bar.sliderPosition() >= bar.maximum()

    def _follow_end(self, _first: int, last: int) -> None:
        if self._is_at_end:
            self.scroller.verticalScrollBar().setValue(last)

    def _on_event(self, event: Event) -> None:
        if event.kind is EventKind.ROOMS_CHANGED and event.subject == self.room.name:
            self._load()

    def _load(self) -> None:
        posts = self._link.runs.client.posts(self.room.name)
        self._link.background.run(posts, self._on_posts, owner=self)

    def _on_posts(self, posts: list[Post]) -> None:
        self._posts = posts
        self._refresh()

    def _refresh(self) -> None:
        posts = list(map(_post, self._posts)) or [column(Label(_ADVICE, "muted", wrap=True))]
        self._slot.fill(_members(self.room), column(section_label("Messages"), *posts, spacing=10))

    def _confirm_removal(self) -> None:
        question = f"Remove the room “{one_line(self.room.name)}” and its messages?"
        box = QMessageBox(QMessageBox.Icon.Question, "Remove the room", question, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.addButton("Remove", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            self._remove
        )
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.finished.connect(box.deleteLater)
        box.open()

    def _remove(self) -> None:
        removing = self._link.runs.client.remove_room(self.room.name)
        self._link.background.run(
            removing, failed=lambda error: self.composer.banner.say(str(error)), owner=self
        )


def _members(room: Room) -> Card:
    lines = (
        card_line(
            strong_label(one_line(bot, 30)),
            Elided(one_line(role, 400), "muted"),
            aside="lead" * (bot == room.lead),
        )
        for bot, role in room.roles.items()
    )
    return Card(*lines, padding=7)


def _post(post: Post) -> QVBoxLayout:
    tone: Tone = "warning" if post.by == "lead" else "muted"
    # How sure the model was is a detail.
    why = {"model": "by role", "lead": "the lead, since no role clearly fits"}.get(post.by)
    is_judged = why and post.picked and post.probability is not None
    fate = f"To {', '.join(post.picked)}, {why}" if is_judged else post.shown
    return said(post.from_bot, post.created_at, post.text, fate, tone, post.shown)
