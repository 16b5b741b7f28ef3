"""How a bot's reply or notification is read: sentence by sentence, and as a whole."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from sayso.decider.language.cues import cues, purposes
from sayso.decider.language.encoder import Vector
from sayso.decider.language.features import Features, Probe, Reading, spread, word_pairs
from sayso.decider.language.passages import passages
from sayso.decider.language.roles import Roles, roles_of
from sayso.decider.language.stance import course, stance

# Under one penalty on all weights, these say how far training trusts each kind of feature.
_TOPIC = 1.3
_PROBED = 1.6
_WORDS = 2.4
_CUES = 0.6
_ROLES = 1.0
_STANCE = 0.5
_PURPOSE = 1.0


@dataclass(frozen=True, slots=True)
class Reader:
    """`max_passages` keeps the longest text within the job's budget."""

    probe_words: tuple[str, ...]
    max_passages: int

    def read(self, text: str, probe: Probe, task: str = "") -> Reading:
        probe = cache(probe)
        parts = passages(text, self.max_passages)
        words, signs = [word_pairs(part) for part in parts], [cues(part) for part in parts]
        roles = [roles_of(part, probe) for part in parts]
        stances = [stance(part) for part in parts]
        meanings = [self._meaning(part, probe) for part in parts]
        all_signs = {f"last:{cue}" for cue in signs[-1]}.union(*signs)
        strongest = {role: max(each[role] for each in roles) for role in roles[0]}
        terms = _terms(set().union(*words), all_signs, course(stances), strongest)
        terms |= {f"task:{name}": _PURPOSE for name in sorted(purposes(task))}
        return Reading(
            whole=Features(np.mean(meanings, axis=0), terms),
            passages=list(map(Features, meanings, map(_terms, words, signs, stances, roles))),
            texts=parts,
            roles=roles,
        )

    def _meaning(self, passage: str, probe: Probe) -> Vector:
        topics, probed = zip(*(probe(passage, word) for word in self.probe_words), strict=True)
        return np.concatenate([topics[0] * _TOPIC, *(each * _PROBED for each in probed)])


REPLY = Reader(probe_words=("success",), max_passages=40)
NOTIFICATION = Reader(probe_words=("urgent", "fine"), max_passages=24)


def _terms(words: set[str], signs: set[str], stances: set[str], roles: Roles) -> dict[str, float]:
    return {
        **spread(words, _WORDS),
        **{f"cue:{name}": _CUES for name in sorted(signs)},
        **{f"stance:{name}": _STANCE for name in sorted(stances)},
        **{f"role:{name}": _ROLES * chance for name, chance in roles.items()},
    }
