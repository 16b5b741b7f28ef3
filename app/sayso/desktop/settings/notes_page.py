"""Settings → Notes and skills."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sayso.client.notes import NotesClient
from sayso.core.errors import SaysoError
from sayso.core.events import Event, EventKind
from sayso.core.recall.notes import Note
from sayso.core.text import one_line, reveal
from sayso.desktop.buttons import Button
from sayso.desktop.headlines import project_name
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card
from sayso.desktop.preferences import Preferences
from sayso.desktop.queue import names_of
from sayso.desktop.settings.folder_list import FolderList
from sayso.desktop.settings.page import Page, section
from sayso.desktop.widgets import Elided, Label, Paragraph, column, named, row

_ABOUT = (
    "Bots save notes as they work, and your answers to their questions are kept as notes too. "
    "A few that fit a message are put in front of it, for bots in the same project."
)
_NONE_YET = "No notes yet. Add one yourself with “sayso notes add”."
_CHANGES = (EventKind.NOTES_CHANGED, EventKind.REQUEST_ENDED)
_NOTES_PER_STEP = 20
_MAX_FOLDED_CHARS = 200


class NoteRow(QWidget):
    def __init__(self, note: Note) -> None:
        super().__init__()
        self._note = note
        self.text = Paragraph(folded := one_line(note.text, _MAX_FOLDED_CHARS))
        self.unfold = Button("Show all", "quiet", is_small=True)
        self.unfold.clicked.connect(self._unfold)
        self.delete = named(f"Delete {one_line(note.text, 60)}", Button("Delete", is_small=True))
        project, agent = names_of(note.origin, note.project)
        source = f"your answer to {agent or project}" if note.source == "answer" else agent
        day = f"{note.created_at.astimezone():%Y-%m-%d}"
        facts = filter(None, (one_line(project_name(note.project)), source, day))
        words = column(self.text, Elided(" · ".join(facts), "muted"), spacing=2)
        self.setLayout(line := row(words, self.unfold, self.delete))
        line.setStretch(0, 1)
        self.unfold.setVisible(folded != note.text)

    def _unfold(self) -> None:
        self.text.setPlainText(reveal(self._note.text))
        self.unfold.hide()


class NotesPage(Page):
    title = "Notes and skills"

    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._client = NotesClient(link.approver.hub)
        self._wanted = _NOTES_PER_STEP
        self.rows: list[NoteRow] = []
        self.folders = FolderList(link, preferences)
        self.search = named("Search notes", QLineEdit(placeholderText="Search…"))
        self._card = Card()
        self._list = column(self._card)
        self.status = Label(tone="muted", wrap=True)
        self.more = Button("Show more", is_small=True)
        notes = section("Notes", self.search, self._list, self.status, row(self.more, None))
        self.lay_out(_ABOUT, section("Folders", self.folders), notes)
        self.more.hide()

        self._reload = QTimer(self, singleShot=True, interval=150)
        self._reload.timeout.connect(self._load)
        self.search.textChanged.connect(lambda: self._reload.start())
        self.more.clicked.connect(self._on_more)
        link.event_seen.connect(self._on_event)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        text = self.search.text()
        then = partial(self._on_loaded, text)
        self._link.background.run(self._fetch(text), then, self._on_failed, owner=self)

    async def _fetch(self, text: str) -> list[Note]:
        """More than are wanted, if there are more."""
        notes: list[Note] = []
        while len(notes) <= self._wanted:
            before = min((note.seq for note in notes), default=None)
            if not (page := await self._client.page(text, before=before)):
                break
            notes += page
        return notes

    def _on_loaded(self, text: str, notes: list[Note]) -> None:
        if text != self.search.text():
            return
        self.rows = [NoteRow(note) for note in notes[: self._wanted]]
        for note_row, note in zip(self.rows, notes, strict=False):
            note_row.delete.clicked.connect(partial(self._delete, note))
        earlier, self._card = self._card, Card(*self.rows)
        self._list.replaceWidget(earlier, self._card)
        earlier.hide()
        earlier.deleteLater()
        self._card.setVisible(bool(notes))
        self.more.setVisible(len(notes) > self._wanted)
        self.status.say("No note has all of those words." if text else _NONE_YET, "muted")
        self.status.setVisible(not notes)

    def _on_more(self) -> None:
        self._wanted += _NOTES_PER_STEP
        self._load()

    def _delete(self, note: Note) -> None:
        self._link.background.run(self._client.delete(note.id), failed=self._on_failed, owner=self)

    def _on_event(self, event: Event) -> None:
        if event.kind in _CHANGES and self.isVisible() and not self._reload.isActive():
            self._reload.start()

    def _on_failed(self, error: SaysoError) -> None:
        self.status.say(f"That did not work: {error}", "danger")
        self.status.show()
