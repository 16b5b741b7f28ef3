"""Sentence embeddings from the ONNX model."""

import os

# From its import on, ONNX Runtime would keep a device id and report to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sayso.decider.language.files import ModelFiles

Vector = NDArray[np.float32]

_MAX_TOKENS = 128

onnxruntime.disable_telemetry_events()  # The variable does not reach Windows' own tracing.


class Network:
    """A graph with its tokenizer. Several threads may use it at once."""

    def __init__(self, files: ModelFiles) -> None:
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(
            str(files.graph), options, providers=["CPUExecutionProvider"]
        )

    def pieces(self, word: str) -> int:
        """How many tokens spell a word: one for nearly all of everyday English."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids)


class Encoder(Network):
    def embed(self, text: str) -> Vector:
        """The text's meaning, as a unit vector."""
        return _unit(self._states(self._tokenizer.encode(text).ids).mean(axis=0))

    def embed_words(self, text: str) -> tuple[Vector, list[tuple[str, Vector]]]:
        """The text's meaning, and that of each word where it stands, as unit vectors."""
        encoding = self._tokenizer.encode(text)
        states = self._states(encoding.ids)
        rows: dict[int, list[int]] = {}
        for row, word in enumerate(encoding.word_ids):
            if word is not None:
                rows.setdefault(word, []).append(row)
        spans = encoding.offsets
        return _unit(states.mean(axis=0)), [
            (text[spans[own[0]][0] : spans[own[-1]][1]], _unit(states[own].sum(axis=0)))
            for own in rows.values()
        ]

    def probe(self, text: str, word: str) -> tuple[Vector, Vector]:
        """The text's meaning, and how it colours a word put after it, as unit vectors.

        The meaning is mostly topic. What becomes of "success" tells more of how things went.
        """
        *ids, end = self._tokenizer.encode(text).ids
        (token,) = self._tokenizer.encode(word, add_special_tokens=False).ids
        states = self._states([*ids, token, end])
        meaning = states[:-2].mean(axis=0)
        return _unit(meaning), _unit(states[-2] - meaning)

    def _states(self, tokens: list[int]) -> Vector:
        # One text a call, since in a quantised batch the texts sway each other.
        ids = np.array([tokens], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states: Vector = self._session.run(None, inputs)[0][0]
        return states


def _unit(vector: Vector) -> Vector:
    unit: Vector = vector / np.linalg.norm(vector)
    return unit
