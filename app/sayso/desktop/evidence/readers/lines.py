"""Text cut into pages and rows that Qt can lay out quickly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sayso.core.text import reveal

PAGE_CHARACTERS = 1_000_000
PAGE_LINES = 20_000
ROW_CHARACTERS = 2_000
EXCERPT_CHARACTERS = 4_000

_FULL_PAGE = re.compile(rf"(?:[^\n]*+\n){{{PAGE_LINES}}}")
_TERMINAL_STYLE = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
# Controls, and what reorders text. Joiners and odd spaces belong in prose, so they are not here.
_MISLEADING = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Page:
    start: int
    end: int
    first_line: int


def pages(text: str) -> Iterator[Page]:
    start, line = 0, 1
    while start < len(text):
        end = min(start + PAGE_CHARACTERS, len(text))
        if full := _FULL_PAGE.match(text, start, end):
            end = full.end()
        elif end < len(text):
            end = text.rfind("\n", start, end) + 1 or end
        yield Page(start, end, line)
        line += text.count("\n", start, end)
        start = end


def page_lines(text: str, *, is_log: bool) -> list[str]:
    """In a log, a carriage return ends a line. Elsewhere a stray one is kept, to be revealed."""
    if is_log:
        text = _TERMINAL_STYLE.sub("", text).replace("\r\n", "\n")
        if text.count("\r") <= PAGE_LINES:
            text = text.replace("\r", "\n")
    elif text.count("\r\n") == text.count("\n"):
        text = text.replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n")


def rows(line: str) -> Iterator[str]:
    """A line, revealed, in pieces: Qt's time to wrap one grows with the square of its length."""
    for start in range(0, len(line) or 1, ROW_CHARACTERS):
        shown = reveal(line[start : start + ROW_CHARACTERS])
        for cut in range(0, len(shown) or 1, 2 * ROW_CHARACTERS):
            yield shown[cut : cut + 2 * ROW_CHARACTERS]


def excerpt(value: str) -> str:
    """As much of a cell or a JSON value as is shown, saying so if there is more."""
    more = len(value) - EXCERPT_CHARACTERS
    return f"{value[:EXCERPT_CHARACTERS]}… ({more:,} more under Source)" if more > 0 else value


def reveal_in_prose(text: str) -> str:
    """Like `reveal`, but leaves emoji, no-break spaces and joined scripts whole."""
    return _MISLEADING.sub(lambda found: reveal(found[0]), text.replace("\r\n", "\n"))
