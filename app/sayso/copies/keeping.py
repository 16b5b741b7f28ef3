"""Making a copy, or saying why none can be made."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sayso.copies.git_keeping import GitLosses
from sayso.copies.listing import entries_under, entry_at, real_place, with_parents
from sayso.copies.manifest import Entry, Manifest, shown_path
from sayso.copies.store import CopyStore
from sayso.core.copies import CallSource, CannotKeep, Copy, Losses
from sayso.core.credentials import mask_text
from sayso.core.text import capitalised, file_size, one_line, storable
from sayso.system.git import Git, GitFailed

MAX_FILES = 50_000
MIN_FREE_BYTES = 50 * 10**6  # Left for the database, which must still take a held call.

_MAX_COMMAND_CHARS = 500
_DISK_FULL = "The disk that holds Sayso's copies is full."


@dataclass(frozen=True)
class Limits:
    call_bytes: int
    total_bytes: int


class Keeper:
    """Makes one copy within `seconds`. With no limits, only the disk limits its size."""

    def __init__(self, store: CopyStore, limits: Limits | None, seconds: float) -> None:
        self._store = store
        self._limits = limits
        self._max_total_bytes = limits.total_bytes if limits else None
        self._deadline = time.monotonic() + seconds
        self._entries: dict[str, Entry] = {}
        self._repositories: list[GitLosses] = []
        self._size = 0

    def check(self, losses: Losses) -> None:
        """Raise CannotKeep if the copy is sure to fail. It reads no file, and writes nothing."""
        with _as_cannot_keep(""):
            self._list(losses)
            self._store.check_room(self._size, self._max_total_bytes)

    def keep(self, losses: Losses, source: CallSource, undo_of: str | None = None) -> Copy:
        """Return once the whole copy is on the disk, or raise CannotKeep and leave nothing."""
        project = os.path.realpath(source.project)
        with _as_cannot_keep(project):
            self._list(losses)
            with self._store.new_contents(self._deadline) as contents:
                size = 0
                for path, entry in self._entries.items():
                    if entry.kind == "file":
                        name, count = contents.add(Path(path))
                        self._entries[path] = replace(entry, content=name, size=count)
                        size += count
                repositories = [each.keep(contents) for each in self._repositories]
                size += sum(contents.sizes[pack] for each in repositories for pack in each.packs)
                self._check_size(size)
                manifest = Manifest(with_parents(self._entries), repositories)
                copy = Copy(
                    id="",
                    created_at=self._store.now(),
                    project=storable(source.project),
                    bot=source.bot,
                    run=source.run,
                    command=_shown_command(source.command),
                    summary=manifest.summary(project),
                    size=size,
                    undo_of=undo_of,
                )
                return self._store.add(copy, manifest, contents, self._max_total_bytes)

    def _list(self, losses: Losses) -> None:
        own_folder = Path(os.path.realpath(self._store.folder))
        for path in map(real_place, losses.paths):
            if own_folder.is_relative_to(path) or Path(path).is_relative_to(own_folder):
                raise CannotKeep("The call would destroy Sayso's copies too.")
            for entry in entries_under(path):
                self._add(entry)
        for folder in dict.fromkeys(loss.repository for loss in losses.git):
            git = Git(Path(os.path.realpath(folder)), self._deadline)
            lost = GitLosses(git, [loss for loss in losses.git if loss.repository == folder])
            self._repositories.append(lost)
            self._size += lost.size()
            for file, with_branch in lost.working_files():
                found = entry_at(str(file))
                if found and real_place(file) == str(file):
                    self._add(replace(found, with_branch=with_branch))
        self._check_size(self._size)
        if shutil.disk_usage(own_folder.parent).free < self._size + MIN_FREE_BYTES:
            raise CannotKeep(_DISK_FULL)

    def _add(self, entry: Entry) -> None:
        if entry.path in self._entries:
            return
        if entry.kind == "file" and not os.access(entry.path, os.R_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), entry.path)
        self._entries[entry.path] = entry
        self._size += entry.size
        self._check_size(self._size)
        if self._limits and len(self._entries) > MAX_FILES:
            raise CannotKeep(f"It is over the limit of {MAX_FILES:,} files for one copy.")
        if time.monotonic() > self._deadline:
            raise TimeoutError

    def _check_size(self, size: int) -> None:
        if self._limits and size > (
            limit := min(self._limits.call_bytes, self._limits.total_bytes)
        ):
            raise CannotKeep(f"It is over the limit of {file_size(limit)} for one copy.")


@contextmanager
def _as_cannot_keep(project: str) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise CannotKeep("The copy would take too long.") from None
    except GitFailed as error:
        raise CannotKeep(f"{capitalised(str(error)).removesuffix('.')}.") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise CannotKeep(_DISK_FULL) from None
        path = os.fsdecode(error.filename or "a file")
        name = one_line(shown_path(path, project) if project else storable(path))
        raise CannotKeep(f"Sayso cannot copy {name}: {error.strerror}.") from None


def _shown_command(command: str) -> str:
    return one_line(mask_text(storable(command[: 50 * _MAX_COMMAND_CHARS])), _MAX_COMMAND_CHARS)
