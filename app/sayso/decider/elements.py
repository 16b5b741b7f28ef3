"""A page's elements as browserClick describes them, and the words that people use for them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from sayso.decider import wording
from sayso.system.resources import resource

_DESCRIPTION = re.compile(
    r'(?P<role>[\w-]+)(?: "(?P<label>.*?)")?(?: \((?P<state>[^()]*)\))?'
    r'(?:, value "(?P<value>.*?)")?(?:, in "(?P<section>.*)")?',
    re.DOTALL,
)
_MAX_DESCRIPTION_CHARS = 400

_MAX_PHRASE_WORDS = 4


@dataclass(frozen=True, slots=True)
class Element:
    role: str
    label: str
    state: str = ""
    value: str = ""
    section: str = ""

    @property
    def wording(self) -> str:
        return f"{self.label} {self.value}".strip()

    @classmethod
    def described(cls, description: str) -> "Element":
        """From `role "label" (state), value "...", in "section"`. Other text is all label."""
        if (
            len(description) <= _MAX_DESCRIPTION_CHARS
            and (parts := _DESCRIPTION.fullmatch(description))
            and '"' in description
        ):
            return cls(**parts.groupdict(default=""))
        return cls("", description[:_MAX_DESCRIPTION_CHARS])


@cache
def _meanings() -> dict[tuple[str, ...], set[str]]:
    """By the stems of a phrase. A line of the file is one thing that is named in several ways."""
    meanings = defaultdict(set)
    lines = (resource("model") / "synonyms.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines):
        for phrase in line.split(", "):
            meanings[tuple(map(wording.stem, wording.words(phrase)))].add(f"={number}")
    return dict(meanings)


def terms(text: str) -> list[frozenset[str]]:
    """For each word or set phrase, its stem and the meanings that it shares with its synonyms."""
    words = wording.words(text)
    stems = tuple(map(wording.stem, words))
    found, at, meanings = [], 0, _meanings()
    while at < len(words):
        lengths = range(min(_MAX_PHRASE_WORDS, len(words) - at), 0, -1)
        length = next((n for n in lengths if stems[at : at + n] in meanings), 1)
        phrase = stems[at : at + length]
        if phrase in meanings:
            own = (stems[n] for n in range(at, at + length) if words[n] not in wording.FILLERS)
            found.append(frozenset({*meanings[phrase], *own}))
        elif words[at] not in wording.FILLERS:
            found.append(frozenset(phrase))
        at += length
    return found


def is_meaning(part: str) -> bool:
    """Whether this part of a term stands for a line of synonyms, and is no word's stem."""
    return part.startswith("=")


def shortlist(target: str, descriptions: Mapping[str, str], most: int) -> dict[str, str]:
    """The `most` elements that are likeliest to be meant, still in the page's order."""
    if len(descriptions) <= most:
        return dict(descriptions)
    texts = [_all_terms(text[:_MAX_DESCRIPTION_CHARS]) for text in descriptions.values()]
    overlaps = wording.overlaps(_all_terms(target), texts)
    # A page is long because its rows repeat. Among equals, what stands out goes first,
    # and then what "the first" or "the last" would mean.
    counts = Counter(term for text in texts for term in text)
    labels = [Element.described(text).label for text in descriptions.values()]
    repeats = [max((counts[term] for term in _all_terms(label)), default=most) for label in labels]
    ranked = sorted(
        range(len(texts)), key=lambda n: (-overlaps[n], repeats[n], min(n, len(texts) - 1 - n))
    )
    kept = set(ranked[:most])
    return {ref: text for n, (ref, text) in enumerate(descriptions.items()) if n in kept}


def _all_terms(text: str) -> frozenset[str]:
    return frozenset().union(*terms(text))
