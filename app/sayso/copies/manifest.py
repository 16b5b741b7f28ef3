"""What a copy holds. Paths may be any bytes, so these are not the API's values."""

import json
import os
from dataclasses import dataclass, field
from typing import Literal

from sayso.core.text import one_line, plural, storable


@dataclass(frozen=True)
class Entry:
    """One path as it was. A `parent` is a folder that only lies above what was kept."""

    path: str  # Absolute, with no link above it.
    kind: Literal["file", "link", "folder", "parent", "absent"]
    mode: int = 0
    size: int = 0
    modified_ns: int = 0
    content: str = ""  # A file's hash, or what a link points to.
    with_branch: bool = False  # Kept only because the branch moved, so put back only with it.


@dataclass(frozen=True)
class Ref:
    kind: Literal["branch", "remote-branch", "stash"]
    name: str
    commit: str
    new_commit: str = ""  # Where the call leaves it.
    is_checked_out: bool = False


@dataclass(frozen=True)
class Staged:
    """One path of git's index."""

    path: str  # Relative to the repository.
    versions: list[str]  # Each "MODE OBJECT STAGE". A conflict has several, and a deletion none.
    with_branch: bool = False


@dataclass(frozen=True)
class Repository:
    path: str
    refs: list[Ref]
    staged: list[Staged]
    packs: list[str] = field(default_factory=list)  # The hashes of the packs with their objects.


@dataclass(frozen=True)
class Manifest:
    entries: list[Entry]  # Sorted, so that a folder comes before what is in it.
    repositories: list[Repository]

    def to_bytes(self) -> bytes:
        return json.dumps(self, default=vars).encode()

    @classmethod
    def from_bytes(cls, written: bytes) -> "Manifest":
        data = json.loads(written)
        repositories = [
            Repository(
                each["path"],
                [Ref(**ref) for ref in each["refs"]],
                [Staged(**staged) for staged in each["staged"]],
                each["packs"],
            )
            for each in data["repositories"]
        ]
        return cls([Entry(**entry) for entry in data["entries"]], repositories)

    def summary(self, project: str) -> str:
        """Such as "3 files in research/, branch main"."""
        parts = [self._files_in_words(project)]
        for repository in self.repositories:
            stashes = [ref for ref in repository.refs if ref.kind == "stash"]
            parts += [
                f"branch {ref.name or 'HEAD'}" for ref in repository.refs if ref not in stashes
            ]
            if stashes:
                parts.append("a stash" if len(stashes) == 1 else f"{len(stashes)} stashes")
            if any(not staged.with_branch for staged in repository.staged):
                parts.append("staged changes")
        return one_line(storable(", ".join(filter(None, parts)))) or "nothing"

    def _files_in_words(self, project: str) -> str:
        named = [entry for entry in self.entries if not entry.with_branch]
        files = [entry.path for entry in named if entry.kind in ("file", "link")]
        if len(files) == 1:
            return shown_path(files[0], project)
        if not files:
            folders = sum(entry.kind == "folder" for entry in named)
            return plural(folders, "empty folder") if folders else ""
        same_drive = len({os.path.splitdrive(path)[0] for path in files}) == 1
        folder = shown_path(os.path.commonpath(files), project) if same_drive else "."
        return plural(len(files), "file") + ("" if folder == "." else f" in {folder}{os.sep}")


def shown_path(path: str, project: str) -> str:
    """Relative to the project if it is inside, and with a mark for each byte that is not text."""
    return "." if path == project else storable(path.removeprefix(os.path.join(project, "")))
