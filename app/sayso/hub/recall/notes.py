"""Saving, finding and deleting notes. Nothing crosses from one project to another."""

import asyncio
import functools

from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.errors import Conflict, NotFound
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.recall.notes import MAX_CANDIDATES, NewNote, Note, NoteSearch
from sayso.core.verdicts import Verdict
from sayso.decider.contract import Case
from sayso.decider.decider import Decider
from sayso.decider.jobs import MEMORY_RECALL
from sayso.hub.ledger import Ledger
from sayso.hub.recall.folders import note_folders
from sayso.hub.recall.note_index import NoteIndex, wording_of
from sayso.store import notes
from sayso.system.settings_file import SettingsFile

MAX_SAVED_NOTES = 20_000
MAX_RECALLED_NOTES = 4

_PAGE = 200
_MAX_INDEXES = 16


class Notes:
    def __init__(self, ledger: Ledger, decider: Decider, settings: SettingsFile) -> None:
        self._ledger = ledger
        self._decider = decider
        self._settings = settings
        self._index_for = functools.lru_cache(_MAX_INDEXES)(functools.partial(NoteIndex, ledger))

    def save(self, caller: Caller, new: NewNote) -> tuple[Note, bool]:
        """The note, and whether it is new: the same text is kept once."""
        text = mask_text(new.text)
        with self._ledger.change() as change:
            if same := notes.find_same(change.db, caller.person, new.project, text):
                return same.note, False
            if notes.count_saved(change.db, caller.person, new.project) >= MAX_SAVED_NOTES:
                raise Conflict(
                    f"a project holds at most {MAX_SAVED_NOTES:,} notes; delete some first"
                )
            note_id = long_id()
            seq = change.record(
                EventKind.NOTES_CHANGED, note_id, caller.person, new.bot, saved=True
            )
            note = Note(
                id=note_id,
                seq=seq,
                source="saved",
                origin=new.bot,
                project=new.project,
                text=text,
                created_at=change.now,
            )
            notes.add(change.db, note, caller.person)
        return note, True

    def page(self, caller: Caller, project: str, text: str, before: int | None) -> list[Note]:
        with self._ledger.read() as db:
            return notes.page(db, caller, project, text, before, _PAGE)

    def delete(self, caller: Caller, note_id: str) -> None:
        """An answer stays in History, and is only recalled no more."""
        with self._ledger.change() as change:
            if (owned := notes.find(change.db, caller, note_id)) is None:
                raise NotFound(f"there is no note {note_id[:40]}")
            notes.remove(change.db, owned)
            change.record(
                EventKind.NOTES_CHANGED, note_id, owned.person, caller.shown_name, deleted=True
            )

    def candidates(self, caller: Caller, project: str, query: str) -> list[Note]:
        """The best keyword matches."""
        folders = note_folders(self._settings.current.folders, caller, project)
        index = self._index_for(Caller(caller.person, caller.role), project)
        found = index.search(query, folders, 4 * MAX_CANDIDATES)
        if caller.run:  # A run's own token must not reveal what other bots asked.
            found = [note for note in found if note.source != "answer" or note.origin == caller.bot]
        distinct: dict[str, Note] = {}
        for note in found:
            distinct.setdefault(note.text, note)
        return list(distinct.values())[:MAX_CANDIDATES]

    async def recall(self, query: str, candidates: list[Note]) -> tuple[list[Note], Verdict]:
        """The few to put in front of a turn."""
        verdict = await self._decider.decide(MEMORY_RECALL, _case(query, candidates))
        return [candidates[index] for index in verdict.result[:MAX_RECALLED_NOTES]], verdict

    async def search(self, caller: Caller, search: NoteSearch) -> list[Note]:
        """A search that was asked for is reordered by the job, which drops nothing from it."""
        found = await asyncio.to_thread(self.candidates, caller, search.project, search.query)
        if len(found) < 2:
            return found
        verdict = await self._decider.decide(MEMORY_RECALL, case := _case(search.query, found))
        order = MEMORY_RECALL.reordered(case, verdict.probabilities)
        return [found[index] for index in order[: search.limit]]


def _case(query: str, candidates: list[Note]) -> Case:
    return MEMORY_RECALL.case({"query": query, "candidates": [*map(wording_of, candidates)]})
