"""A trained yes-or-no classifier over a reading."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from sayso.decider.language.encoder import Vector
from sayso.decider.language.features import Features, Reading
from sayso.system.resources import resource

# Near enough to a true maximum that many mild passages do not add up to a strong one.
SHARPNESS = 3.0


@dataclass(frozen=True, slots=True)
class Weights:
    meaning: Vector
    terms: dict[str, float]

    def score(self, features: Features) -> float:
        terms = sum(self.terms.get(term, 0) * value for term, value in features.terms.items())
        return float(self.meaning @ features.meaning) + terms

    @classmethod
    def parse(cls, stored: dict[str, Any]) -> Self:
        return cls(np.array(stored["meaning"], dtype=np.float32), stored["terms"])

    def rounded(self) -> dict[str, Any]:
        return {
            "meaning": [round(value, 4) for value in self.meaning.tolist()],
            "terms": {term: round(value, 4) for term, value in self.terms.items()},
        }


@dataclass(frozen=True, slots=True)
class Head:
    """Adds a score for the whole text to a soft maximum of scores for its passages.

    The maximum lets one sentence decide, however much good news surrounds it.
    """

    whole: Weights
    passage: Weights
    bias: float
    slope: float = 1.0
    shift: float = 0.0

    def score(self, reading: Reading) -> float:
        """The log odds before calibration."""
        scores = [SHARPNESS * self.passage.score(part) for part in reading.passages]
        strongest = np.logaddexp.reduce(scores) / SHARPNESS
        return self.whole.score(reading.whole) + float(strongest) + self.bias

    def probability(self, reading: Reading) -> float:
        return (1 + math.tanh((self.slope * self.score(reading) + self.shift) / 2)) / 2

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_bytes())
        whole, passage = Weights.parse(stored["whole"]), Weights.parse(stored["passage"])
        return cls(whole, passage, stored["bias"], stored["slope"], stored["shift"])

    def save(self, path: Path) -> None:
        numbers = {"bias": self.bias, "slope": self.slope, "shift": self.shift}
        stored: dict[str, object] = {name: round(value, 4) for name, value in numbers.items()}
        stored |= {"whole": self.whole.rounded(), "passage": self.passage.rounded()}
        path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")


@cache
def trained_head(name: str) -> Head:
    return Head.load(resource("model") / f"{name}.json")
