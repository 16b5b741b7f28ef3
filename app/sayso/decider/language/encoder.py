"""Sentence embeddings from the ONNX model."""

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sayso.decider.language.files import ModelFiles

Vector = NDArray[np.float32]

DIMENSIONS = 384
_MAX_TOKENS = 128


class Encoder:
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

    def embed(self, text: str) -> Vector:
        """A unit vector. One text a call, since in a quantised batch the texts sway each other."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        unit: Vector = mean / np.linalg.norm(mean)
        return unit

    def pieces(self, word: str) -> int:
        """How many tokens spell a word: one for nearly all of everyday English."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids)
