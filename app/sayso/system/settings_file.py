"""The settings file, which a person may edit while Sayso runs."""

import logging
import threading
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.formats.decoding import decode_text
from sayso.core.settings import Settings
from sayso.core.values import parse
from sayso.system.files import write_atomically

logger = logging.getLogger(__name__)


class SettingsFile:
    """While the file is broken, the last good settings stay in force and `problem` says why."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._settings = Settings()
        self._problem: str | None = None
        self._stamp: object = None
        self._lock = threading.Lock()

    @property
    def current(self) -> Settings:
        """The settings as the file has them now. Costs one `stat`."""
        self._refresh()
        return self._settings

    @property
    def problem(self) -> str | None:
        self._refresh()
        return self._problem

    def set(self, keys: Sequence[str], value: object) -> None:
        """Change one setting, or remove it with None. Comments and layout survive."""
        if self.problem:
            raise InvalidInput(f"{self.problem}. Mend the file first, so that nothing is lost.")
        try:
            write_atomically(self.path, _edited(self._read(), keys, value).encode())
        except OSError as error:
            raise Unavailable(f"cannot save {self.path}: {error.strerror}") from None

    def _read(self) -> str:
        try:
            return decode_text(self.path.read_bytes())
        except FileNotFoundError:
            return ""

    def _refresh(self) -> None:
        with self._lock:
            try:
                status = self.path.stat()
                stamp: object = (status.st_mtime_ns, status.st_size, status.st_ino)
            except OSError as error:
                stamp = error.errno
            if stamp == self._stamp:
                return
            self._stamp = stamp
            try:
                self._settings, self._problem = _load(self._read()), None
            except (OSError, InvalidInput) as error:
                self._problem = f"{self.path}: {error}"
                logger.warning("%s", self._problem)


def _edited(text: str, keys: Sequence[str], value: object) -> str:
    import tomlkit

    table: Any = (document := tomlkit.parse(text))
    for key in keys[:-1]:
        if not isinstance(table.get(key), dict):
            # WORKAROUND: among dotted keys, tomlkit writes a nested table's header where it takes
            # their lines in. Related: https://github.com/python-poetry/tomlkit/pull/550
            table[key] = {} if table is document else tomlkit.inline_table()
        table = table[key]
    if value is None:
        table.pop(keys[-1], None)
    else:
        table[keys[-1]] = value
    _load(edited := tomlkit.dumps(document))
    return edited


def _load(text: str) -> Settings:
    """Raises InvalidInput, with the line of a syntax error or the key of a wrong value."""
    try:
        return parse(Settings, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        last_line = f"at line {len(text.splitlines())}"
        raise InvalidInput(str(error).replace("at end of document", last_line)) from None
    except RecursionError:
        raise InvalidInput("a value is nested too deeply") from None
