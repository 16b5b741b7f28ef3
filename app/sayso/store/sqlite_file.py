"""Noticing that an open SQLite file was deleted, replaced or damaged.

SQLite goes on committing to a file that no longer has a name, and serves damaged pages from its
cache. Whatever it acknowledged then would be gone at the next start.

The file is only ever opened through SQLite: closing any other descriptor of it would drop this
process's locks.
"""

import os
import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from sayso.store.dialect import DAMAGED

DELETED = "it was deleted or moved while Sayso ran; put it back, or restart Sayso"
REPLACED = "it was replaced while Sayso ran; quit Sayso, and start it again"
LOG_DELETED = (
    "its -wal file was deleted or replaced while Sayso ran; quit Sayso, and start it again"
)

# A larger file is read through only in the background, never while a write waits.
MAX_INLINE_CHECK_BYTES = 16 * 2**20
_REST_PER_CHECK_SECOND = 50  # So that reading it through takes at most 2% of the time.
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def user_lock(file: Path) -> BaseFileLock:
    """Held by the hub that uses this file, whichever home it belongs to."""
    return FileLock(f"{os.path.realpath(file)}.lock", thread_local=False, blocking=False)


class SqliteFile:
    """Made while a connection is open, which keeps the write-ahead log in existence."""

    def __init__(self, path: Path) -> None:
        self.is_damaged = False  # Lasts until a restart.
        self._path = path
        self._log = f"{os.path.realpath(path)}-wal"
        status = os.stat(path)
        self._identity, self._log_identity = _identity_of(path), _identity_of(self._log)
        self._size = status.st_size
        self._checked_stamp: object = None
        self._rests_until = 0.0
        self._checking = threading.Lock()

    def fault(self) -> str | None:
        """What is known to be wrong with it. Costs two `stat` calls."""
        size_before = self._size
        try:
            status = os.stat(self._path)
        except OSError:
            return DELETED
        if (status.st_dev, status.st_ino) != self._identity:
            return REPLACED
        if status.st_size < size_before:  # Sayso never makes it smaller.
            self.is_damaged = True
        self._size = max(self._size, status.st_size)
        if self.is_damaged:
            return DAMAGED
        is_log_lost = self._log_identity and _identity_of(self._log) != self._log_identity
        return LOG_DELETED if is_log_lost else None

    def check_pages(self, max_bytes: float = float("inf")) -> None:
        """Read the file through, if it has changed and the last time was long enough ago."""
        if time.monotonic() < self._rests_until or not self._checking.acquire(blocking=False):
            return
        try:
            status = os.stat(self._path)
            stamp = (status.st_mtime_ns, status.st_size)
            if stamp != self._checked_stamp and status.st_size <= max_bytes and not self.fault():
                started = time.thread_time()
                self.is_damaged |= not self._is_whole()
                cost = time.thread_time() - started
                self._checked_stamp = stamp
                self._rests_until = time.monotonic() + cost * _REST_PER_CHECK_SECOND
        except (OSError, sqlite3.Error):
            pass  # `fault` or the next transaction names it.
        finally:
            self._checking.release()

    def set_stale_log_aside(self) -> None:
        """After closing: SQLite would apply the old file's log to one that has taken its place."""
        if self.fault() == REPLACED and _identity_of(self._log) == self._log_identity:
            with suppress(OSError):
                os.replace(self._log, f"{self._log}.of-replaced-file")

    def _is_whole(self) -> bool:
        # A connection of its own, which has no page in its cache.
        try:
            with closing(sqlite3.connect(self._path)) as connection:
                return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in _DAMAGE_CODES:
                return False
            raise


def _identity_of(path: str | Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
