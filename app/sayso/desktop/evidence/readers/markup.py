"""Writes HTML anew from a short list of tags, so that nothing else in it reaches Qt.

Styles go too: they could hide words, defeat the system's palette, or make layout take minutes.
"""

import re
from html import escape
from html.parser import HTMLParser
from typing import TypeAlias

from sayso.core.text import clip, reveal
from sayso.desktop.evidence.readers import Unreadable
from sayso.desktop.evidence.readers.diffs import diff_role
from sayso.desktop.evidence.readers.images import embedded_bytes
from sayso.desktop.evidence.readers.lines import reveal_in_prose
from sayso.desktop.evidence.readers.pictures import Picture, read_picture

Attributes: TypeAlias = dict[str, str]

# Weight stands for the time that Qt takes to lay a document out. A plain character weighs 1.
MAX_WEIGHT = 200_000
_TAG_WEIGHT = 40
_ITEM_WEIGHT = 90  # a list's time grows with the square of its length
_NON_ASCII_WEIGHT = 6
_TABLE_FACTOR = 2  # each table that a thing is in lays it out again
_MAX_PARAGRAPH = 20_000
_MAX_DEPTH = 40
_MAX_SPAN = 50
_PICTURE_PIXELS = [1_000_000] * 5 + [250_000] * 25  # for each in turn; there is room for no more

_INLINE = {"a", "b", "strong", "i", "em", "u", "s", "sub", "sup", "code"}
_BLOCKS = {"p", "div", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "hr", "br"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "table", "tr", "td", "th"}
_ALIASES = {"del": "s", "strike": "s", "ins": "u", "kbd": "code", "samp": "code", "tt": "code"}
_ALIASES |= dict.fromkeys(["section", "article", "header", "footer", "main", "nav", "aside"], "div")
_ALIASES |= dict.fromkeys(["figure", "figcaption", "details", "summary", "center", "form"], "div")
_UNSHOWN = {"script", "style", "title", "template"}
# Tags whose end may be left out, and the tag within which the next one implies it.
_IMPLIED_ENDS = {
    "p": ({"p"}, {"td", "th", "li", "blockquote", "div"}),
    "li": ({"li"}, {"ul", "ol"}),
    "dt": ({"dt", "dd"}, {"dl"}),
    "dd": ({"dt", "dd"}, {"dl"}),
    "td": ({"td", "th"}, {"table"}),
    "th": ({"td", "th"}, {"table"}),
    "tr": ({"tr"}, {"table"}),
}
_ALIGNMENT = re.compile(r"(?:^|text-align:\s*)(left|center|right)\b")
_BOX = '<table class="box" width="100%" cellspacing="0"><tr><td class="{}">'


