"""One room: who is in it, and who was picked for each message."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMessageBox, QPushButton, QVBoxLayout, QWidget

from sayso.core.bots.rooms import Post, Room
from sayso.core.events import Event, EventKind
from sayso.core.text import one_line
from sayso.desktop.bots.composer import Composer
from sayso.desktop.bots.parts import Body, said, section
from sayso.desktop.inbox.heading import Heading
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Elided, Label, Tone, column, emphasised, holding, row

_ADVICE = "Write below. It goes to the bot that fits, or to those that you @mention."


class RoomView(QWidget):
    edit_wanted = Signal(object)

    def __init__(self, room: Room, link: HubLink) -> None:
        super().__init__()
        self.room = room
        self._link = link
        self._posts: list[Post] = []
        (title := Elided(one_line(room.name, 200))).setFont(emphasised(self.font(), 1.3))
        self._body = Body("Its bots and messages", starts_at_end=True)
        self.composer = Composer(link, partial(link.runs.client.post, room.name))
        self.composer.invite("A message to the room", "&Send")
        self.remove, self.edit = QPushButton("&Remove…"), QPushButton("&Edit…")
        footer = column(self.composer, row(None, self.remove, self.edit))
        top = column(Heading("Room"), title)
        self.setLayout(column(top, self._body, footer, spacing=12, margin=16))
        self.edit.clicked.connect(lambda: self.edit_wanted.emit(self.room))
        self.remove.clicked.connect(self._confirm_removal)
        self.composer.sent.connect(self._body.turn_to_end)
        link.event_seen.connect(self._on_event)
        link.caught_up.connect(self._load)
        self._refresh()
        self._load()

    def update_room(self, room: Room) -> None:
        if room != self.room:
            self.room = room
            self._refresh()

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
        self._body.fill(
            section("Bots", _members(self.room)), section("Messages", *posts, spacing=10)
        )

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


def _members(room: Room) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(1, 1)
    for line, (bot, role) in enumerate(room.roles.items()):
        grid.addWidget(Label(one_line(bot, 30) + " (lead)" * (bot == room.lead)), line, 0)
        grid.addWidget(Elided(one_line(role, 400), "muted"), line, 1)
    return holding(grid)


def _post(post: Post) -> QVBoxLayout:
    tone: Tone = "warning" if post.by == "lead" else "muted"
    return said(post.from_bot, post.created_at, post.text, post.shown, tone)
