"""The cross-encoder, which reads a query and a text together."""

import numpy as np

from sayso.decider.language.encoder import Network
from sayso.decider.language.files import ModelFiles

# With 24 candidates, these bound the work that recall's budget has to hold.
_MAX_QUERY_TOKENS = 48
_MAX_TEXT_TOKENS = 112


class Reranker(Network):
    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        self._tokenizer.no_truncation()

    def relevance(self, query: str, text: str) -> float:
        """A logit: about -11 for an unrelated text, and above 0 for a direct answer."""
        start, *asked, end = self._tokenizer.encode(query).ids
        if len(asked) > _MAX_QUERY_TOKENS:  # A long message asks at its start or its end.
            del asked[_MAX_QUERY_TOKENS // 2 : -_MAX_QUERY_TOKENS // 2]
        told = self._tokenizer.encode(text, add_special_tokens=False).ids[:_MAX_TEXT_TOKENS]
        inputs = {
            "input_ids": np.array([start, *asked, end, *told, end], np.int64),
            "token_type_ids": np.array([0] * (len(asked) + 2) + [1] * (len(told) + 1), np.int64),
        }
        return float(self._session.run(None, inputs)[0].item())
