"""Put slips of the keyboard and idioms into the plain words that the other rules know."""

import re
from collections.abc import Iterator

_OFTEN_MISTYPED = "commit push merge delete remove discard revert deploy publish release"
_MIN_LETTERS_TO_DROP_ONE = 6  # Of a shorter word, another is often left: "merge", "mere".

_IDIOMS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"((?:the )?\S+(?: \w+)?) can (?:go|be (?:deleted|removed))", r"delete \1"),
        (r"get (it|this|them) (?:(push|deploy|publish)e|(merge))d\b(.*)", r"\2\3 \1\4"),
        (r"(?:get|put) (it|this|that|these) (?:on|in)(?:to)? (main|master)", r"land \1 on \2"),
        (
            r"(?:get|put) (.+?) (?:on|in)(?:to)? (prod|production|staging)\b(.*)",
            r"deploy \1 to \2\3",
        ),
        (r"cut (v?\d+\.\d.*)", r"release \1"),
        (r"let (?!me |us )(.+?) know\b(.*)", r"tell \1\2"),
        (r"put (\S+) back(?: (?:how|as|the way|to) .*)?", r"restore \1"),
    )
]


def _slips(word: str) -> Iterator[str]:
    """The word with a letter doubled, swapped with the next, or left out."""
    for place in range(1, len(word)):
        start, letter, end = word[:place], word[place], word[place + 1 :]
        yield start + letter * 2 + end
        yield start[:-1] + letter + start[-1] + end
        if end and len(word) >= _MIN_LETTERS_TO_DROP_ONE:
            yield start + end


_MEANT = {slip: word for word in _OFTEN_MISTYPED.split() for slip in _slips(word)}


def without_slips(text: str) -> str:
    """`comit and psuh` as `commit and push`. A part of a file's name stays as it is."""
    return re.sub(r"(?<!\S)[a-z]++(?![^\s,.!?]|\.\w)", lambda w: _MEANT.get(w[0], w[0]), text)


def without_idioms(clause: str) -> str:
    """`old.md can go` as `delete old.md`."""
    for idiom, plain in _IDIOMS:
        if found := idiom.fullmatch(clause):
            return found.expand(plain)
    return clause
