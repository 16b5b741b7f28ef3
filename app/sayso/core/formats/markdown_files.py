"""Markdown as people save it: its front matter, and its passages."""

import re
import textwrap
from collections.abc import Iterator

_PASSAGE = 800
_MAX_HEADING_CHARS = 120

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t-].*)?$)*)", re.MULTILINE)
_BLOCK_SIGN = re.compile(r"\A[|>][+-]?(?=\s)")
_FENCE = re.compile(r"[ \t]*(`{3,}(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_CLOSING_SIGNS = re.compile(r" #{1,6}\Z")
_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})")


def split_front_matter(text: str) -> tuple[str, str]:
    """The front matter and the rest. Between two rules, prose is no front matter."""
    text = re.sub(r"\r\n?", "\n", text)
    found = _FRONT_MATTER.match(text)
    return (found[1], text[found.end() :]) if found and _FIELD.search(found[1]) else ("", text)


def loose_fields(front_matter: str) -> dict[str, str]:
    """Its `key: value` lines as their writer meant them, be they valid YAML or not."""
    fields = {}
    for key, written in _FIELD.findall(front_matter):
        value = " ".join(_BLOCK_SIGN.sub("", written.strip()).split())
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        fields[key.lower()] = value[1:-1] if is_quoted else value
    return fields


def passages(text: str) -> Iterator[str]:
    """Pieces of a few paragraphs, each under the headings that lead to it."""
    front_matter, body = split_front_matter(text)
    fields = loose_fields(front_matter)
    about = [fields[key] for key in ("description", "summary", "tags") if fields.get(key)]
    title = fields.get("title", "")[:_MAX_HEADING_CHARS]
    for headings, paragraphs in _sections(body, about):
        trail = " › ".join(dict.fromkeys(filter(None, [title, *headings])))
        for piece in _packed(paragraphs) if paragraphs else [""]:
            if passage := f"{trail}\n{piece}".strip():
                yield passage


def _sections(body: str, paragraphs: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    headings: dict[int, str] = {}
    for level, block in _blocks(body):
        if not level:
            paragraphs.append(block)
            continue
        if paragraphs or level <= max(headings, default=0):  # A bare heading can be a whole note.
            yield list(headings.values()), paragraphs
        headings = {above: words for above, words in headings.items() if above < level}
        headings[level], paragraphs = block[:_MAX_HEADING_CHARS], []
        if len(block) > _MAX_HEADING_CHARS:
            paragraphs.append(block)
    yield list(headings.values()), paragraphs


def _blocks(body: str) -> Iterator[tuple[int, str]]:
    """Each heading with its level, and each paragraph or fenced block with 0.

    A full parser would take many seconds over a few thousand files.
    """
    lines: list[str] = []
    fence = None
    for line in map(str.rstrip, body.split("\n")):
        if fence:
            fence = None if line.lstrip().startswith(fence) else fence
        elif opened := _FENCE.match(line):
            fence = opened[1]
        elif len(lines) == 1 and _UNDERLINE.fullmatch(line):
            yield 1 if "=" in line else 2, lines.pop().strip()
            continue
        elif (heading := _HEADING.match(line)) or not line or _UNDERLINE.fullmatch(line):
            if lines:
                yield 0, "\n".join(lines)
                lines = []
            if heading:
                yield len(heading[1]), _CLOSING_SIGNS.sub("", heading[2])
            continue
        lines.append(line)
    if lines:
        yield 0, "\n".join(lines)


def _packed(paragraphs: list[str]) -> Iterator[str]:
    piece = ""
    for part in (part for paragraph in paragraphs for part in _parts(paragraph)):
        if piece and len(piece) + len(part) > _PASSAGE:
            yield piece
            piece = ""
        piece = f"{piece}\n{part}" if piece else part
    yield piece


def _parts(paragraph: str) -> Iterator[str]:
    for line in [paragraph] if len(paragraph) <= _PASSAGE else paragraph.split("\n"):
        yield from [line] if len(line) <= _PASSAGE else textwrap.wrap(line, _PASSAGE)
