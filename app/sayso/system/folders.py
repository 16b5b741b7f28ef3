"""Finding and reading the files in a folder that the person pointed Sayso at."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.core.errors import InvalidInput
from sayso.core.formats.decoding import decode_text, is_text
from sayso.core.text import storable

MAX_FILE_BYTES = 2**20

_MAX_ENTRIES = 50_000
_NOT_THE_PERSONS = {"node_modules", "__pycache__", "__MACOSX", "site-packages", "venv"}


class Found(NamedTuple):
    """A file as it is now: once it is edited, it is another."""

    path: str
    modified_ns: int
    size: int

    def read(self) -> str:
        """Raises InvalidInput, which says why not."""
        if self.size > MAX_FILE_BYTES:
            raise InvalidInput(
                f"{self.path}: over the limit of {MAX_FILE_BYTES // 2**20} MB a file"
            )
        try:
            data = Path(self.path).read_bytes()
        except OSError as error:
            raise InvalidInput(f"{self.path}: {error.strerror}") from None
        if not is_text(data):
            raise InvalidInput(f"{self.path}: not text")
        return storable(decode_text(data).rstrip("\x00\x1a"))


def find_files(
    folder: str, wanted: Callable[[str], bool], problems: list[str], *, follow_links: bool
) -> Iterator[Found]:
    """Those whose lower-case name is `wanted`, at any depth. What is in the way is a problem."""
    pending, seen, left = [folder], set(), _MAX_ENTRIES
    while pending:
        try:
            if (real := os.path.realpath(current := pending.pop())) in seen:
                continue
            seen.add(real)
            with os.scandir(current) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            problems.append(f"{current}: {error.strerror}")
            continue
        for entry in entries[:left]:
            if entry.name.startswith(".") or entry.name in _NOT_THE_PERSONS:
                continue
            try:
                if entry.is_dir(follow_symlinks=follow_links):
                    pending.append(entry.path)
                elif wanted(entry.name.lower()) and entry.is_file(follow_symlinks=follow_links):
                    status = entry.stat()
                    yield Found(entry.path, status.st_mtime_ns, status.st_size)
            except OSError as error:
                problems.append(f"{entry.path}: {error.strerror}")
        if (left := left - len(entries)) < 0:
            problems.append(f"{folder}: only its first {_MAX_ENTRIES:,} entries are looked at")
            return
