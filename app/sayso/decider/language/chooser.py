"""A trained choice among a few labels for a person's message, and what it sees of one."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from sayso.decider.language.encoder import Vector
from sayso.decider.language.features import Features, Probe, word_terms
from sayso.decider.language.head import Weights
from sayso.system.resources import resource

_MAX_CHARS = 1200
_TOPIC = 2.5
_COLOUR = 1.2
_CUES = 0.7


@dataclass(frozen=True, slots=True)
class Chooser:
    """A softmax over one linear score for each label."""

    weights: dict[str, Weights]
    biases: dict[str, float]

    def probabilities(self, features: Features) -> dict[str, float]:
        return softmax(
            {label: w.score(features) + self.biases[label] for label, w in self.weights.items()}
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_bytes())
        weights = {label: Weights.parse(each) for label, each in stored.items()}
        return cls(weights, {label: each["bias"] for label, each in stored.items()})

    def save(self, path: Path) -> None:
        stored = {
            label: {"bias": round(self.biases[label], 4), **weights.rounded()}
            for label, weights in self.weights.items()
        }
        path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")


@cache
def trained(name: str) -> Chooser:
    return Chooser.load(resource("model") / f"{name}.json")


class Wording:
    """How a job reads a message: a word to probe it with, and named families of phrases."""

    def __init__(self, probe_word: str, families: Mapping[str, str]) -> None:
        self._probe_word = probe_word
        self._families = {name: re.compile(pattern) for name, pattern in families.items()}

    def read(self, text: str, probe: Probe) -> Features:
        topic, colour = probe(text, self._probe_word)
        lowered = text.lower()
        terms = word_terms(lowered)
        for name, pattern in self._families.items():
            if found := set(pattern.findall(lowered)):
                terms[f"cue:{name}"] = _CUES * math.sqrt(min(len(found), 3))
        return Features(np.concatenate([topic * _TOPIC, colour * _COLOUR]), terms)


def plain(value: object) -> str:
    """Text on one line. Of a long one, both ends, where a request stands around a paste."""
    text = " ".join(str(value or "").replace("’", "'").split())
    if len(text) > _MAX_CHARS:
        text = f"{text[: _MAX_CHARS // 3]} {text[-_MAX_CHARS * 2 // 3 :]}"
    # Clipping can leave half of a surrogate pair, which the tokenizer refuses.
    return text.encode(errors="ignore").decode()


def softmax(scores: Mapping[str, float]) -> dict[str, float]:
    total = float(np.logaddexp.reduce(list(scores.values())))
    return {key: math.exp(score - total) for key, score in scores.items()}


def weigh(name: str, signs: Vector) -> Vector:
    """A score for each row of signs, by the trained weights of that name."""
    scores: Vector = signs @ _sign_weights()[name]
    return scores


def by_index(log_odds: Vector) -> dict[str, float]:
    return {str(n): (1 + math.tanh(odds / 2)) / 2 for n, odds in enumerate(log_odds.tolist())}


@cache
def _sign_weights() -> dict[str, Vector]:
    stored = json.loads((resource("model") / "signs.json").read_bytes())
    return {name: np.array(weights, dtype=np.float32) for name, weights in stored.items()}
