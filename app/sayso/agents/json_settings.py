"""An agent's JSON settings file, edited in memory and written back in its own style."""

import codecs
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from sayso.agents import jsonc
from sayso.agents.installing import (
    STATUS_MESSAGE,
    WAITING_SECONDS,
    FileChange,
    backups_of,
    left_alone,
    read_if_present,
)
from sayso.agents.quoting import is_sayso_hook
from sayso.core.errors import InvalidInput

Container = TypeVar("Container", dict[str, Any], list[Any])
Hooks = dict[str, list[dict[str, Any]]]

_LABELS = ("statusMessage", "name")  # Of a hook's entry. They change nothing that it does.


def command_hooks(command: str, timeouts: Mapping[str, int]) -> Hooks:
    return {
        event: [
            {"type": "command", "command": command, "timeout": timeout}
            | (STATUS_MESSAGE if timeout == WAITING_SECONDS else {})
        ]
        for event, timeout in timeouts.items()
    }


class JsonSettings:
    """Raises InvalidInput for a file that it could not write back without loss."""

    def __init__(
        self, path: Path, found_empty: Iterable[str] = (), *, commented: bool = False
    ) -> None:
        """`commented` says that the agent itself accepts comments in it."""
        self.path = path
        self.found_empty = set(found_empty)  # The person's own lists and objects, which stay.
        self._before = read_if_present(path)
        try:
            self._text = (self._before or b"").decode("utf-8-sig")
            if not (jsonc.plain(self._text) if commented else self._text).strip():
                self._text += "\n{}\n" if self._text.strip() else "{}\n"
            plain = jsonc.plain(self._text) if commented else self._text
            data = json.loads(plain, object_pairs_hook=_unique)
            self._original = _canonical(data)
        except UnicodeDecodeError:
            raise self._refusal("it is not saved as UTF-8") from None
        except (ValueError, RecursionError) as error:
            raise self._refusal(f"it is not valid JSON: {error}") from None
        if not isinstance(data, dict):
            raise self._refusal("it does not hold a JSON object")
        self.data: dict[str, Any] = data

    def at(self, kind: type[Container], *keys: str) -> Container:
        """The object or list under `keys`, made if it is missing."""
        parent = self.at(dict, *keys[:-1]) if len(keys) > 1 else self.data
        if parent.get(keys[-1]) == kind():
            self.found_empty.add(".".join(keys))
        found = parent.setdefault(keys[-1], kind())
        if not isinstance(found, kind):
            expected = "an object" if kind is dict else "a list"
            raise self._refusal(f"{'.'.join(keys)} is not {expected}")
        return found

    def get(self, *keys: str) -> Any:
        found: Any = self.data
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def remove(self, *keys: str) -> None:
        """Also removes the objects that this leaves empty."""
        parent = self.get(*keys[:-1])
        if isinstance(parent, dict) and keys[-1] in parent:
            del parent[keys[-1]]
            self.remove_if_empty(*keys[:-1])

    def remove_if_empty(self, *keys: str) -> None:
        if keys and not self.get(*keys) and ".".join(keys) not in self.found_empty:
            self.remove(*keys)

    def include(self, items: Sequence[str], *keys: str) -> None:
        found = self.at(list, *keys)
        found += [item for item in items if item not in found]

    def exclude(self, items: Sequence[str], *keys: str) -> None:
        if isinstance(found := self.get(*keys), list) and any(item in found for item in items):
            found[:] = [item for item in found if item not in items]
            self.remove_if_empty(*keys)

    def set_hooks(
        self, wanted: Hooks, *, under: Sequence[str] = ("hooks",), is_flat: bool = False
    ) -> None:
        """Make `wanted`, each event's entries, Sayso's only hooks. Others stay as they are."""

        def as_written(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
            return entries if is_flat else [{"hooks": entries}]

        for event, groups in self._events(under).items():
            ours = _ours(groups)
            in_place = ours == wanted.get(event) and all(map(groups.__contains__, as_written(ours)))
            if ours and not in_place:
                groups[:] = _without(ours, groups)
                self.remove_if_empty(*under, event)
        for event, entries in wanted.items():
            if not _ours(self._events(under).get(event, [])):
                self.at(list, *under, event).extend(as_written(entries))

    def has_our_hooks(self, under: Sequence[str] = ("hooks",)) -> bool:
        return any(map(_ours, self._events(under).values()))

    def changes(self) -> list[FileChange]:
        if (now := _canonical(self.data)) == self._original:
            return []
        earlier = self._as_it_once_was()
        after = self._written() if earlier is None else earlier
        is_optional = _essentials(now) == _essentials(self._original)
        return [FileChange(self.path, self._before, after, is_optional=is_optional)]

    def _as_it_once_was(self) -> bytes | None:
        """A backup that says just the same, so that undoing a change restores the layout too."""
        for path in reversed(backups_of(self.path)):
            with suppress(InvalidInput):
                backup = JsonSettings(path, commented=True)
                same_comments = jsonc.comments_in(backup._text) == jsonc.comments_in(self._text)
                if same_comments and backup._original == _canonical(self.data):
                    return backup._before
        return None

    def _written(self) -> bytes:
        text = jsonc.rewritten(self._text, self.data)
        mark = codecs.BOM_UTF8 * (self._before or b"").startswith(codecs.BOM_UTF8)
        return mark + text.encode(errors="backslashreplace")

    def _events(self, under: Sequence[str]) -> dict[str, list[Any]]:
        hooks = self.get(*under)
        events = hooks.items() if isinstance(hooks, dict) else ()
        return {event: groups for event, groups in events if isinstance(groups, list)}

    def _refusal(self, why: str) -> InvalidInput:
        return left_alone(self.path, why)


class JsonFiles(dict[Path, JsonSettings]):
    """An agent's settings files, each read at its first use. Comments in them are kept."""

    def __init__(self, found_empty: Iterable[str] = ()) -> None:
        self._found_empty = frozenset(found_empty)

    def __missing__(self, path: Path) -> JsonSettings:
        return self.setdefault(path, JsonSettings(path, self._found_empty, commented=True))

    @property
    def found_empty(self) -> frozenset[str]:
        return self._found_empty.union(*(each.found_empty for each in self.values()))

    def changes(self) -> list[FileChange]:
        return [change for each in self.values() for change in each.changes()]


def _entries(group: Any) -> list[Any]:
    """An event lists groups of entries, or in some agents the entries themselves."""
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else [group]


def _ours(groups: list[Any]) -> list[dict[str, Any]]:
    entries = (entry for group in groups for entry in _entries(group) if isinstance(entry, dict))
    return [entry for entry in entries if is_sayso_hook(entry.get("command"))]


def _without(entries: list[dict[str, Any]], groups: list[Any]) -> Iterator[Any]:
    for group in groups:
        others = [entry for entry in _entries(group) if entry not in entries]
        if others == _entries(group):
            yield group
        elif others:
            yield group | {"hooks": others}


def _essentials(text: str) -> object:
    """The settings, less the labels of Sayso's hooks and the hooks that only wait for a wake."""

    def reduced(found: dict[str, Any]) -> dict[str, Any]:
        if is_sayso_hook(found.get("command")):
            return {key: value for key, value in found.items() if key not in _LABELS}
        if _ours([found]):
            return found | {"hooks": [each for each in found["hooks"] if "--idle" not in str(each)]}
        return found

    return json.loads(text, object_hook=reduced)


def _canonical(data: object) -> str:
    return json.dumps(data, allow_nan=False)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} stands twice")
        found[key] = value
    return found
