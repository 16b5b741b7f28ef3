"""Markdown as people save it: its front matter, and its passages."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAX_PASSAGE_CHARS = 800
_MAX_HEADING_CHARS = 120
_MAX_YAML_CHARS = 20_000

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t-].*)?$)*)", re.MULTILINE)
_BLOCK_SIGN = re.compile(r"\A[|>][+-]?(?=\s)")
_COMMENT = re.compile(r"[ \t]#(?: .*)?$", re.MULTILINE)  # Not the "#12" of "fix bug #12".


def split_front_matter(text: str) -> tuple[str, str]:
    """The front matter and the rest. Between two rules, prose is no front matter."""
    text = re.sub(r"\r\n?", "\n", text)
    found = _FRONT_MATTER.match(text)
    return (found[1], text[found.end() :]) if found and _FIELD.search(found[1]) else ("", text)


def read_fields(front_matter: str) -> dict[str, str]:
    """Read its `key: value` entries as text.

    Agents accept what YAML refuses, such as a bare colon in a description, so only quoted values
    are given to the YAML parser.
    """
    return {key.lower(): _text_of(value.strip()) for key, value in _FIELD.findall(front_matter)}


def _text_of(value: str) -> str:
    if value.startswith(("'", '"')):
        import yaml

        with suppress(yaml.YAMLError, RecursionError, ValueError):
            if isinstance(text := yaml.load(value[:_MAX_YAML_CHARS], yaml.BaseLoader), str):
                return " ".join(text.split())
        value = value[1:-1] if value.endswith(value[0]) else value
    elif not _BLOCK_SIGN.match(value):
        value = _COMMENT.sub("", value)
    return " ".join(_BLOCK_SIGN.sub("", value).split())


def passages(text: str) -> Iterator[str]:
    """Pieces of a few paragraphs, each under the headings that lead to it."""
    front_matter, body = split_front_matter(text)
    fields = read_fields(front_matter)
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
    """Yield each heading with its level, and each other block as written, with 0."""
    lines = body.split("\n")
    for token, following in pairwise([*_parser().parse(body), None]):
        if token and token.map and token.level == 0 and token.type != "hr":
            if following and token.type == "heading_open":
                yield int(token.tag[1]), following.content
            else:
                yield 0, "\n".join(map(str.rstrip, lines[slice(*token.map)])).strip("\n")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Only headings matter. Lists and links stay plain paragraphs, which is several times faster.
    return MarkdownIt().disable(["inline", "list", "blockquote", "reference", "code"])


def _packed(paragraphs: list[str]) -> Iterator[str]:
    piece = ""
    for part in (part for paragraph in paragraphs for part in _parts(paragraph)):
        if piece and len(piece) + len(part) > _MAX_PASSAGE_CHARS:
            yield piece
            piece = ""
        piece = f"{piece}\n{part}" if piece else part
    yield piece


def _parts(paragraph: str) -> Iterator[str]:
    for line in [paragraph] if len(paragraph) <= _MAX_PASSAGE_CHARS else paragraph.split("\n"):
        yield from (
            [line] if len(line) <= _MAX_PASSAGE_CHARS else textwrap.wrap(line, _MAX_PASSAGE_CHARS)
        )
