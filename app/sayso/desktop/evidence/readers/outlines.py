"""JSON as branches of a tree, each of which can be opened without touching the rest."""

import json
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sayso.core.formats.decoding import decode_text
from sayso.core.text import plural
from sayso.desktop.evidence.readers import Unreadable
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.evidence.readers.lines import excerpt

_BRANCH_ROWS = 100
_MAX_VALUES = 3_000_000


class Entry(NamedTuple):
    key: str
    value: str
    role: int
    branch: int  # 0, the root's number, where there is nothing to open


@dataclass(frozen=True)
class Outline:
    """Two flat buffers, which cost the window next to nothing to receive or to free."""

    summary: str
    _branches: bytes
    _offsets: Sequence[int]

    def branch(self, number: int) -> list[Entry]:
        start, end = self._offsets[number : number + 2]
        return [Entry(*entry) for entry in json.loads(self._branches[start:end])]


class _Number(str):
    """As written: `1.10` and `12345678901234567890.5` would not survive being a float."""


class _Object(list[tuple[str, object]]):
    """Pairs, as a dict would drop a repeated key."""


class _Part(NamedTuple):
    """Some of the members of an object or array."""

    whole: list[object] | _Object
    indices: range


def read_outline(data: bytes) -> Outline:
    root = _parse(decode_text(data))
    members = root if isinstance(root, list) and root else _Object([("", root)])
    waiting = deque([_Part(members, range(len(members)))])
    branches, offsets, count, values = bytearray(), array("Q", [0]), 0, 0
    while waiting:
        entries = []
        for key, value in _members(waiting.popleft()):
            branch = 0
            if isinstance(value, list | _Part) and value:
                part = value if isinstance(value, _Part) else _Part(value, range(len(value)))
                waiting.append(part)
                branch = count = count + 1
            entries.append((key, *_shown(value), branch))
        if (values := values + len(entries)) > _MAX_VALUES:
            raise Unreadable(f"This file has more than {_MAX_VALUES:,} values.")
        branches += json.dumps(entries, separators=(",", ":")).encode()
        offsets.append(len(branches))
    return Outline(_shown(root)[0] if root is members else "", bytes(branches), offsets)


def _parse(text: str) -> object:
    """One document, or several in a row as an array: JSON Lines."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_int=_Number, parse_float=_Number, parse_constant=_Number
    )
    documents: list[object] = []
    end, text = 0, text.rstrip()
    try:
        while end < len(text) or not documents:
            while text[end : end + 1].isspace():
                end += 1
            document, end = decoder.raw_decode(text, end)
            documents.append(document)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}, column {error.colno:,}"
        raise Unreadable(f"This is not valid JSON ({where}).") from None
    except RecursionError:
        raise Unreadable("This file is nested too deeply for a tree.") from None
    return documents if len(documents) > 1 else documents[0]


def _members(part: _Part) -> Iterator[tuple[str, object]]:
    whole, indices = part
    if len(indices) > _BRANCH_ROWS:
        step = _BRANCH_ROWS
        while len(indices) > step * _BRANCH_ROWS:
            step *= _BRANCH_ROWS
        for start in range(0, len(indices), step):
            some = indices[start : start + step]
            yield f"{some[0]:,} – {some[-1]:,}", _Part(whole, some)
    elif isinstance(whole, _Object):
        yield from ((excerpt(key), value) for key, value in whole[indices.start : indices.stop])
    else:
        yield from ((str(index), whole[index]) for index in indices)


def _shown(value: object) -> tuple[str, int]:
    if isinstance(value, _Number):
        return excerpt(value), Role.NUMBER
    if isinstance(value, str):
        return f'"{excerpt(value)}"', Role.STRING
    if isinstance(value, list):
        return plural(len(value), "key" if isinstance(value, _Object) else "item"), Role.COMMENT
    return ("", Role.COMMENT) if isinstance(value, _Part) else (json.dumps(value), Role.KEYWORD)
