"""The words of a text, reduced so that two texts can be compared without a model."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

_HUMP = re.compile(
    r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
)
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+")
_CONTRACTION = re.compile(r"(?<=\w)['’](?:s|t|m|d|re|ve|ll)\b")
_ENDINGS = ("ations", "ation", "ings", "ing", "ies", "ied", "ers", "er", "ed", "es", "s", "ly", "y")
_FILLER_WORDS = """
a about am an and any are as at be been but by can could did do does for from get give had has have
he her him his how i if in into is it its just let like me my need of on or our please she should
so some that the their them then there these they this those to us want was we were what when where
which who why will with would you your
"""
FILLERS = frozenset(_FILLER_WORDS.split())


def spaced(name: str) -> str:
    """An identifier as words: `mcp__github__createIssue` becomes `github create Issue`."""
    return " ".join(_WORD.findall(_HUMP.sub(" ", name.removeprefix("mcp__"))))


def words(text: str) -> list[str]:
    return _WORD.findall(_CONTRACTION.sub("", text.lower()))


def stems(text: str) -> list[str]:
    """Of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in FILLERS]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Crude, but alike for "file", "files" and "filing", which is all that is needed."""
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    if len(word) > 3 and word.isalpha() and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word


def rarities(terms: Collection[str], texts: Sequence[Collection[str]]) -> dict[str, float]:
    """For each term, 1 if at most one of the texts has it, and near 0 if all do."""
    counts = Counter(term for text in texts for term in set(terms).intersection(text))
    most = math.log(len(texts) + 1.5)
    return {term: math.log((len(texts) + 1.5) / max(counts[term], 1)) / most for term in terms}


def overlaps(asked: Collection[str], texts: Sequence[Collection[str]]) -> list[float]:
    """How much of what was asked each text has, a rare term counting for more."""
    weights = rarities(set(asked), texts)
    return [math.fsum(weights[term] for term in weights.keys() & text) for text in texts]
