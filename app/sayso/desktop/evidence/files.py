"""A bot's file, and which kind it is."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import PureWindowsPath

from sayso.core.formats.decoding import decode_text, is_text
from sayso.desktop.evidence.readers.images import image_format


class Kind(Enum):
    MARKDOWN = auto()
    HTML = auto()
    TABLE = auto()
    JSON = auto()
    SVG = auto()
    IMAGE = auto()
    DIFF = auto()
    CODE = auto()
    TEXT = auto()
    OTHER = auto()


_BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        Kind.MARKDOWN: ".md .markdown",
        Kind.HTML: ".html .htm .xhtml",
        Kind.TABLE: ".csv .tsv .tab .psv",
        Kind.JSON: ".json .jsonl .ndjson .geojson .ipynb .har",
        Kind.SVG: ".svg",
        Kind.DIFF: ".diff .patch",
        Kind.TEXT: ".txt .text .log .out .err",
        Kind.OTHER: ".pdf",
    }.items()
    for suffix in suffixes.split()
}
_BY_OPENING = {
    Kind.DIFF: re.compile(r"diff --git |--- .*\n\+\+\+ "),
    Kind.HTML: re.compile(r"\s*<(!doctype html|html)\b", re.IGNORECASE),
    Kind.SVG: re.compile(r"\s*(<[?!][^>]*>\s*)*<svg\b"),
    Kind.JSON: re.compile(r'\s*(\[\s*)?\{\s*"'),
}


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    folder: str = ""  # A diff's paths are shown relative to it.
    first_line: int = 1  # The number of its first line, if it is an excerpt.
    marked_line: int | None = None

    @property
    def base_name(self) -> str:
        """The name without any folders, whichever slash the bot wrote them with."""
        return PureWindowsPath(self.name).name

    @property
    def suffix(self) -> str:
        return PureWindowsPath(self.name).suffix.lower()

    @cached_property
    def kind(self) -> Kind:
        if not self.data:
            return Kind.OTHER
        if image_format(self.data):
            return Kind.IMAGE
        if not is_text(self.data):
            return Kind.OTHER
        if self.suffix:
            return _BY_SUFFIX.get(self.suffix, Kind.CODE)
        opening = decode_text(self.data[:1024])
        return next((kind for kind, sign in _BY_OPENING.items() if sign.match(opening)), Kind.CODE)

    @property
    def size(self) -> str:
        count = len(self.data)
        if count < 1024:
            return f"{count} byte{'s' * (count != 1)}"
        return f"{count / 2**10:.0f} KB" if count < 2**20 else f"{count / 2**20:.1f} MB"
