"""Putting a request together: its files, captured as they are now, and its review."""

import hashlib
import os
import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any, TypedDict

from sayso.core.errors import InvalidInput, TooLarge
from sayso.core.evidence import MAX_FILE_BYTES, MAX_FILES, Output, Spend
from sayso.core.questions import Question
from sayso.core.text import storable
from sayso.core.values import Value

_MARKDOWN_SYNTAX = re.compile(f"[{re.escape(string.punctuation)}]")
# Line breaks and outer spaces would end a table row, start a code block, or undo emphasis.
_LAYOUT = re.compile(r"[\n\r\t]|\A | \Z")


@dataclass(frozen=True)
class File:
    """Evidence that is not on disk. Its name's ending chooses the view."""

    name: str
    data: bytes | str = field(repr=False)


class AskOptions(TypedDict, total=False):
    bot: str | None
    run: str | None
    key: str | None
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
    if unknown := options.keys() - AskOptions.__annotations__.keys():
        known = ", ".join(AskOptions.__annotations__)
        raise InvalidInput(f"unknown option {min(unknown)!r}; the options are {known}")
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


def review(template: str, /, **values: object) -> str:
    """Fill a Markdown template's `{fields}`. Each value stays text, whatever it holds."""
    return _Escaping().format(template, **values)


class _Escaping(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", format(value, format_spec))
        return _LAYOUT.sub(lambda match: f"&#{ord(match[0])};", escaped)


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
    return [_read(file) for file in files]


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
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is over the limit of {MAX_FILE_BYTES // 2**20} MB a file")
    return name, data
