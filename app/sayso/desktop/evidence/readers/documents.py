"""Markdown and HTML, reduced to markup that Qt shows quickly and without loading anything."""

from dataclasses import dataclass

from sayso.core.formats.decoding import decode_text
from sayso.desktop.evidence.readers import Unreadable
from sayso.desktop.evidence.readers.markup import MAX_WEIGHT, Simplifier
from sayso.desktop.evidence.readers.pictures import Picture


@dataclass(frozen=True)
class Document:
    markup: str
    pictures: list[Picture]  # `<img src="picture:0">` is the first
    has_scripts: bool


def is_quick_markdown(data: bytes) -> bool:
    """Whether it is short, has no picture to decode, and nothing that slows the parser down."""
    if len(data) > 4000:
        return False
    text = decode_text(data)
    max_cells = text.count("|") * len(text.splitlines())  # short rows are filled up
    return max_cells <= 5000 and text.count("[") <= 200 and "![" not in text


def read_markdown(data: bytes) -> Document:
    from markdown_it import MarkdownIt

    text = decode_text(data)
    if len(text) > MAX_WEIGHT and "data:image/" not in text:
        raise Unreadable("This document is too big to format.")
    # Past its nesting limit the parser drops text, so that limit lies beyond the simplifier's.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 60})
    return _simplified(parser.enable(["table", "strikethrough"]).render(text).rstrip())


def read_html(data: bytes) -> Document:
    return _simplified(decode_text(data))


def _simplified(html: str) -> Document:
    simplifier = Simplifier()
    simplifier.feed(html)
    simplifier.close()
    return Document(simplifier.markup, simplifier.pictures, simplifier.has_scripts)
