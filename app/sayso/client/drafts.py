"""Putting a request together: its files, captured as they are now, and its review."""

import hashlib
import json
import os
import re
import string
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any, TypedDict

from pydantic_core import to_jsonable_python

from sayso.core.errors import InvalidInput, TooLarge
from sayso.core.evidence import MAX_FILE_BYTES, MAX_FILES, Output, Spend
from sayso.core.questions import Question
from sayso.core.text import storable
from sayso.core.values import Value

_MARKDOWN_SYNTAX = re.compile(f"[{re.escape(string.punctuation)}]")
# Line breaks and outer spaces would end a table row, start a code block, or undo emphasis.
# A last backslash, even an escaped one, would take a table's next `|` with it.
_LAYOUT = re.compile(r"[\n\r\t]|\A\s|\s\Z|\\\\\Z")


@dataclass(frozen=True)
class File:
    """Evidence that is not on disk. Its name's ending chooses the view."""

    name: str
    data: bytes | str = field(repr=False)


class AskOptions(TypedDict, total=False):
    """The options of `ask` and its variants.

    Attributes:
        bot: A name in place of the client's.
        run: The id of the run that asks.
        project: Default: the project that the program works in.
        key: Makes a retry safe: the same run, key and content give the first request back.
        team: The team that owns the request, on a team hub.
        to_team: Alert that team, and not only the token's person.
        timeout: How long the person has, in seconds or like "20m". Default: 10 minutes.
        review: Markdown shown under the title. `sayso.review` fills a template safely.
        questions: What to ask, in place of Allow or Deny.
        files: Evidence, as paths or `File`s. They are read when the request opens.
        outputs: Named results, shown as a table.
        spend: Amounts spent, each with an optional ceiling.
    """

    bot: str | None
    run: str | None
    project: str
    key: str | None
    team: str | None
    to_team: bool | None
    timeout: float | str | timedelta | None
    review: str | None
    questions: Sequence[Question | Mapping[str, Any]] | None
    files: Sequence[File | str | os.PathLike[str]]
    outputs: Sequence[Output | Mapping[str, Any]]
    spend: Sequence[Spend | Mapping[str, Any]]


@dataclass(frozen=True)
class Draft:
    body: dict[str, Any]
    uploads: list[bytes]


def draft(title: str, options: AskOptions) -> Draft:
    check_option_names(options.keys())
    given: dict[str, Any] = {name: _plain(value) for name, value in options.items()}
    captured = _capture(given.pop("files", None) or [])
    evidence = {
        "outputs": given.pop("outputs", None) or [],
        "spend": given.pop("spend", None) or [],
        "files": [
            {"name": name, "sha256": hashlib.sha256(data).hexdigest(), "size": len(data)}
            for name, data in captured
        ],
    }
    return Draft({"title": title, "evidence": evidence, **given}, [data for _, data in captured])


def check_option_names(names: Set[str]) -> None:
    if unknown := names - AskOptions.__annotations__.keys():
        known = ", ".join(AskOptions.__annotations__)
        raise InvalidInput(f"unknown option {min(unknown)!r}; the options are {known}")


def as_json(value: object) -> Any:
    """Whatever a tool takes or gives, as JSON data."""

    def convert(other: object) -> object:
        if isinstance(other, bytes | bytearray):
            return other.decode(errors="replace")
        if isinstance(other, Mapping):
            return dict(other)
        if isinstance(other, Iterator):
            return repr(other)  # Reading it would use it up.
        return to_jsonable_python(other, fallback=repr)

    try:
        return json.loads(json.dumps(value, default=convert), parse_constant=str)
    except (TypeError, ValueError, RecursionError):
        return repr(value)


def review(template: str, /, **values: object) -> str:
    """Return a Markdown template with its `{fields}` filled in, as `str.format` does.

    Each value is escaped, so it shows as plain text. A field with no value raises `KeyError`.
    """
    return _Escaping().format(template, **values)


class _Escaping(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", format(value, format_spec))
        return _LAYOUT.sub(lambda match: f"&#{ord(match[0][0])};", escaped)


def _plain(value: object) -> object:
    if isinstance(value, Value):
        return value.to_json()
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def _capture(files: object) -> list[tuple[str, bytes]]:
    if not isinstance(files, list):
        raise InvalidInput("files: must be a list")
    if len(files) > MAX_FILES:
        raise TooLarge(f"a request takes at most {MAX_FILES} files, not {len(files)}")
    for file in files:  # Before any is read, so that the refusal comes at once.
        _check_size(file, _size_on_disk(file))
    return [_read(file) for file in files]


def _size_on_disk(file: object) -> int:
    if isinstance(file, str | os.PathLike):
        with suppress(OSError, ValueError):
            return os.path.getsize(file)
    return 0


def _check_size(name: object, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is over the limit of {MAX_FILE_BYTES // 2**20} MB a file")


def _read(file: object) -> tuple[str, bytes]:
    if isinstance(file, File):
        name = file.name
        data = storable(file.data).encode() if isinstance(file.data, str) else file.data
    elif isinstance(file, str | os.PathLike):
        name = storable(Path(file).name)
        try:
            with open(file, "rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InvalidInput(f"cannot read {file}: {getattr(error, 'strerror', error)}") from None
    else:
        raise InvalidInput("files: each is a path or a File")
    _check_size(name, len(data))
    return name, data
