"""Putting files back. Nothing is written through a link, and no file is ever half written."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sayso.copies.contents import Contents, copy_file, hash_file
from sayso.copies.listing import entry_at
from sayso.copies.manifest import Entry
from sayso.core.copies import UndoAction
from sayso.system.files import replace_file

# One name, so that the next undo clears away the file of one that was killed.
_PARTIAL = ".sayso-undo"


@dataclass(frozen=True)
class FileStep:
    action: UndoAction
    entry: Entry
    note: str = ""
    destroys: bool = False  # What is there now must be kept first.
    found: Entry | None = None  # What was there when the step was planned.


def plan_files(entries: Iterable[Entry], contents: Contents) -> list[FileStep]:
    steps = []
    new_folders: set[str] = set()
    blocked: dict[str, str] = {}  # Folders that cannot be put back, each with the reason.
    for entry in entries:
        above = os.path.dirname(entry.path)
        step: FileStep | None
        if entry.kind == "absent":
            step = _removal(entry)
        elif above in blocked:
            step = FileStep(UndoAction.SKIP, entry, blocked[above])
        else:
            step = _step(entry, contents, is_new=above in new_folders)
        if step is None:
            continue
        if step.action is UndoAction.SKIP:
            blocked[entry.path] = step.note
        elif step.action is UndoAction.CREATE or step.destroys:
            new_folders.add(entry.path)
        steps.append(step)
    return steps


def restore_files(
    steps: Iterable[FileStep], entries: Iterable[Entry], contents: Contents
) -> Iterator[FileStep]:
    """Take the steps, and yield a skip for each one that fails."""
    modes = {entry.path: entry.mode for entry in entries if entry.kind == "folder"}
    unfinished: dict[str, Entry] = {}  # A folder gets its mode last, since it may be read-only.
    for step in steps:
        entry, above = step.entry, os.path.dirname(step.entry.path)
        try:
            _check_no_link(above)
            if above in modes and above not in unfinished:
                unfinished[above] = Entry(above, "folder", modes[above])
                with suppress(PermissionError):  # Another user's folder may be writable as it is.
                    os.chmod(above, modes[above] | stat.S_IRWXU)
            _restore(step, contents)
            if entry.kind in ("folder", "parent"):
                unfinished[entry.path] = entry
        except OSError as error:
            yield FileStep(UndoAction.SKIP, entry, _reason(error))
    for path in sorted(unfinished, reverse=True):
        try:
            _check_no_link(path)
            if stat.S_IMODE(os.stat(path).st_mode) != unfinished[path].mode:
                os.chmod(path, unfinished[path].mode)
        except OSError as error:
            yield FileStep(UndoAction.SKIP, unfinished[path], _reason(error))


def _removal(entry: Entry) -> FileStep | None:
    with suppress(OSError):
        _check_no_link(os.path.dirname(entry.path))
        if (now := entry_at(entry.path)) and now.kind in ("file", "link"):
            return FileStep(UndoAction.REMOVE, entry, destroys=True, found=now)
    return None


def _step(entry: Entry, contents: Contents, *, is_new: bool) -> FileStep | None:
    try:
        now = Entry(entry.path, "absent") if is_new else entry_at(entry.path)
        if now is None:
            return FileStep(UndoAction.SKIP, entry, "a pipe, socket or device is there now")
        if entry.kind == "parent" and now.kind != "absent":
            if now.kind == "folder":
                return None
            return FileStep(UndoAction.SKIP, entry, f"a folder above it is now a {now.kind}")
        is_same = now.kind == entry.kind and _has_same_content(now, entry)
    except OSError as error:
        return FileStep(UndoAction.SKIP, entry, _reason(error))
    if is_same and now.mode == entry.mode:
        return None
    if entry.kind == "file" and not contents.is_intact(entry.content):
        return FileStep(UndoAction.SKIP, entry, "its copy is damaged")
    if now.kind == "absent":
        return FileStep(UndoAction.CREATE, entry, found=now)
    if is_same:
        return FileStep(UndoAction.OVERWRITE, entry, "only its permissions", found=now)
    note = "" if now.kind == entry.kind else f"a {now.kind} is there now"
    return FileStep(UndoAction.OVERWRITE, entry, note, destroys=True, found=now)


def _has_same_content(now: Entry, entry: Entry) -> bool:
    if entry.kind != "file":
        return now.content == entry.content
    return now.size == entry.size and hash_file(Path(entry.path)) == entry.content


def _restore(step: FileStep, contents: Contents) -> None:
    entry, path = step.entry, Path(step.entry.path)
    if entry.kind == "absent":
        if os.path.lexists(path):  # It may have gone with the folder that it was in.
            _check_unchanged(step)
            path.unlink()
    elif entry.kind in ("folder", "parent"):
        if step.destroys:
            _check_unchanged(step)
            path.unlink()
        if step.destroys or step.action is UndoAction.CREATE:
            path.mkdir(entry.mode | stat.S_IRWXU)
    else:
        partial = path.with_name(_PARTIAL)
        partial.unlink(missing_ok=True)
        try:
            _write(step, partial, contents)
            _check_no_link(str(path.parent))
            _check_unchanged(step)
            if step.found and step.found.kind == "folder":
                shutil.rmtree(path)
            replace_file(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def _write(step: FileStep, path: Path, contents: Contents) -> None:
    entry = step.entry
    if entry.kind == "link":
        path.symlink_to(entry.content)
        return
    copy_file(contents.path(entry.content), path, entry.size)
    # A replaced file must look new, or build tools would go on using what they made of the other.
    if step.destroys:
        os.utime(path)
    else:
        os.utime(path, ns=(entry.modified_ns, entry.modified_ns))
    path.chmod(entry.mode)


def _check_unchanged(step: FileStep) -> None:
    """What was saved since the plan was made may be in no copy."""
    if entry_at(step.entry.path) != step.found:
        raise OSError(0, "it changed during the undo")


def _check_no_link(folder: str) -> None:
    if os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder):
        raise OSError(0, "a folder above it is now a link")


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
