"""memoryRecall: which of the notes that keyword search found bear on a message."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from sayso.decider.language.chooser import by_index, plain, weigh
from sayso.decider.language.encoder import Vector
from sayso.decider.language.english import require_english
from sayso.decider.language.reranker import Reranker

_THREADS = 2  # This is the slowest part of a turn's start.


def recall_signs(reranker: Reranker, query: str, notes: Sequence[str]) -> Vector:
    """A row for each note. They come in keyword order, which is a sign too."""
    with ThreadPoolExecutor(_THREADS) as pool:
        scores = np.array(list(pool.map(partial(reranker.relevance, query), map(plain, notes))))
    columns = [scores, scores - scores.max(), np.log1p(np.arange(len(notes))), np.ones(len(notes))]
    return np.column_stack(columns).astype(np.float32)


def memory_recall(reranker: Reranker, state: Mapping[str, Any]) -> dict[str, float]:
    require_english(query := plain(state["query"]), reranker.pieces)
    return by_index(weigh("recall", recall_signs(reranker, query, state["candidates"])))
