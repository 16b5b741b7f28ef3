"""Where one look takes place, what it may spend, and what it has learned so far."""

import glob
import os
import re
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path

from sayso.decider.risk.actions import Location
from sayso.look.repository import Repository
from sayso.system.file_times import birth_time

MAX_LOOK_SECONDS = 5.0
MAX_ENTRIES = 200_000
MAX_ALTERNATIVES = 1_000

_HOME = re.compile(r"^~(?=[/\\]|$)|\$\{?HOME\b\}?|\$env:USERPROFILE|%USERPROFILE%", re.IGNORECASE)
_HERE = re.compile(r"\$\{?PWD\b\}?|\$\(pwd\)|`pwd`")
_PROJECT = re.compile(r"\$\(git rev-parse --show-toplevel\)|\$\{?CLAUDE_PROJECT_DIR\b\}?")
_UNKNOWN = re.compile(r"[$`]|\{\}|%\w+%|^~")
_BRACES = re.compile(r"\{(?:([^{}]*,[^{}]*)|(\d{1,6})\.\.(\d{1,6}))\}")
_ALL_BUT = re.compile(r"(.*/)?!\((.+)\)")
_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_GIT_BASH_DRIVE = re.compile(r"^/([A-Za-z])(?:/|$)")
_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm")


@dataclass(frozen=True)
class Workplace:
    folder: Path
    project: Path
    began_at: datetime | None
    """When the conversation began. If that is not known, all work counts as older."""


