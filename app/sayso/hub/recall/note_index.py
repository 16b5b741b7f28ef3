"""One project's notes, kept ready to search."""

import itertools
import threading
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.errors import InvalidInput
from sayso.core.formats.markdown_files import passages
from sayso.core.recall.notes import Note
from sayso.core.text import storable
from sayso.hub.ledger import Ledger
from sayso.store import notes
from sayso.store.keywords import KeywordIndex
from sayso.system.folders import MAX_FILE_BYTES, Found, find_files

_MAX_BYTES = 32 * 2**20
_ENDINGS = (".md", ".markdown", ".mdx", ".mdown", ".mkd")


def markdown_in(folder: str, problems: list[str]) -> Iterator[Found]:
    """Links are not followed: one in a cloned folder could lead to any file of the person's."""
    room = _MAX_BYTES
    for file in find_files(
        folder, lambda name: name.endswith(_ENDINGS), problems, follow_links=False
    ):
        if file.size <= MAX_FILE_BYTES and (room := room - file.size) < 0:
            problems.append(f"{folder}: only its first {_MAX_BYTES // 2**20} MB are read")
            return
        yield file


class NoteIndex:
    """Each search first takes in what has changed, by any process, in the store and on disk."""

    def __init__(self, ledger: Ledger, caller: Caller, project: str) -> None:
        self._ledger = ledger
        self._caller = caller
        self._project = project
        self._lock = threading.Lock()
        self._index = KeywordIndex()
        self._notes: dict[int, Note] = {}
        self._stored: set[int] = set()  # These go by their `seq`, and passages count down from -1.
        self._passages: dict[Found, list[int]] = {}
        self._numbers = itertools.count(-1, -1)

    def search(self, query: str, folders: Sequence[str], limit: int) -> list[Note]:
        with self._lock:
            self._follow_store()
            self._follow_files({file for folder in folders for file in markdown_in(folder, [])})
            return [self._notes[number] for number in self._index.search(query, limit)]

    def _follow_store(self) -> None:
        with self._ledger.read() as db:
            stored = notes.numbers_in(db, self._caller, self._project)
            new = list(notes.numbered(db, sorted(stored - self._stored)))
        self._remove(self._stored - stored)
        for note in reversed(new):
            self._add(note.seq, note)
        self._stored = stored

    def _follow_files(self, files: set[Found]) -> None:
        for gone in self._passages.keys() - files:
            self._remove(self._passages.pop(gone))
        for file in sorted(files - self._passages.keys()):
            self._passages[file] = [self._add(next(self._numbers), n) for n in self._read(file)]

    def _read(self, file: Found) -> Iterator[Note]:
        try:
            text = mask_text(file.read())
        except InvalidInput:
            return  # The report on the folder names it.
        path = storable(file.path)
        saved_at = datetime.fromtimestamp(max(file.modified_ns, 0) / 1e9, UTC)
        for nth, passage in enumerate(passages(text), start=1):
            yield Note(
                id=f"{path}#{nth}",
                source="file",
                origin=path,
                project=self._project,
                text=passage,
                created_at=saved_at,
            )

    def _add(self, number: int, note: Note) -> int:
        self._notes[number] = note
        self._index.add(number, wording_of(note))
        return number

    def _remove(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._index.remove(number, wording_of(self._notes.pop(number)))


def wording_of(note: Note) -> str:
    """What a note is found and judged by. Many a file has its subject only in its name."""
    return f"{Path(note.origin).stem}: {note.text}" if note.source == "file" else note.text
