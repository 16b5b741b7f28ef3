"""What a classifier sees of a text. Training and judging share this code."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sayso.decider.language.cues import course, cues
from sayso.decider.language.encoder import Vector

Probe = Callable[[str, str], tuple[Vector, Vector]]

# Under one penalty on all weights, these say how far training trusts each kind of feature.
_TOPIC = 1.0
_COLOUR = 2.0
_WORDS = 1.0
_CUES = 0.4

_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[?!%$]")


@dataclass(frozen=True, slots=True)
class Features:
    meaning: Vector
    terms: dict[str, float]


@dataclass(frozen=True, slots=True)
class Reading:
    whole: Features
    passages: list[Features]


def read(parts: Sequence[str], probes: Sequence[str], probe: Probe) -> Reading:
    """The features of some passages, each probed with every word in `probes`."""
    words, signs = [_words(part) for part in parts], [cues(part) for part in parts]
    meanings = [_meaning([probe(part, word) for word in probes]) for part in parts]
    whole = Features(np.mean(meanings, axis=0), _terms(set().union(*words), course(signs)))
    return Reading(whole, list(map(Features, meanings, map(_terms, words, signs))))


def _meaning(probed: Sequence[tuple[Vector, Vector]]) -> Vector:
    topics, colours = zip(*probed, strict=True)
    return np.concatenate([topics[0] * _TOPIC, *(colour * _COLOUR for colour in colours)])


def _words(passage: str) -> set[str]:
    """Words and pairs of words. Numbers differ only in whether they are zero."""
    found = _TOKEN.findall(passage.lower().replace("n't", " not"))
    tokens = ["1" if token.isdigit() and token.strip("0") else token for token in found]
    return {*tokens, *map(" ".join, pairwise(["^", *tokens]))}


def _terms(words: set[str], signs: set[str]) -> dict[str, float]:
    terms = {word: _WORDS / math.sqrt(len(words)) for word in sorted(words)}
    return terms | {f"cue:{cue}": _CUES for cue in sorted(signs)}
