"""Listing what is at a path, without following links."""

import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from sayso.copies.manifest import Entry


def real_place(path: Path) -> str:
    """The path with the links above it resolved. It may be a link itself."""
    if path.name == "..":
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(path.parent), path.name)


def entry_at(path: str) -> Entry | None:
    """What is there now, with no hash yet. None for a pipe, a socket or a device."""
    try:
        found = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return Entry(path, "absent")
    mode = stat.S_IMODE(found.st_mode)
    if _is_link(found):
        return Entry(path, "link", content=os.readlink(path))
    if stat.S_ISDIR(found.st_mode):
        return Entry(path, "folder", mode)
    if not stat.S_ISREG(found.st_mode):
        return None
    if sys.platform != "win32" and found.st_uid != os.geteuid():
        mode &= ~(stat.S_ISUID | stat.S_ISGID)  # Put back, it would run as the person.
    return Entry(path, "file", mode, found.st_size, found.st_mtime_ns)


def entries_under(path: str) -> Iterator[Entry]:
    """What is at the path and, for a folder, all that is in it."""
    waiting = [path]
    while waiting:
        entry = entry_at(waiting.pop())
        if entry and entry.kind != "absent":
            yield entry
            if entry.kind == "folder":
                waiting += [os.path.join(entry.path, name) for name in os.listdir(entry.path)]


def with_parents(entries: dict[str, Entry]) -> list[Entry]:
    """The entries and the folders above them, each folder before what is in it."""
    found = dict(entries)
    for entry in entries.values():
        path = entry.path
        while entry.kind != "absent" and (path := os.path.dirname(path)) not in found:
            found[path] = Entry(path, "parent", stat.S_IMODE(os.stat(path).st_mode))
    return [found[path] for path in sorted(found)]


def _is_link(found: os.stat_result) -> bool:
    if sys.platform == "win32" and found.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True  # A junction.
    return stat.S_ISLNK(found.st_mode)
