"""Making a bot's text safe to show: it stays text, and hides nothing."""

import re
import unicodedata

# Letters and marks that draw nothing, which their Unicode category does not reveal.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_HIDDEN_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_NOT_PLAIN = re.compile(r"[^\n\t -~]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})[\w+#.-]*[ \t]*\r?$|`{3,}", re.MULTILINE)


def _is_hidden(character: str) -> bool:
    return unicodedata.category(character) in _HIDDEN_CATEGORIES or bool(_BLANK.match(character))


def _mark(match: re.Match[str]) -> str:
    return f"‹U+{ord(match[0]):04X}›"


def reveal(text: str) -> str:
    """Show control, invisible and bidirectional characters and odd spaces as marks."""

    def revealed(match: re.Match[str]) -> str:
        character = match[0]
        return _mark(match) if _is_hidden(character) or character.isspace() else character

    return _NOT_PLAIN.sub(revealed, text)


def one_line(text: str, limit: int = 160) -> str:
    """Flatten text for a notification or a list row, to at most `limit` code points."""

    def visible(match: re.Match[str]) -> str:
        character = match[0]
        return " " if character.isspace() else "" if _is_hidden(character) else character

    # Reading far past the limit would make a megabyte of text cost more than a sentence.
    head = text[: limit * 50]
    line = " ".join(_NOT_PLAIN.sub(visible, _FENCE.sub(" ", head)).split())
    return clip(line + "…" * (len(head) < len(text)), limit)


def clip(text: str, limit: int) -> str:
    """The start of `text`, with an ellipsis if there was more."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def clip_middle(text: str, limit: int) -> str:
    """Both ends of `text`, since errors and verdicts tend to come last."""
    if len(text) <= limit:
        return text
    tail = (limit - 1) // 2
    return text[: limit - 1 - tail] + "…" + text[len(text) - tail :]


def storable(text: str) -> str:
    """Mark NUL and lone surrogates, for text that must be kept and so cannot be refused."""
    return _UNSTORABLE.sub(_mark, text)


def check_storable(text: str) -> str:
    """Raise ValueError for text that no database or JSON reader would keep intact."""
    if found := _UNSTORABLE.search(text):
        what = "a NUL character" if found[0] == "\x00" else "a lone surrogate"
        raise ValueError(f"contains {what} at position {found.start()}")
    return text


def relative_path(path: str, folder: str | None) -> str:
    """The path from `folder`, if it is inside. Both may be another machine's, with either slash."""
    starts = [folder.rstrip("/\\") + slash for slash in "/\\"] if folder else []
    inside = next((path.removeprefix(start) for start in starts if path.startswith(start)), "")
    return inside or path


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_size(count: int) -> str:
    """Such as `12 bytes`, `3.4 KB` or `500 MB`."""
    for unit, size in (("GB", 10**9), ("MB", 10**6), ("KB", 10**3)):
        if count >= size:
            return f"{count / size:,.1f}".removesuffix(".0") + f" {unit}"
    return plural(count, "byte")