class Simplifier(HTMLParser):
    """Raises Unreadable as soon as the document is too heavy."""

    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[Picture] = []
        self.has_scripts = False
        self._parts: list[str] = []
        self._open: list[str] = []
        self._weight = 0
        self._paragraph = 0
        self._grids: list[_Grid] = []
        self._unshown: str | None = None
        self._is_diff = False
        self._svg: list[str] = []
        self._svg_open: list[str] = []

    @property
    def markup(self) -> str:
        return "".join(self._parts)

    def close(self) -> None:
        super().close()
        self._close_from(0)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {key: value or "" for key, value in attrs}
        if self._unshown:
            return
        if self._svg_open or tag == "svg":
            # SVG's names have capitals, which only the tag as written still has.
            self._svg_open.append((self.get_starttag_text() or "")[1 : len(tag) + 1])
            self._svg.append((self.get_starttag_text() or "").removesuffix(">").rstrip("/") + ">")
        elif tag in _UNSHOWN:
            self._unshown = tag
            if tag == "script":
                self.has_scripts = True
        elif tag == "img":
            self._add_picture(embedded_bytes(attributes.get("src", "")), attributes.get("alt", ""))
        elif (tag := _ALIASES.get(tag, tag)) in _INLINE | _BLOCKS:
            self._open_tag(tag, attributes)

    def handle_endtag(self, tag: str) -> None:
        if self._unshown:
            self._unshown = None if tag == self._unshown else self._unshown
        elif self._svg_open:
            self._svg.append(f"</{self._svg_open.pop()}>")
            if not self._svg_open:
                self._add_picture("".join(self._svg).encode(), "")
                self._svg = []
        else:
            self._close_nearest({_ALIASES.get(tag, tag)}, within=set())

    def handle_data(self, data: str) -> None:
        if self._unshown:
            return
        if self._svg_open:
            self._svg.append(escape(data))
        elif "pre" in self._open:
            self._add_code_block(reveal(data.replace("\r\n", "\n")))
        else:
            data = re.sub(r"[ \t\r\n]+", " ", data)
            self._add_text(reveal(data) if "code" in self._open else reveal_in_prose(data))

    def _open_tag(self, tag: str, attributes: Attributes) -> None:
        if tag in ("tr", "td", "th") and not self._grids:
            tag = "div"
        if tag in _IMPLIED_ENDS:
            self._close_nearest(*_IMPLIED_ENDS[tag])
        if tag in ("td", "th") and self._open[-1] == "table":
            self._open_tag("tr", {})
        elif tag not in ("tr", "td", "th"):
            self._enter_cell()
        if len(self._open) >= _MAX_DEPTH:
            raise Unreadable("This document is nested too deeply to format.")
        self._weigh(_ITEM_WEIGHT if tag == "li" else _TAG_WEIGHT)
        if tag in _BLOCKS and tag != "br":
            self._paragraph = 0
        if tag == "code" and "pre" in self._open:
            self._is_diff = attributes.get("class") in ("language-diff", "language-patch")
            return
        if tag not in ("br", "hr"):
            self._open.append(tag)
        if tag == "table":
            self._grids.append(_Grid())
            self._parts.append('<table class="grid" cellspacing="0">')
        elif tag in ("pre", "blockquote"):  # Qt pads and borders nothing but table cells
            self._parts.append(_BOX.format(tag) + "<pre>" * (tag == "pre"))
        else:
            kept = _kept(tag, attributes)
            if self._grids:
                self._weigh(_TAG_WEIGHT * self._grids[-1].add(tag, kept) // 4)
            written = "".join(f' {key}="{escape(value)}"' for key, value in kept.items())
            self._weigh(len(kept.get("href", "")) // 4)
            self._parts.append(f"<{tag}{written}>")

    def _enter_cell(self) -> None:
        """Qt drops whatever is in a table but in none of its cells."""
        if self._open and self._open[-1] in ("table", "tr"):
            self._open_tag("td", {})

    def _close_nearest(self, tags: set[str], within: set[str]) -> None:
        for depth, tag in reversed(list(enumerate(self._open))):
            if tag in tags:
                self._close_from(depth)
            if tag in tags | within:
                return

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            tag = self._open.pop()
            if tag == "table":
                self._grids.pop()
            if tag == "pre":
                self._parts[-1] = self._parts[-1].removesuffix("\n")
                self._is_diff = False
            if tag in ("pre", "blockquote"):
                self._parts.append("</pre>" * (tag == "pre") + "</td></tr></table>")
            else:
                self._parts.append(f"</{tag}>")

    def _add_code_block(self, text: str) -> None:
        lines = text.split("\n")
        for index, line in enumerate(lines):
            if index:
                self._weigh(_TAG_WEIGHT // 2)
                self._parts.append("\n")
                self._paragraph = 0
            if self._is_diff and (role := diff_role(lines, index)):
                self._parts.append(f'<span class="{role.name.lower()}">')
                self._add_text(line)
                self._parts.append("</span>")
            elif line:
                self._add_text(line)

    def _add_text(self, text: str) -> None:
        if text.strip():
            self._enter_cell()
        weight = len(text) * (1 if text.isascii() else _NON_ASCII_WEIGHT)
        self._paragraph += len(text)
        if self._paragraph > _MAX_PARAGRAPH:
            raise Unreadable("This document has a paragraph too long to format.")
        self._weigh(weight)
        self._parts.append(escape(text))

    def _add_picture(self, data: bytes | None, description: str) -> None:
        self._enter_cell()
        try:
            if not data or len(self.pictures) >= len(_PICTURE_PIXELS):
                raise Unreadable
            picture = read_picture(data, _PICTURE_PIXELS[len(self.pictures)])
        except Unreadable:
            self._weigh(_TAG_WEIGHT)
            self._parts.append('<span class="missing">')
            self._add_text(f"[image not loaded{': ' * bool(description)}")
            self._add_text(f"{reveal_in_prose(clip(description, 200))}]")
            self._parts.append("</span>")
            return
        width = min(picture.stated_size[0], picture.pixel_size[0])
        self._parts.append(f'<img src="picture:{len(self.pictures)}" width="{width}">')
        self.pictures.append(picture)

    def _weigh(self, weight: int) -> None:
        tables = sum(tag in ("table", "pre", "blockquote") for tag in self._open)
        self._weight += weight * _TABLE_FACTOR**tables
        if self._weight > MAX_WEIGHT:
            raise Unreadable("This document is too big or too intricate to format.")


class _Grid:
    """Counts a table's slots, since Qt makes a cell for each, written or not."""

    def __init__(self) -> None:
        self._rows = self._columns = self._column = 0

    def add(self, tag: str, attributes: Attributes) -> int:
        """How many slots the tag adds."""
        before = self._rows * self._columns
        spanned = 0
        if tag == "tr":
            self._rows, self._column = self._rows + 1, 0
        elif tag in ("td", "th"):
            width = int(attributes.get("colspan", 1))
            spanned = width * (int(attributes.get("rowspan", 1)) - 1)
            self._column += width
            self._columns = max(self._columns, self._column)
        return self._rows * self._columns - before + spanned


def _kept(tag: str, attributes: Attributes) -> Attributes:
    kept = {}
    if tag == "a" and "href" in attributes:
        kept["href"] = clip(attributes["href"], 4000)
    if tag == "ol" and re.fullmatch("[0-9]{1,9}", attributes.get("start", "")):
        kept["start"] = attributes["start"]
    if tag in ("td", "th"):
        found = _ALIGNMENT.search(attributes.get("align") or attributes.get("style", ""))
        kept["align"] = found[1] if found else "left"
        for key in ("colspan", "rowspan"):
            if re.fullmatch("[1-9][0-9]{0,8}", attributes.get(key, "")):
                kept[key] = str(min(int(attributes[key]), _MAX_SPAN))
    return kept
