"""The bytes of kept files. Each is named by its hash, so the same content is stored once."""

import hashlib
import os
import stat
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import FileIO
from pathlib import Path

from reflink_copy import reflink

from sayso.core.copies import CannotKeep
from sayso.system.files import OWNER_ONLY

_CHUNK_BYTES = 2**16
_MIN_REFLINK_BYTES = 2**14  # For less, trying one takes longer than copying.
_SYNC_THREADS = 16  # A disk takes many flushes at once in about the time of one.
# A file may have been swapped for a link or a pipe since it was listed.
_READ_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK"))


class Contents:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / name

    def is_intact(self, name: str) -> bool:
        try:
            return hash_file(self.path(name)) == name
        except OSError:
            return False

    def sizes(self) -> dict[str, int]:
        with os.scandir(self.folder) as found:
            return {each.name: each.stat().st_size for each in found}

    def remove_all_but(self, wanted: Collection[str]) -> None:
        for name in os.listdir(self.folder):
            if name not in wanted:
                self.path(name).unlink()


class NewContents:
    """What one copy adds. It waits in a folder of its own until the copy is whole."""

    def __init__(self, contents: Contents, folder: Path, deadline: float) -> None:
        self.folder = folder
        self.sizes: dict[str, int] = {}  # Of all that the copy needs, new or not.
        self._contents = contents
        self._deadline = deadline
        self._new: set[str] = set()

    def add(self, source: Path) -> tuple[str, int]:
        """Keep a file's bytes, and return their hash and size."""
        name, size = self._hash(source)
        if name not in self.sizes and not self._contents.is_intact(name):
            copy_file(source, copy := self.folder / name, size, self._deadline)
            name, size = self._hash(copy)
            if name != copy.name:  # The source has changed meanwhile.
                copy.replace(self.folder / name)
            self._new.add(name)
        self.sizes[name] = size
        return name, size

    def flush(self) -> None:
        """Wait until the bytes are on the disk."""
        with ThreadPoolExecutor(_SYNC_THREADS) as pool:
            list(pool.map(_flush, (self.folder / name for name in self._new)))

    def commit(self) -> None:
        """Move them into the store, whose lock the caller holds."""
        for name in self.sizes:
            if name in self._new:
                os.replace(self.folder / name, self._contents.path(name))
            elif not self._contents.path(name).exists():
                raise CannotKeep("An older copy with the same content was removed meanwhile.")

    def _hash(self, path: Path) -> tuple[str, int]:
        digest, size = hashlib.sha256(), 0
        for chunk in _chunks(path, self._deadline):
            digest.update(chunk)
            size += len(chunk)
        return digest.hexdigest(), size


def hash_file(path: Path) -> str:
    with _open(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def copy_file(source: Path, target: Path, size: int, deadline: float = float("inf")) -> None:
    """Make a new owner-only file, which shares the source's blocks if the file system can."""
    if size >= _MIN_REFLINK_BYTES:
        with suppress(OSError):
            reflink(source, target)
            target.chmod(OWNER_ONLY)
            return
    with open(target, "xb", opener=lambda path, flags: os.open(path, flags, OWNER_ONLY)) as file:
        file.writelines(_chunks(source, deadline))


def _chunks(path: Path, deadline: float) -> Iterator[bytes]:
    with _open(path) as file:
        while time.monotonic() < deadline:
            if not (chunk := file.read(_CHUNK_BYTES)):
                return
            yield chunk
    raise TimeoutError


def _open(path: Path) -> FileIO:
    def opener(path: str, flags: int) -> int:
        descriptor = os.open(path, flags | _READ_FLAGS)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise OSError(0, "it is no longer a regular file", path)
        return descriptor

    return open(path, "rb", buffering=0, opener=opener)


def _flush(path: Path) -> None:
    with open(path, "r+b") as file:
        os.fsync(file.fileno())
