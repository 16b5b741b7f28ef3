"""skillPick and toolPick: which entries of a catalogue a message calls for."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sayso.decider import wording
from sayso.decider.language import gists
from sayso.decider.language.chooser import by_index, plain, weigh
from sayso.decider.language.encoder import Encoder, Vector
from sayso.decider.language.english import require_english
from sayso.decider.language.gists import gist

_MAX_WORDS = 16
# A withheld tool can sink a turn, and a spare one costs a few tokens. So toolPick's figures
# are not chances: they put its threshold below the likeliest half, or this many.
_MAX_TOOLS = 19
_TOOL_THRESHOLD = math.log(0.2 / 0.8)


def catalogue_signs(encoder: Encoder, message: str, entries: Sequence[Mapping[str, str]]) -> Vector:
    texts = [gists.entry_text(entry["name"], entry["description"]) for entry in entries]
    names = [gist(encoder, plain(wording.spaced(entry["name"]))).meaning for entry in entries]
    # One word may be all that points to an entry, and it drowns in a sentence.
    words = [word for word in wording.words(message) if word not in wording.FILLERS]
    alone = [gist(encoder, word).meaning for word in list(dict.fromkeys(words))[:_MAX_WORDS]]
    meanings = np.array([gist(encoder, text).meaning for text in texts])
    parts = np.array([part.meaning for part in gists.parts(encoder, message)])
    columns = [
        gists.signs(encoder, message, texts),
        (np.array(names) @ parts.T).max(axis=1),
        (meanings @ np.array(alone or parts).T).max(axis=1),
    ]
    return np.column_stack(columns)


def standing(scores: Vector) -> Vector:
    """For each entry: its score, its distance from the best, and its rank."""
    ranks = (scores[:, None] < scores).sum(axis=1)
    columns = [scores, scores - scores.max(), np.log1p(ranks), np.ones_like(scores)]
    return np.column_stack(columns).astype(np.float32)


def skill_pick(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    scores = _scores(encoder, state["message"], state["skills"])
    return by_index(weigh("skill", standing(scores)))


def tool_pick(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    scores = _scores(encoder, state["message"], state["tools"])
    kept = min(_MAX_TOOLS, math.ceil(len(scores) / 2))
    cut = np.sort(scores)[::-1][kept - 1 : kept + 1].mean()
    return by_index(scores - cut + _TOOL_THRESHOLD)


def _scores(encoder: Encoder, message: str, entries: Sequence[Mapping[str, str]]) -> Vector:
    require_english(text := plain(message), encoder.pieces)
    return weigh("entry", catalogue_signs(encoder, text, entries))
