"""Changing another program's settings: shown first, backed up, and written atomically."""

import itertools
import json
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path, PurePath

from sayso.agents.diffs import unified_diff
from sayso.core.decoding import decode_text
from sayso.core.errors import Conflict, InvalidInput, Unavailable
from sayso.core.settings import LONGEST_HOLD
from sayso.system.files import OWNER_ONLY, write_atomically
from sayso.system.paths import Paths
from sayso.system.programs import installed_program

# Agents run a call whose hook timed out, so Sayso's own deadline must come long before theirs.
WAITING_SECONDS = 2 * LONGEST_HOLD
WATCHING_SECONDS = 10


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
                backup = self._free_backup_path()
                write_atomically(backup, self.before, mode=OWNER_ONLY)
            write_atomically(self.path, self.after)
        except OSError as error:
            raise Unavailable(f"cannot write {self.path}: {error.strerror}") from None
        return backup

    def _free_backup_path(self) -> Path:
        names = (f"{self.path.name}.sayso-backup-{number}" for number in itertools.count(1))
        return next(path for path in map(self.path.with_name, names) if not path.exists())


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

    def added(self, file: Path) -> list[str]:
        """The settings in `file` that were absent until Sayso set them."""
        return self._receipts().get(str(file), [])

    def note_added(self, file: Path, names: list[str]) -> list[FileChange]:
        if sorted(names) == self.added(file):
            return []
        receipts = json.dumps(self._receipts() | {str(file): sorted(names)}, indent=2)
        before = read_if_present(self._receipts_path)
        return [FileChange(self._receipts_path, before, receipts.encode(), is_ours=True)]

    @property
    def _receipts_path(self) -> Path:
        return self.paths.data / "connections.json"

    def _receipts(self) -> dict[str, list[str]]:
        try:
            return dict(json.loads(read_if_present(self._receipts_path) or b"{}"))
        except (ValueError, TypeError):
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


def _quoted(path: Path) -> str:
    if sys.platform == "win32":
        return f'"{path.as_posix()}"'  # Read alike by cmd and by Git Bash.
    return shlex.quote(str(path))
