"""Changing another program's settings: shown first, backed up, and written atomically."""

import itertools
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from pydantic import ConfigDict, TypeAdapter

from sayso.agents.diffs import unified_diff
from sayso.core.decoding import decode_text
from sayso.core.errors import Conflict, InvalidInput, Unavailable
from sayso.core.settings import LONGEST_HOLD
from sayso.core.values import Value
from sayso.system.files import OWNER_ONLY, write_atomically
from sayso.system.paths import Paths
from sayso.system.programs import installed_program

# Agents run a call whose hook timed out, so Sayso's own deadline must come long before theirs.
WAITING_SECONDS = 2 * LONGEST_HOLD
WATCHING_SECONDS = 10
IDLE_SECONDS = 24 * 86_400  # About the longest that a JavaScript timer can run.


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None
    after: bytes
    is_ours: bool = False  # Sayso's own bookkeeping, which is neither shown nor backed up.

    @property
    def diff(self) -> str:
        return unified_diff(
            str(self.path), decode_text(self.before or b""), decode_text(self.after)
        )

    def apply(self) -> Path | None:
        """Returns the backup, if there was a file to back up."""
        if read_if_present(self.path) != self.before:
            raise Conflict(f"{self.path} changed meanwhile and was left alone; try again")
        try:
            backup = None
            if self.before is not None and not self.is_ours:
                backup = next(path for path in _backup_paths(self.path) if not path.exists())
                write_atomically(backup, self.before, mode=OWNER_ONLY)
            write_atomically(self.path, self.after)
        except OSError as error:
            raise Unavailable(f"cannot write {self.path}: {error.strerror}") from None
        return backup


class Receipt(Value):
    """What `connect` found, so that `disconnect` can tell the person's settings from Sayso's."""

    added: frozenset[str] = frozenset()  # Settings that were absent until Sayso set them.
    found_empty: frozenset[str] = frozenset()  # Lists and objects that were there before.


_RECEIPTS = TypeAdapter(dict[str, Receipt], config=ConfigDict(defer_build=True))


@dataclass(frozen=True)
class Installation:
    """This copy of Sayso, as an agent's settings must name it."""

    paths: Paths
    sayso: Path
    hook: Path

    @classmethod
    def here(cls, paths: Paths) -> "Installation":
        return cls(paths, installed_program("sayso"), installed_program("sayso-hook"))

    @property
    def environment(self) -> dict[str, str]:
        return {"SAYSO_HOME": str(self.paths.home)} if self.paths.home else {}

    def hook_command(self, agent: str) -> str:
        home = ["--home", _quoted(self.paths.home)] if self.paths.home else []
        return " ".join([_quoted(self.hook), agent, *home])

    def receipt(self, file: Path) -> Receipt:
        return self._receipts().get(str(file), Receipt())

    def keep_receipt(self, file: Path, receipt: Receipt) -> list[FileChange]:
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


def is_sayso_hook(command: object) -> bool:
    """Whether a command runs Sayso's hook itself, wherever that is installed."""
    try:
        words = shlex.split(command) if isinstance(command, str) else []
    except ValueError:
        return False
    return bool(words) and PurePath(words[0]).name in ("sayso-hook", "sayso-hook.exe")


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


def _quoted(path: Path) -> str:
    if sys.platform == "win32":
        return f'"{path.as_posix()}"'  # Read alike by cmd and by Git Bash.
    return shlex.quote(str(path))
