"""Saving and searching notes, as a bot; listing and deleting them, as the person."""

import os
from pathlib import Path

from sayso.client.bot_session import BotSession
from sayso.client.connection import Connection, segment
from sayso.client.threaded import Wrapper, blocking
from sayso.core.recall.notes import MAX_CANDIDATES, FolderReport, NewNote, Note, NoteSearch
from sayso.core.text import storable
from sayso.core.values import parse
from sayso.system.paths import project_of

Project = str | os.PathLike[str] | None


def project_named(project: Project) -> str:
    """A folder stands for the project that it lies in. Any other text is a name."""
    folder = os.path.expanduser("." if project is None else project)
    if os.path.isdir(folder):
        folder = str(project_of(Path(folder).resolve()))
    return storable(folder)


class AsyncNotes:
    """`client.notes`: notes that are recalled in later turns.

    `project` is a folder or a name. Default: the project that the program works in.
    """

    def __init__(self, session: BotSession) -> None:
        self._session = session

    async def save(self, text: str, *, project: Project = None, bot: str | None = None) -> Note:
        """Save `text` for the project's bots, with credentials masked, and return the note."""
        fields = {"text": text, "project": project_named(project), "bot": bot}
        saved = await self._session.post("/v1/notes", self._session.checked(NewNote, fields))
        return Note.model_validate(saved)

    async def search(
        self, query: str, *, project: Project = None, limit: int = MAX_CANDIDATES
    ) -> list[Note]:
        """Return up to `limit` notes that share a word with `query`, the best match first.

        It searches saved notes, the person's earlier answers and their folders of Markdown.
        """
        fields = {"query": query, "project": project_named(project), "limit": limit}
        found = await self._session.post("/v1/notes/search", parse(NoteSearch, fields).to_json())
        return [Note.model_validate(note) for note in found]


class Notes(Wrapper[AsyncNotes]):
    """`client.notes`: notes that are recalled in later turns.

    `project` is a folder or a name. Default: the project that the program works in.
    """

    save = blocking(AsyncNotes.save)
    search = blocking(AsyncNotes.search)


class NotesClient:
    """For the person's front ends."""

    def __init__(self, hub: Connection) -> None:
        self._hub = hub

    async def page(
        self, text: str = "", project: str = "", before: int | None = None
    ) -> list[Note]:
        params = {"q": text, "project": project, "before": "" if before is None else str(before)}
        response = await self._hub.send("GET", "/v1/notes", params=params)
        return [Note.model_validate(note) for note in response.json()]

    async def delete(self, *note_ids: str) -> None:
        for note_id in note_ids:
            await self._hub.send("DELETE", f"/v1/notes/{segment(note_id)}")

    async def folders(self) -> list[FolderReport]:
        response = await self._hub.send("GET", "/v1/folders")
        return [FolderReport.model_validate(report) for report in response.json()]
