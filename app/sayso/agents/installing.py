"""Changing another program's settings: shown first, backed up, and written atomically."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from sayso.agents.diffs import unified_diff
from sayso.agents.quoting import command_line
from sayso.core.errors import Conflict, InvalidInput, Unavailable
from sayso.core.formats.decoding import decode_text
from sayso.core.settings import MAX_HOLD_SECONDS
from sayso.core.values import Value
from sayso.system.files import OWNER_ONLY, write_atomically
from sayso.system.paths import Paths
from sayso.system.programs import installed_program

# Agents run a call whose hook timed out, so Sayso's own deadline must come long before theirs.
WAITING_SECONDS = 2 * MAX_HOLD_SECONDS
WATCHING_SECONDS = 10
IDLE_SECONDS = 24 * 86_400  # About the longest that a JavaScript timer can run.
# What an agent shows while it waits for the hook, in place of a bare "running hook".
STATUS_MESSAGE = {"statusMessage": "Sayso is checking this, or waiting for you"}
REMOTE_HOOK = ".local/bin/sayso-hook"  # In the other machine's home folder.


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None
    after: bytes | None  # None removes the file.
    is_ours: bool = False  # Sayso's own bookkeeping, which is neither shown nor backed up.
    is_optional: bool = False  # Sayso guards as well without it.
    is_program: bool = False  # Sayso's own code, which is named, but not shown line by line.

    @property
    def diff(self) -> str:
        if self.is_program:
            return f"{'-' if self.after is None else '+'} {self.path}, which is Sayso's own\n"
        before, after = (decode_text(side or b"") for side in (self.before, self.after))
        return unified_diff(str(self.path), before, after)

    def apply(self) -> Path | None:
        """Returns the backup, if there was a file to back up."""
        if read_if_present(self.path) != self.before:
            raise Conflict(f"{self.path} changed meanwhile and was left alone; try again")
        try:
            backup = None
            if None not in (self.before, self.after) and not (self.is_ours or self.is_program):
                backup = next(path for path in _backup_paths(self.path) if not path.exists())
                write_atomically(backup, self.before or b"", mode=OWNER_ONLY)
            if self.after is None:
                self.path.unlink()
            else:
                write_atomically(self.path, self.after, mode=0o700 if self.is_program else None)
        except OSError as error:
            raise Unavailable(f"cannot write {self.path}: {error.strerror}") from None
        return backup


class Receipt(Value):
    """What `connect` found, so that `disconnect` can tell the person's settings from Sayso's."""

    added: frozenset[str] = frozenset()  # Settings that were absent until Sayso set them.
    found_empty: frozenset[str] = frozenset()  # Lists and objects that were there before.
    set_up_at: datetime | None = None  # What was heard earlier says nothing of these settings.


_RECEIPTS = TypeAdapter(dict[str, Receipt], config=ConfigDict(defer_build=True))


@dataclass(frozen=True)
class Installation:
    """This copy of Sayso, as an agent's settings must name it."""

    paths: Paths
    sayso: Path | None  # None on a machine that has the hook alone, and so no MCP server.
    hook: Path
    remote_home: Path | None = None  # The folder that stands for that machine's home.

    @classmethod
    def here(cls, paths: Paths) -> "Installation":
        return cls(paths, installed_program("sayso"), installed_program("sayso-hook"))

    @classmethod
    def remote(cls, paths: Paths, home: Path) -> "Installation":
        return cls(paths, None, home / REMOTE_HOOK, home)

    @property
    def environment(self) -> dict[str, str]:
        return {"SAYSO_HOME": str(self.paths.home)} if self.paths.home else {}

    def hook_words(self, agent: str) -> list[str]:
        if self.remote_home:
            return [f"~/{REMOTE_HOOK}", agent]
        home = ["--home", str(self.paths.home)] if self.paths.home else []
        return [str(self.hook), agent, *home]

    def hook_command(self, agent: str, *, powershell: bool = False) -> str:
        words = self.hook_words(agent)
        # Quotes would keep the other machine's shell from expanding the ~.
        return " ".join(words) if self.remote_home else command_line(words, powershell=powershell)

    def hook_copy(self) -> list[FileChange]:
        """The one file that another machine needs."""
        # Run as `python3 FILE`, a missing one would exit with 2, and so deny every call.
        script = b"#!/usr/bin/env python3\n" + files("sayso").joinpath("hook.py").read_bytes()
        before = read_if_present(self.hook)
        if before and not before.startswith(script[:40]):
            raise left_alone(self.hook, "Sayso is installed there; run `sayso connect` there")
        return [] if before == script else [FileChange(self.hook, before, script, is_program=True)]

    def receipt(self, file: Path) -> Receipt:
        return self._receipts().get(str(file), Receipt())

    def with_receipt(
        self, file: Path, receipt: Receipt, changes: list[FileChange]
    ) -> list[FileChange]:
        """If there are any changes, they come after the receipt that can undo them."""
        dated = receipt.model_copy(update={"set_up_at": datetime.now(UTC)})
        return changes and self._keep(file, dated) + changes

    def without_receipt(self, file: Path, changes: list[FileChange]) -> list[FileChange]:
        """The changes that disconnect. A file that `connect` made goes, if they leave it empty."""
        changes = [replace(each, after=None) if _is_left_over(each) else each for each in changes]
        return changes + self._keep(file, Receipt())

    def _keep(self, file: Path, receipt: Receipt) -> list[FileChange]:
        if receipt == self.receipt(file):
            return []
        receipts = _RECEIPTS.dump_json(self._receipts() | {str(file): receipt}, indent=2)
        before = read_if_present(self._receipts_path)
        return [FileChange(self._receipts_path, before, receipts, is_ours=True)]

    @property
    def _receipts_path(self) -> Path:
        return self.paths.data / "connections.json"

    def _receipts(self) -> dict[str, Receipt]:
        try:
            return _RECEIPTS.validate_json(read_if_present(self._receipts_path) or b"{}")
        except ValueError:
            return {}  # Without receipts, `disconnect` leaves what might be the person's.


def _is_left_over(change: FileChange) -> bool:
    is_empty = change.after is not None and b"".join(change.after.split()) in (b"", b"{}")
    if not is_empty or change.path.is_symlink():
        return False
    # `connect` backs up a file that it finds, so the first backup of one that it made names Sayso.
    backups = backups_of(change.path)
    return not backups or b"sayso" in (read_if_present(backups[0]) or b"")


def folder_named_by(variable: str, remote_home: Path | None) -> Path | None:
    """This machine's environment says nothing of another's."""
    folder = None if remote_home else os.environ.get(variable)
    return Path(folder).expanduser() if folder else None


def left_alone(path: Path, why: str) -> InvalidInput:
    return InvalidInput(f"{path} was left alone, because {why}")


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from None


def backups_of(path: Path) -> list[Path]:
    """Oldest first."""
    return list(itertools.takewhile(Path.exists, _backup_paths(path)))


def _backup_paths(path: Path) -> Iterator[Path]:
    return (path.with_name(f"{path.name}.sayso-backup-{number}") for number in itertools.count(1))
