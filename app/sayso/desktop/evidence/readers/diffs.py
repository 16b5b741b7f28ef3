"""A unified diff or an `apply_patch` patch, as numbered lines under each file's name."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sayso.core.text import relative_path
from sayso.desktop.evidence.readers.colouring import Role, Span, code_spans

_HUNK = re.compile(r"@@(?: -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@)?(.*)", re.S)
_PATCHED_FILE = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.*)", re.S)
_PATCH_REMARKS = {"Add File": " (new)", "Delete File": " (deleted)", "Move to": " (moved here)"}
_SAYS_NOTHING = re.compile(r"\*\*\* (Begin|End) Patch|index [0-9a-f]+\.\.[0-9a-f]+( \d+)?")
_HEADINGS = ("@@", "diff ", "index ", "new file ", "deleted file ", "rename ", "similarity ")
_SIGNS = {"+": Role.ADDED, "-": Role.REMOVED}
_NO_FILE = "/dev/null"


class DiffLine(NamedTuple):
    text: str
    role: Role | None = None
    number: int | None = None  # In the new file, or in the old one if the line is removed.
    file: str = ""  # Only a line of code has one.


def read_diff(lines: Sequence[str], folder: str = "") -> list[DiffLine]:
    """Paths inside `folder` become relative. A line that is not understood stays as it is."""
    return list(_Reader(folder).read(lines))


def diff_role(lines: Sequence[str], index: int) -> Role | None:
    """The colour of a whole line of a diff that is shown as it was written."""
    line = lines[index]
    if line.startswith(_HEADINGS) or _names_files(lines, index - line.startswith("+")):
        return Role.HEADING
    return _SIGNS.get(line[:1])


def diff_spans(rows: Sequence[tuple[str, str]]) -> list[list[Span]]:
    """The colours of each row, given its file and its text. Lexers can take very long."""
    spans: list[list[Span]] = []
    for file, group in groupby(rows, key=lambda row: row[0]):
        code = [text[1:] for _, text in group]
        found = code_spans(re.split(r"[/\\]", file)[-1], "\n".join(code)) if file else []
        for line in [*found, *[[]] * len(code)][: len(code)]:
            spans.append([(start + 1, end + 1, role) for start, end, role in line])
    return spans


class _Reader:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._file = ""
        self._is_file_empty = True
        self._old = self._new = 0  # The next line's numbers.
        self._old_left = self._new_left = 0  # Lines that the hunk has yet to bring.

    def read(self, lines: Sequence[str]) -> Iterator[DiffLine]:
        names_end = 0
        for index, line in enumerate(lines):
            if index < names_end:
                continue
            if self._is_in_hunk(line):
                yield self._code(line)
            elif _names_files(lines, index):
                names_end = index + 2
                yield self._names(line[4:], lines[index + 1][4:])
            elif patched := _PATCHED_FILE.fullmatch(line):
                yield self._heading(patched[2], _PATCH_REMARKS.get(patched[1], ""))
            elif hunk := _HUNK.fullmatch(line):
                yield from self._begin_hunk(hunk)
            elif not (_SAYS_NOTHING.fullmatch(line) or _is_named_again(lines, index)):
                self._is_file_empty &= line[:1] not in ("+", "-", " ")
                yield DiffLine(line, _SIGNS.get(line[:1]), None, self._file * (line[:1] in "+- "))

    def _is_in_hunk(self, line: str) -> bool:
        left = {"-": self._old_left, "+": self._new_left, " ": min(self._old_left, self._new_left)}
        return left.get(line[:1], 0) > 0

    def _code(self, line: str) -> DiffLine:
        sign, self._is_file_empty = line[0], False
        number = self._old if sign == "-" else self._new
        if sign != "+":
            self._old, self._old_left = self._old + 1, self._old_left - 1
        if sign != "-":
            self._new, self._new_left = self._new + 1, self._new_left - 1
        return DiffLine(line, _SIGNS.get(sign), number, self._file)

    def _begin_hunk(self, hunk: re.Match[str]) -> Iterator[DiffLine]:
        old, old_count, new, new_count, context = hunk.groups()
        if old:
            self._old, self._old_left = int(old), int(old_count or 1)
            self._new, self._new_left = int(new), int(new_count or 1)
        if context or not self._is_file_empty:
            yield DiffLine(f" ⋯{context}", Role.COMMENT)

    def _names(self, old: str, new: str) -> DiffLine:
        old, new = old.removesuffix("\t"), new.removesuffix("\t")
        if all(name.startswith((side, _NO_FILE)) for name, side in ((old, "a/"), (new, "b/"))):
            old, new = old.removeprefix("a/"), new.removeprefix("b/")
        if _NO_FILE in (old, new):
            return self._heading(*((new, " (new)") if old == _NO_FILE else (old, " (deleted)")))
        return self._heading(new, f" (was {relative_path(old, self._folder)})" * (old != new))

    def _heading(self, path: str, remark: str) -> DiffLine:
        self._file, self._is_file_empty = path, True
        return DiffLine(relative_path(path, self._folder) + remark, Role.HEADING)


def _names_files(lines: Sequence[str], index: int) -> bool:
    """Alone, `--- x` may as well be a removed SQL comment."""
    return [line[:4] for line in lines[index : index + 3]] == ["--- ", "+++ ", "@@ -"]


def _is_named_again(lines: Sequence[str], index: int) -> bool:
    """Whether this is git's first line about a file, and only the usual lines follow it."""
    return (
        lines[index].startswith("diff --git ")
        and _names_files(lines, index + 2)
        and lines[index + 1].startswith("index ")
    )