class Survey:
    """Methods that read the disk raise TimeoutError once the budget is spent."""

    def __init__(self, workplace: Workplace) -> None:
        self._workplace = workplace
        self.began = workplace.began_at.timestamp() if workplace.began_at else float("inf")
        self.deadline = time.monotonic() + MAX_LOOK_SECONDS
        self.moved: dict[Path, Path] = {}
        """What the call's earlier commands move: from where, by where to."""
        self.duplicated: list[Path] = []
        """What they copy or pack."""
        self.links: dict[Path, Path] = {}
        """The symbolic links that they make, each with where it leads."""
        self._entries = 0
        self._repositories: dict[Path, Repository] = {}

    @cached_property
    def folder(self) -> Path:
        return real(self._workplace.folder)

    @cached_property
    def project(self) -> Path:
        return real(self._workplace.project)

    @cached_property
    def home(self) -> Path:
        return real(Path.home())

    @cached_property
    def _project_prefix(self) -> str | None:
        """An agent that was started in the home folder, or above it, has no project."""
        return None if self.home.is_relative_to(self.project) else os.path.join(self.project, "")

    @cached_property
    def _temporary_folders(self) -> set[Path]:
        return {real(Path(each)) for each in (tempfile.gettempdir(), *_TEMPORARY)}

    def spend(self) -> None:
        self._entries += 1
        if self._entries > MAX_ENTRIES or time.monotonic() > self.deadline:
            raise TimeoutError("the look is over its budget")

    def entries(self, folder: Path | str) -> list[os.DirEntry[str]]:
        """Sorted by name; none if the folder cannot be listed."""
        found = []
        try:
            with os.scandir(folder) as listing:
                for entry in listing:
                    self.spend()
                    found.append(entry)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        return sorted(found, key=lambda entry: entry.name)

    def repository_at(self, folder: Path) -> Repository | None:
        for root in (folder, *folder.parents):
            if root not in self._repositories and os.path.lexists(root / ".git"):
                self._repositories[root] = Repository(root, self.deadline)
            if root in self._repositories:
                return self._repositories[root]
        return None

    def folder_of(self, place: Location) -> Path | None:
        """The working folder of an action; None if it is elsewhere, or not known."""
        if place.host or place.throwaway or place.in_container:
            return None
        spelled = self.spelled(place.folder, self.folder)
        return (
            None
            if spelled is None
            else real(self.folder / self._past_links(spelled + "/" * bool(spelled), self.folder))
        )

    def paths(self, word: str, place: Location) -> list[Path] | None:
        """What a word names, with only its last part left as a link. None if it is not known.

        Quotes are gone by now, so a word with `*` or `[` counts as a name and as a pattern.
        """
        if (folder := self.folder_of(place)) is None:
            return None
        found: list[Path] = []
        for each in _alternatives(word):
            if (spelled := self.spelled(each, folder)) is None:
                return None
            spelled = self._past_links(spelled, folder)
            matches = self._matches(spelled, folder)
            if not matches or os.path.lexists(folder / spelled):
                matches.append(spelled)
            found += [_located(folder, match) for match in matches if match]
        return list(dict.fromkeys(found))

    def spelled(self, word: str, folder: Path) -> str | None:
        """A word with the usual variables filled in, or None if it has others."""
        if "\0" in word:
            return None
        if "$" in word and os.path.lexists(folder / word):
            return word
        known = ((_HOME, self.home), (_HERE, folder), (_PROJECT, self.project))
        if _UNKNOWN.search(_PROJECT.sub("", _HERE.sub("", _HOME.sub("", word)))):
            return None
        for pattern, path in known:
            word = pattern.sub(str(path).replace("\\", r"\\"), word)
        if sys.platform == "win32":
            return _GIT_BASH_DRIVE.sub(r"\1:/", word)
        if _DRIVE.match(word):
            return None
        return word if os.path.lexists(folder / word) else word.replace("\\", "/")

    def is_in_project(self, path: Path) -> bool:
        prefix = self._project_prefix
        return prefix is not None and f"{path}{os.sep}".startswith(prefix)

    def is_own(self, path: Path) -> bool:
        """Whether it is in the home folder, the project or beside that, and so not the system's."""
        beside = self.project.parent if len(self.project.parts) > 2 else self.project
        return path.is_relative_to(self.home) or path.is_relative_to(beside)

    def is_temporary(self, path: Path) -> bool:
        """Whether it is in the system's temporary folder, and apart from the project and home."""
        for root in self._temporary_folders:
            if path.is_relative_to(root):
                return not any(
                    root in own.parents and (path.is_relative_to(own) or own.is_relative_to(path))
                    for own in (self.project, self.home)
                )
        return False

    def is_recent(self, path: Path, status: os.stat_result) -> bool:
        """Whether it was made in this conversation, or changed in it and is in the project."""
        if status.st_mtime >= self.began and self.is_in_project(path):
            return True
        if max(status.st_ctime, status.st_mtime) < self.began:
            return False
        # Unpacking an archive sets old times on new files, and moving a file sets a new ctime.
        return (birth_time(path) or status.st_mtime) >= self.began

    def shown(self, path: Path) -> str:
        if self.is_in_project(path):
            return path.relative_to(self.project).as_posix()
        if path.is_relative_to(self.home):
            return f"~/{path.relative_to(self.home).as_posix()}".removesuffix("/.")
        return str(path)

    def _past_links(self, name: str, folder: Path) -> str:
        """A name that goes through a link which the call has yet to make, without that link."""
        for link, target in reversed(self.links.items()):
            path = Path(os.path.normpath(folder / name))
            if link in path.parents or (path == link and name.endswith(("/", "/."))):
                name = f"{target / path.relative_to(link)}{'/' * name.endswith(('/', '/.'))}"
        return name

    def _matches(self, pattern: str, folder: Path) -> list[str]:
        if all_but := _ALL_BUT.fullmatch(pattern):
            start = all_but[1] or ""
            spared = {
                m for each in all_but[2].split("|") for m in self._matches(start + each, folder)
            }
            spared |= {start + each for each in all_but[2].split("|")}
            return [each for each in self._matches(f"{start}*", folder) if each not in spared]
        if not glob.has_magic(pattern):
            return []
        # Each level is listed here, so that the budget also bounds a pattern that matches little.
        matches = [""]
        for part in re.findall(r"[^/]*/|[^/]+", pattern.replace("[^", "[!")):
            if part == "**/":
                matches = [each for start in matches for each in self._folders_in(start, folder)]
            elif glob.has_magic(part):
                matches = [
                    start + name
                    for start in matches
                    if self.entries(folder / start)
                    for name in sorted(glob.glob(part, root_dir=folder / start))
                ]
            else:
                matches = [each + part for each in matches if os.path.lexists(folder / each / part)]
        return matches

    def _folders_in(self, start: str, folder: Path) -> list[str]:
        found = [start]
        for each in found:
            inside = (e for e in self.entries(folder / each) if e.is_dir(follow_symlinks=False))
            found += [f"{each}{entry.name}/" for entry in inside if entry.name[0] != "."]
        return found


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _located(folder: Path, name: str) -> Path:
    """`rm link` removes the link, but `rm -r link/` empties the folder behind it."""
    if name.endswith(("/", "/.", "/..")) or name in (".", ".."):
        return real(folder / name)
    path = folder / name
    return real(path.parent) / path.name


def _alternatives(word: str) -> list[str]:
    """`a.{c,h}` as `a.c` and `a.h`, and `{1..3}` as its numbers."""
    done, pending = [], [word]
    while pending:
        each = pending.pop()
        if not (braces := _BRACES.search(each)) or each[: braces.start()].endswith("$"):
            done.append(each)
            continue
        if braces[1]:
            choices = braces[1].split(",")
        else:
            numbers = islice(range(int(braces[2]), int(braces[3]) + 1), MAX_ALTERNATIVES + 1)
            width = len(braces[2]) if braces[2].startswith("0") else 0
            choices = [str(number).zfill(width) for number in numbers]
        pending += [each[: braces.start()] + choice + each[braces.end() :] for choice in choices]
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise TimeoutError("the braces give too many words")
    return done[::-1]
