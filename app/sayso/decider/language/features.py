"""What a classifier sees of a text. Training and judging share this code."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sayso.decider.language.cues import cues, purposes
from sayso.decider.language.encoder import Vector
from sayso.decider.language.stance import course, stance

Probe = Callable[[str, str], tuple[Vector, Vector]]

# Under one penalty on all weights, these say how far training trusts each kind of feature.
_TOPIC = 1.3
_COLOUR = 1.6
_WORDS = 2.4
_MESSAGE_WORDS = 1.6
_CUES = 0.6
_STANCE = 0.5
_PURPOSE = 1.0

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


def read(parts: Sequence[str], probes: Sequence[str], probe: Probe, task: str) -> Reading:
    """The features of some passages, each probed with every word in `probes`."""
    words, signs, stances = ([find(part) for part in parts] for find in (_words, cues, stance))
    meanings = [_meaning([probe(part, word) for word in probes]) for part in parts]
    all_signs = {f"last:{cue}" for cue in signs[-1]}.union(*signs)
    terms = _terms(set().union(*words), all_signs, course(stances))
    terms |= {f"task:{name}": _PURPOSE for name in sorted(purposes(task))}
    return Reading(
        whole=Features(np.mean(meanings, axis=0), terms),
        passages=list(map(Features, meanings, map(_terms, words, signs, stances))),
    )


def word_terms(text: str) -> dict[str, float]:
    return _spread(_words(text), _MESSAGE_WORDS)


def shared_words(one: str, other: str) -> int:
    """How many words of substance two texts have in common, whatever their endings."""
    first, second = (
        {word.rstrip("s")[:6] for word in _CONTENT.findall(text.lower()) if word not in _GRAMMAR}
        for text in (one, other)
    )
    return len(first & second)


def _meaning(probed: Sequence[tuple[Vector, Vector]]) -> Vector:
    topics, colours = zip(*probed, strict=True)
    return np.concatenate([topics[0] * _TOPIC, *(colour * _COLOUR for colour in colours)])


def _words(passage: str) -> set[str]:
    """Words and pairs of words. Numbers differ only in whether they are zero."""
    found = _TOKEN.findall(passage.lower().replace("n't", " not"))
    tokens = ["1" if token.isdigit() and token.strip("0") else token for token in found]
    return {*tokens, *map(" ".join, pairwise(["^", *tokens]))}


def _spread(words: set[str], trust: float) -> dict[str, float]:
    return {word: trust / math.sqrt(len(words)) for word in sorted(words)}


def _terms(words: set[str], signs: set[str], stances: set[str]) -> dict[str, float]:
    return {
        **_spread(words, _WORDS),
        **{f"cue:{name}": _CUES for name in sorted(signs)},
        **{f"stance:{name}": _STANCE for name in sorted(stances)},
    }
