"""What a sentence of a reply does: offer more, ask for a go-ahead, report an obstacle and so on.

The roles are the headings of `resources/model/examples/sentences.txt`, and are learned from it.
"""

import numpy as np

from sayso.decider.language.chooser import trained
from sayso.decider.language.features import Features, Probe, opening_terms, spread, word_pairs

Roles = dict[str, float]

_PROBE_WORD = "success"
_MEANING = 1.5
_WORDS = 2.5
_OPENING = 0.7
_QUESTION_MARK = 1.5


def read_sentence(sentence: str, probe: Probe) -> Features:
    terms = spread(word_pairs(sentence), _WORDS) | dict.fromkeys(opening_terms(sentence), _OPENING)
    if "?" in sentence:
        terms["mark:?"] = _QUESTION_MARK
    return Features(np.concatenate(probe(sentence, _PROBE_WORD)) * _MEANING, terms)


def roles_of(sentence: str, probe: Probe) -> Roles:
    """The probability of each role."""
    return trained("roles").probabilities(read_sentence(sentence, probe))
