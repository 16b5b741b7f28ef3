"""An agent's TOML settings file, edited in memory and written back with all its comments."""

import codecs
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from sayso.agents.installing import FileChange, backups_of, left_alone, read_if_present
from sayso.core.errors import InvalidInput

_OURS = "# Set by Sayso"


class TomlSettings:
    """Raises InvalidInput for a file that it could not write back without loss."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._before = read_if_present(path)
        try:
            self._text = self._original = (self._before or b"").decode("utf-8-sig")
            self.data = tomllib.loads(self._text)
        except UnicodeDecodeError:
            raise left_alone(path, "it is not saved as UTF-8") from None
        except (ValueError, RecursionError) as error:
            raise left_alone(path, f"it is not valid TOML: {error}") from None

    def table(self, name: str) -> dict[str, Any]:
        if not isinstance(found := self.data.get(name, {}), dict):
            raise left_alone(self.path, f"{name} is not a table")
        return found

    def tables(self, name: str) -> list[dict[str, Any]]:
        found = self.data.get(name, [])
        if not (isinstance(found, list) and all(isinstance(each, dict) for each in found)):
            raise left_alone(self.path, f"{name} is not a list of tables")
        return found

    def set_tables(
        self, name: str, entries: list[dict[str, Any]], is_ours: Callable[[Mapping[str, Any]], bool]
    ) -> None:
        """Make `entries` the only `[[name]]` tables of Sayso's. The others stay as they are."""
        import tomlkit

        found = self.tables(name)
        if list(filter(is_ours, found)) == entries:
            return
        others = [each for each in found if not is_ours(each)]
        document = tomlkit.parse(text := self._ended())
        for at in reversed(range(len(found))):
            if is_ours(found[at]):
                del document[name][at]
        if name in document and not others:
            del document[name]
        text = _with_comments_of(text, document.as_string())
        for entry in entries:
            text = _with_table(text, f"[[{name}]]", entry)
        data = _loaded(text)
        if {name: []} | data != self.data | {name: others + entries}:
            raise left_alone(self.path, f"{name} is not written as [[{name}]] sections")
        self._replace(text)

    def set_default(self, key: str, value: int | None) -> None:
        """Set a top-level key, unless the person has. None removes it, if Sayso set it."""
        if value is None:
            self._text = re.sub(rf"(?m)^{key} = \d+ +{_OURS}\r?(\n|\Z)", "", self._text)
        elif key not in self.data:
            # Above the first table, or it would belong to that. Editors want the schema on top.
            start = re.match(r"(#:schema.*\n)?", self._text)
            at = start.end() if start else 0
            line = f"{key} = {value}  {_OURS}{_newline(self._text)}"
            self._text = self._text[:at] + line + self._text[at:]
        self.data = tomllib.loads(self._text)

    def set_entry(self, table: str, name: str, entry: Mapping[str, Any] | None) -> None:
        """Make `entry` the table `[table.name]`. None removes it."""
        import tomlkit

        if self.table(table).get(name) == entry:
            return
        text = self._ended()
        if name in self.table(table):
            document = tomlkit.parse(text)
            del document[table][name]
            text = _with_comments_of(text, document.as_string())
        if entry:
            text = _with_table(text, f"[{table}.{name}]", entry)
        found, wanted = _loaded(text), self.data | {table: self.table(table) | {name: entry}}
        if found | {table: {name: None} | found.get(table, {})} != wanted:
            raise left_alone(self.path, f"{table} is not written as [{table}.NAME] sections")
        self._replace(text)

    def changes(self) -> list[FileChange]:
        if self._text == self._original:
            return []
        # A backup that says just the same is written back, which restores the layout too.
        for path in reversed(backups_of(self.path)):
            with suppress(InvalidInput):
                if (backup := TomlSettings(path))._meaning() == self._meaning():
                    return [FileChange(self.path, self._before, backup._before)]
        mark = codecs.BOM_UTF8 * (self._before or b"").startswith(codecs.BOM_UTF8)
        return [FileChange(self.path, self._before, mark + self._text.encode())]

    def _meaning(self) -> object:
        """The values and the comments. `hooks = []` has to go when the first hook is added."""
        return {"hooks": []} | self.data, re.findall(r"#[^\r\n]*", self._text)

    def _ended(self) -> str:
        """The text, with a line break at its end."""
        return self._text + _newline(self._text) * (self._text[-1:] not in ("", "\n"))

    def _replace(self, ended: str) -> None:
        self._text = ended if self._text == self._ended() else ended.rstrip("\r\n")
        self.data = tomllib.loads(self._text)


def _loaded(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError:
        return {}


def _with_table(text: str, heading: str, entry: Mapping[str, Any]) -> str:
    lines = [heading, *_assignments(entry)]
    return text + _newline(text) * bool(text) + _newline(text).join([*lines, ""])


def _assignments(entry: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """With dotted keys, so that all of it stands under one heading."""
    import tomlkit

    for key, value in entry.items():
        if isinstance(value, dict):
            yield from (
                _assignments(value, f"{prefix}{key}.") if value else [f"{prefix}{key} = {{}}"]
            )
        else:
            yield f"{prefix}{key} = {tomlkit.item(value).as_string()}"


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _with_comments_of(before: str, after: str) -> str:
    """tomlkit takes the comments below a table away with it, though they head the next one."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    lines: list[str] = []
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            lines += [line for line in old[old_from:old_to] if line.lstrip().startswith("#")]
        lines += new[new_from:new_to]
    while lines and not lines[-1].strip() and old[-1].strip():
        lines.pop()  # The blank line that stood above a table.
    return "".join(lines)
