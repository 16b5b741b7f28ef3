"""What a classifier sees of a text. Training and judging share this code."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from sayso.decider.language.encoder import Vector

Probe = Callable[[str, str], tuple[Vector, Vector]]

_MESSAGE_WORDS = 1.6  # How far training trusts the words of a message.

_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[?!%$]")
_CONTENT = re.compile(r"[a-z][a-z0-9]{2,}")
_GRAMMAR = frozenset(
    """the and for with that this these those from into you your our are was has have had not but
    can all any its out off what when how who which where while they them their there then than
    will would should could about also just some please""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Features:
    meaning: Vector
    terms: dict[str, float]


@dataclass(frozen=True, slots=True)
class Reading:
    whole: Features
    passages: list[Features]
    texts: list[str]  # Of the passages.
    roles: list[dict[str, float]]


def word_terms(text: str) -> dict[str, float]:
    return spread(word_pairs(text), _MESSAGE_WORDS)


def shared_words(one: str, other: str) -> int:
    """How many words of substance two texts have in common, whatever their endings."""
    first, second = (
        {word.rstrip("s")[:6] for word in _CONTENT.findall(text.lower()) if word not in _GRAMMAR}
        for text in (one, other)
    )
    return len(first & second)


def word_pairs(passage: str) -> set[str]:
    """Words and pairs of words. Numbers differ only in whether they are zero."""
    found = _TOKEN.findall(passage.lower().replace("n't", " not"))
    tokens = ["1" if token.isdigit() and token.strip("0") else token for token in found]
    return {*tokens, *map(" ".join, pairwise(["^", *tokens]))}


def opening_terms(sentence: str) -> list[str]:
    """Its first word and its first two, which tell a question's kind."""
    tokens = _TOKEN.findall(sentence.lower())
    return [f"opens:{' '.join(tokens[:count])}" for count in (1, 2)]


def spread(words: set[str], trust: float) -> dict[str, float]:
    """Equal values for the words, which make a vector of length `trust`."""
    return {word: trust / math.sqrt(len(words)) for word in sorted(words)}
