"""Settings → Notes and skills."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from sayso.client.notes import NotesClient
from sayso.core.errors import SaysoError
from sayso.core.events import Event, EventKind
from sayso.core.recall.notes import Note
from sayso.core.text import one_line, reveal
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import section
from sayso.desktop.settings.folder_list import FolderList
from sayso.desktop.widgets import Label, Paragraph, column, named, row, scrolling

_NONE_YET = (
    "No notes yet. Bots save them as they work, and your answers to their questions are kept "
    "here too. Add one yourself with “sayso notes add”."
)
_HOW = "A few that fit a message are put in front of it, for bots in the same project."
_CHANGES = (EventKind.NOTES_CHANGED, EventKind.REQUEST_ENDED)


class NotesPage(QWidget):
    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._client = NotesClient(link.approver.hub)
        self._notes: dict[str, Note] = {}
        self.folders = FolderList(link, preferences)
        self.search = named("Search notes", QLineEdit(placeholderText="Search"))
        self.search.setClearButtonEnabled(True)
        self.list = RowList("Notes")
        self.list.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.text = Paragraph("")
        self.status = Label(tone="muted", wrap=True)
        self.delete = QPushButton("Delete")
        self.delete.setEnabled(False)
        panes, bottom = (
            row(self.list, scrolling(column(self.text, None))),
            row(self.status, self.delete),
        )
        panes.setStretch(0, 1)
        panes.setStretch(1, 1)
        bottom.setStretch(0, 1)
        parts = (section("Folders"), self.folders, section("Notes"), self.search, panes, bottom)
        self.setLayout(layout := column(*parts, margin=18))
        layout.setStretchFactor(panes, 1)

        self._reload = QTimer(self, singleShot=True, interval=150)
        self._reload.timeout.connect(self._load)
        self.search.textChanged.connect(lambda: self._reload.start())
        self.list.itemSelectionChanged.connect(self._show_selected)
        self.list.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        self.delete.clicked.connect(self._on_delete)
        link.event_seen.connect(self._on_event)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self, before: int | None = None) -> None:
        text = self.search.text()
        then = partial(self._on_page, text, before)
        loading = self._client.page(text, before=before)
        self._link.background.run(loading, then, self._on_failed, owner=self)

    def _on_page(self, text: str, before: int | None, page: list[Note]) -> None:
        if text != self.search.text():
            return
        self._notes = (self._notes if before else {}) | {note.id: note for note in page}
        self.list.show_rows([_row(note) for note in self._notes.values()])
        if_none = "No note has all of those words." if text else _NONE_YET
        self.status.say(_HOW if self._notes else if_none, "muted")
        self._show_selected()

    def _on_scrolled(self, position: int) -> None:
        if self._notes and position and position == self.list.verticalScrollBar().maximum():
            self._load(min(note.seq for note in self._notes.values()))

    def _show_selected(self) -> None:
        chosen = [self._notes[each] for each in self.list.selected_ids if each in self._notes]
        self.delete.setEnabled(bool(chosen))
        shown = (
            f"{chosen[0].text}\n\n{one_line(chosen[0].heading, 500)}" if len(chosen) == 1 else ""
        )
        self.text.setPlainText(reveal(shown))

    def _on_delete(self) -> None:
        self.delete.setEnabled(False)
        deleting = self._client.delete(*self.list.selected_ids)
        self._link.background.run(deleting, failed=self._on_failed, owner=self)

    def _on_event(self, event: Event) -> None:
        if event.kind in _CHANGES and self.isVisible() and not self._reload.isActive():
            self._reload.start()

    def _on_failed(self, error: SaysoError) -> None:
        self.status.say(f"That did not work: {error}", "danger")
        self._show_selected()


def _row(note: Note) -> Row:
    project = note.project.replace("\\", "/").rstrip("/").rpartition("/")[2]
    bot = note.origin.partition(" · ")[0]
    flag = "Your answer" if note.source == "answer" else ""
    return Row(note.id, f"{bot} · {project}", note.created_at, note.text, flag)
