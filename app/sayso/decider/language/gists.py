"""What a short text is about, and the signs that an entry of a list suits a message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sayso.decider import wording
from sayso.decider.language.chooser import plain, trained
from sayso.decider.language.encoder import Encoder, Vector
from sayso.decider.language.features import Features

_MAX_CLAUSES = 6
_MAX_ENTRY_CHARS = 400
_CLAUSE_BREAK = re.compile(r"[.?!;]\s+|,? (?:and|then|also|plus|as well as) ", re.IGNORECASE)
# Two texts that share no topic are not told apart by how little they share.
_LEAST_AGREEMENT = 0.05


@dataclass(frozen=True, slots=True)
class Gist:
    meaning: Vector
    words: Vector  # A row for each word of substance.
    stems: frozenset[str]
    topics: Vector  # The root of each topic's probability, so a unit vector.


@lru_cache(maxsize=1024)  # A catalogue is the same from turn to turn.
def gist(encoder: Encoder, text: str) -> Gist:
    meaning, words = encoder.embed_words(text)
    telling = [row for word, row in words if len(word) > 1 and wording.stems(word)]
    stems = frozenset(wording.stems(text))
    # Topics know that a dripping tap is for a plumber, which the encoder barely does.
    topics = trained("topics").probabilities(Features(meaning, dict.fromkeys(sorted(stems), 1)))
    roots = np.sqrt(np.array(list(topics.values()), dtype=np.float32))
    return Gist(meaning, np.array(telling or [meaning]), stems, roots)


def entry_text(name: str, description: str) -> str:
    return plain(f"{wording.spaced(name)}: {description[:_MAX_ENTRY_CHARS]}")


def parts(encoder: Encoder, message: str) -> list[Gist]:
    """The whole message, and then its clauses."""
    return [gist(encoder, text) for text in (message, *_clauses(message))]


def signs(encoder: Encoder, message: str, texts: Sequence[str]) -> Vector:
    """A row for each text. A message may ask for several things, so each clause has its say."""
    asked = parts(encoder, message)
    whole = asked[0]
    entries = [gist(encoder, text) for text in texts]
    likeness = np.array([e.meaning for e in entries]) @ np.array([p.meaning for p in asked]).T
    agreement = np.array([e.topics for e in entries]) @ np.array([p.topics for p in asked]).T
    nearest_words = np.sort([(entry.words @ whole.words.T).max(axis=0) for entry in entries])
    columns = [
        likeness[:, 0],
        likeness.max(axis=1),
        nearest_words[:, -2:].mean(axis=1),
        np.log(agreement.max(axis=1) + _LEAST_AGREEMENT) / 5,
        np.sqrt(wording.overlaps(whole.stems, [entry.stems for entry in entries])) / 5,
    ]
    return np.column_stack(columns).astype(np.float32)


def _clauses(message: str) -> list[str]:
    clauses = [clause for clause in _CLAUSE_BREAK.split(message) if wording.stems(clause)]
    if len(clauses) > _MAX_CLAUSES:  # A long message asks at its start or its end.
        del clauses[_MAX_CLAUSES // 2 : -_MAX_CLAUSES // 2]
    return clauses if len(clauses) > 1 else []
