"""Unified diffs of the edits that agents propose."""

import difflib
from collections.abc import Callable
from pathlib import Path

from sayso.core.credentials import MASK, mask_text, private_key_lines
from sayso.core.formats.decoding import decode_text, is_text

# Gives a file's present text: "" if there is no such file, None if that cannot be known.
FileReader = Callable[[str], str | None]

_MAX_FILE_BYTES = 2**20
_MAX_LINES_COMPARED = 2_000  # difflib is quadratic; beyond this, all is removed and added.
_CONTEXT = 3


def read_local_file(path: str) -> str | None:
    file = Path(path)
    try:
        if not file.exists():
            return ""
        if file.is_file() and file.stat().st_size <= _MAX_FILE_BYTES:
            data = file.read_bytes()
            return decode_text(data) if is_text(data) else None
    except (OSError, ValueError):
        pass
    return None


def unified_diff(name: str, before: str, after: str) -> str:
    """Credentials are masked on the lines that stay, which the person need not judge."""
    old, new = _lines(before), _lines(after)
    key_lines = private_key_lines(old)
    start = max(0, _common_start(old, new) - _CONTEXT)
    end = max(0, _common_start(old[start:][::-1], new[start:][::-1]) - _CONTEXT)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    kept: set[str] = set()  # Where nothing is compared, a line on both sides counts as unchanged.
    if len(old) + len(new) > _MAX_LINES_COMPARED:
        kept = set(old).intersection(new)
        hunks = [[("replace", 0, len(old), 0, len(new))]]
    else:
        hunks = list(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT))

    def shown(sign: str, line: str) -> str:
        if sign == " " or line in kept:
            line = MASK if line in key_lines else mask_text(line)
        return sign + line

    lines = [f"--- {name}", f"+++ {name}"]
    for hunk in hunks:
        (_, old_from, _, new_from, _), (_, _, old_to, _, new_to) = hunk[0], hunk[-1]
        lines.append(
            f"@@ -{_span(start + old_from, old_to - old_from)}"
            f" +{_span(start + new_from, new_to - new_from)} @@"
        )
        for tag, old_from, old_to, new_from, new_to in hunk:
            sign = " " if tag == "equal" else "-"
            lines += [shown(sign, line) for line in old[old_from:old_to]]
            lines += [shown("+", line) for line in new[new_from:new_to] if tag != "equal"]
    return "\n".join(lines) + "\n"


def _lines(text: str) -> list[str]:
    # Not splitlines: the other characters that it breaks at must stay, to be shown as marks.
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _common_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))


def _span(start: int, length: int) -> str:
    return f"{start + bool(length)},{length}"
