"""The folder of copies.

contents/HASH      the bytes of one file, or a pack of git objects
manifests/ID.json  what a copy holds
index/ID.json      what lists show of it; written last, so a copy is whole or absent
incoming/          copies that are being made
"""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from sayso.copies.contents import Contents, NewContents
from sayso.copies.manifest import Manifest
from sayso.core.copies import CannotKeep, Copy
from sayso.core.errors import NotFound, Unavailable
from sayso.core.ids import short_ids
from sayso.core.text import file_size
from sayso.system.files import OWNER_ONLY, write_atomically

# A newer copy is never removed to make room, or a bot could push out what it has just destroyed.
MIN_AGE_TO_EVICT = timedelta(days=1)

_ID_LENGTH = 6  # Activity names a copy for longer than it is kept, so an id must not come again.
_ABANDONED_SECONDS = 3_600
_HASH = re.compile(r'"([0-9a-f]{64})"')


class CopyStore:
    def __init__(self, folder: Path, clock: Callable[[], datetime]) -> None:
        self.folder = folder
        self.now = clock
        self.contents = Contents(folder / "contents")
        self._index = folder / "index"
        self._manifests = folder / "manifests"
        self._incoming = folder / "incoming"

    def copies(self) -> list[Copy]:
        """Newest first. One whose file is damaged is left out."""
        found = []
        with suppress(FileNotFoundError), os.scandir(self._index) as files:
            for file in files:
                with suppress(FileNotFoundError, ValueError):
                    if file.name.endswith(".json"):
                        found.append(_read_copy(file.path, file.inode(), file.stat().st_mtime_ns))
        return sorted(found, key=lambda copy: copy.created_at, reverse=True)

    def get(self, copy_id: str) -> Copy:
        if copy := next((each for each in self.copies() if each.id == copy_id), None):
            return copy
        raise NotFound("there is no such copy; `sayso copies` lists them")

    def manifest(self, copy: Copy) -> Manifest:
        try:
            return Manifest.from_bytes(_file(self._manifests, copy).read_bytes())
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            raise Unavailable(f"the list of files in copy {copy.id} is damaged") from None

    def lock(self, name: str, seconds: float = -1) -> FileLock:
        """A lock that holds across threads and processes. It raises TimeoutError."""
        for folder in (self.folder, self.contents.folder, self._index, self._manifests):
            folder.mkdir(mode=0o700, exist_ok=True)
        return FileLock(self.folder / f"{name}.lock", seconds, OWNER_ONLY)

    @contextmanager
    def new_contents(self, deadline: float) -> Iterator[NewContents]:
        for folder in (self.folder, self._incoming):
            folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._incoming) as incoming:
            yield NewContents(self.contents, Path(incoming), deadline)

    def add(
        self, copy: Copy, manifest: Manifest, contents: NewContents, max_bytes: int | None
    ) -> Copy:
        """Store the copy under a new id, or return the same one if the call has just made it."""
        written = manifest.to_bytes()
        contents.flush()
        with self.lock("store"):
            copies = self.copies()
            if max_bytes is not None:
                copies = self._make_room(copies, contents.sizes, max_bytes)
            contents.commit()
            last = next((each for each in copies if each.run == copy.run), None)
            if last and self._is_repeat(last, copy, written):
                return last
            taken = {each.id for each in copies}
            copy = copy.model_copy(
                update={"id": next(i for i in short_ids(_ID_LENGTH) if i not in taken)}
            )
            write_atomically(_file(self._manifests, copy), written)
            self._save(copy)
        return copy

    def check_room(self, size: int, max_bytes: int | None) -> None:
        """Raise CannotKeep if `size` more bytes would not fit beside the copies that must stay."""
        since = self.now() - MIN_AGE_TO_EVICT
        recent = [copy for copy in self.copies() if copy.created_at > since]
        if max_bytes is None or size + sum(copy.size for copy in recent) <= max_bytes:
            return
        sizes = self.contents.sizes()
        used = {name for copy in recent for name in _hashes_in(_file(self._manifests, copy))}
        if size + sum(sizes.get(name, 0) for name in used) > max_bytes:
            raise _no_room(max_bytes)

    def mark_restored(self, copy: Copy) -> Copy:
        self._save(restored := copy.model_copy(update={"restored_at": self.now()}))
        return restored

    def prune(self, before: datetime) -> None:
        """Remove the older copies, and whatever a hub that was killed left behind."""
        if not self.folder.exists():
            return
        # The hub's timer must not wait for an undo, so this is left for the next time.
        with suppress(TimeoutError), self.lock("undo", 0), self.lock("store"):
            # A copy that cannot be read, perhaps a later release's, is as old as its file.
            times = {file: file.stat().st_mtime for file in self._index.iterdir()}
            times |= {_file(self._index, c): c.created_at.timestamp() for c in self.copies()}
            self._remove([file for file, at in times.items() if at < before.timestamp()], {})
        for folder in self._incoming.glob("*"):
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder)

    def _is_repeat(self, last: Copy, copy: Copy, manifest: bytes) -> bool:
        """An agent may report one call twice: before it runs, and at its own prompt."""
        is_recent = copy.created_at - last.created_at < timedelta(hours=1)
        if not is_recent or last.restored_at or last.command != copy.command:
            return False
        with suppress(OSError):
            return _file(self._manifests, last).read_bytes() == manifest
        return False

    def _make_room(self, copies: list[Copy], needed: dict[str, int], max_bytes: int) -> list[Copy]:
        """Remove the fewest old copies that lets `needed` fit, and return those that stay."""
        if sum(copy.size for copy in copies) + sum(needed.values()) <= max_bytes:
            return copies
        sizes = self.contents.sizes()
        counted, total = set(needed), sum(needed.values())
        if total + sum(size for name, size in sizes.items() if name not in counted) <= max_bytes:
            return copies
        for index, copy in enumerate(copies):
            own = _hashes_in(_file(self._manifests, copy)) - counted
            counted |= own
            if (total := total + sum(sizes.get(name, 0) for name in own)) > max_bytes:
                if self.now() - copy.created_at < MIN_AGE_TO_EVICT:
                    raise _no_room(max_bytes)
                self._remove([_file(self._index, each) for each in copies[index:]], needed)
                return copies[:index]
        self._remove([], needed)
        return copies

    def _remove(self, index_files: Iterable[Path], needed: dict[str, int]) -> None:
        """Remove those copies, and the content that is neither `needed` nor another copy's."""
        for file in index_files:
            file.unlink()
        staying = {self._manifests / name for name in os.listdir(self._index)}
        self.contents.remove_all_but(set(needed).union(*map(_hashes_in, staying)))
        for file in set(self._manifests.iterdir()) - staying:
            file.unlink()

    def _save(self, copy: Copy) -> None:
        write_atomically(_file(self._index, copy), copy.model_dump_json().encode())


def _hashes_in(manifest: Path) -> set[str]:
    """The content that a manifest names, even if it is damaged."""
    with suppress(FileNotFoundError):
        return set(_HASH.findall(manifest.read_text("latin-1")))
    return set()


def _no_room(max_bytes: int) -> CannotKeep:
    return CannotKeep(f"The last day's copies leave no room within {file_size(max_bytes)}.")


def _file(folder: Path, copy: Copy) -> Path:
    return folder / f"{copy.id}.json"


@lru_cache(maxsize=20_000)
def _read_copy(path: str, *_version: int) -> Copy:
    return Copy.model_validate_json(Path(path).read_bytes())
