"""JSON with comments and trailing commas: reading it, and changing it where it stands."""

import json
import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"
_STRING_OR_COMMENT = re.compile(f"{_STRING}|({_COMMENT})")
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])")
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}"]++')


def comments_in(text: str) -> list[str]:
    return [comment for comment in _STRING_OR_COMMENT.findall(text) if comment]


def plain(text: str) -> str:
    """As plain JSON, with everything in the same line and column."""
    return _blanked(_STRING_OR_LAST_COMMA, _blanked(_STRING_OR_COMMENT, text))


def rewritten(text: str, data: object) -> str:
    """`text`, changed to hold `data`. Every comment stays, as does the layout of all the rest."""
    document = _Document(text)
    root = document.root
    return text[: root.start] + document.write(root, data, 0) + text[root.end :]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"\S", " ", found[0]) if found[1] else found[0], text)


@dataclass
class _Node:
    head: int  # Where its key starts, if it has one.
    start: int
    end: int
    children: list["_Node"] = field(default_factory=list)


class _Document:
    def __init__(self, text: str) -> None:
        self._text, self._plain = text, plain(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._indent = indent[1] if indent else "  "
        self._tokens = _TOKEN.finditer(self._plain)
        first = next(self._tokens)
        self.root = self._parse(first, first)

    def write(self, node: _Node, new: Any, depth: int) -> str:
        written = self._text[node.start : node.end]
        old = json.loads(self._plain[node.start : node.end])
        if json.dumps(old) == json.dumps(new):
            return written
        if type(old) is type(new) and isinstance(old, dict | list):
            return written[0] + self._inside(node, old, new, depth) + written[-1]
        return self._comments(node.start, node.end, depth) + self._fresh(new, depth)

    def _parse(self, head: re.Match[str], first: re.Match[str]) -> _Node:
        node = _Node(head.start(), first.start(), first.end())
        if first[0] in ("{", "["):
            while (token := next(self._tokens))[0] not in ("}", "]"):
                value = next(self._tokens) if first[0] == "{" else token
                node.children.append(self._parse(token, value))
            node.end = token.end()
        return node

    def _inside(self, node: _Node, old: Any, new: Any, depth: int) -> str:
        kept, added = _matched(old, new)
        items, position, left_over = [], node.start + 1, ""
        for index, child in enumerate(node.children):
            before = self._gap(position, child.head)
            if index in kept:
                value = self.write(child, kept[index], depth + 1)
                label = self._text[child.head : child.start]
                items.append(self._joined(left_over, before, depth + 1) + label + value)
                left_over = ""
            elif remarks := (before + self._comments(child.head, child.end, depth + 1)).rstrip():
                left_over = self._joined(left_over, remarks, depth + 1)
            position = child.end
        rest = self._joined(left_over, self._gap(position, node.end - 1), depth)
        for key, value in added:
            name = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
            items.append(
                rest.rstrip() + self._break(depth + 1) + name + self._fresh(value, depth + 1)
            )
            rest = self._break(depth)
        had_last_comma = "," in _blanked(_STRING_OR_COMMENT, self._text[position : node.end])
        inside = ",".join(items) + "," * (had_last_comma and bool(items)) + rest
        return inside if inside.strip() else ""

    def _gap(self, start: int, end: int) -> str:
        """What stands between two items, but for the comma."""
        gap = self._text[start:end]
        comma = _blanked(_STRING_OR_COMMENT, gap).find(",")
        return gap if comma < 0 else gap[:comma] + gap[comma + 1 :]

    def _joined(self, remarks: str, gap: str, depth: int) -> str:
        """A `//` comment at the end of `remarks` must not swallow what follows."""
        needs_break = remarks and not gap.lstrip(" \t").startswith(("\r", "\n"))
        return remarks + (self._break(depth) + gap.lstrip() if needs_break else gap)

    def _comments(self, start: int, end: int, depth: int) -> str:
        return "".join(each + self._break(depth) for each in comments_in(self._text[start:end]))

    def _fresh(self, value: object, depth: int) -> str:
        text = json.dumps(value, indent=self._indent, ensure_ascii=False)
        return text.replace("\n", self._break(depth))

    def _break(self, depth: int) -> str:
        return self._newline + self._indent * depth


def _matched(old: Any, new: Any) -> tuple[dict[int, Any], list[tuple[str | None, Any]]]:
    """The new value of each old item that stays, by its position; and what to add after them."""
    if isinstance(old, dict):
        kept = {index: new[key] for index, key in enumerate(old) if key in new}
        return kept, [(key, value) for key, value in new.items() if key not in old]
    kept = {}
    matcher = SequenceMatcher(None, list(map(json.dumps, old)), list(map(json.dumps, new)))
    for _, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        kept |= dict(zip(range(old_from, old_to), new[new_from:new_to], strict=False))
        if new_to - new_from > old_to - old_from:
            break  # Items can be added only at the end, so all that follow are written again.
    return kept, [(None, value) for value in new[len(kept) :]]
