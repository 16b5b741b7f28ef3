"""Turning the cross-encoder's safetensors into a quantised ONNX graph, without torch."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

Weights = dict[str, NDArray[np.float32]]

_LAYERS = 6
_HEADS = 12
_HEAD_WIDTH = 32
_RUNTIME = "com.microsoft"  # onnxruntime's own operators
# Seven bits, since with eight the products overflow on processors that lack VNNI.
_MAX_WEIGHT = 63


def convert(weights: Path, destination: Path) -> None:
    """The graph takes one sequence's `input_ids` and `token_type_ids`, and gives its `logit`."""
    model = _Bert(load_file(weights)).model()
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_suffix(f".{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(model.SerializeToString())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)


class _Bert:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        states = self._embeddings()
        for number in range(_LAYERS):
            # Only the first token is classified, so the last layer works out no other.
            wanted = self._first(states, self._integers(1)) if number == _LAYERS - 1 else states
            states = self._layer(wanted, states, f"bert.encoder.layer.{number}")
        pooled = self._node("Tanh", self._dense(states, "bert.pooler.dense"))
        self._nodes.append(
            helper.make_node("Identity", [self._dense(pooled, "classifier")], ["logit"])
        )
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["tokens"])
            for name in ("input_ids", "token_type_ids")
        ]
        output = helper.make_tensor_value_info("logit", TensorProto.FLOAT, [1, 1])
        graph = helper.make_graph(self._nodes, "reranker", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _embeddings(self) -> str:
        def table(name: str, dtype: type[np.floating] = np.float32) -> str:
            weights = self._weights[f"bert.embeddings.{name}_embeddings.weight"]
            return self._constant(weights.astype(dtype))

        halved = self._node("Gather", table("word", np.float16), "input_ids")
        words = self._node("Cast", halved, to=TensorProto.FLOAT)
        sides = self._node("Gather", table("token_type"), "token_type_ids")
        places = self._first(table("position"), self._node("Shape", "input_ids"))
        return self._add_and_norm(self._node("Add", words, sides), places, "bert.embeddings")

    def _layer(self, wanted: str, states: str, name: str) -> str:
        attended = self._attention(wanted, states, f"{name}.attention.self")
        mixed = self._dense(attended, f"{name}.attention.output.dense")
        states = self._add_and_norm(mixed, wanted, f"{name}.attention.output")
        wide = self._node(
            "Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=_RUNTIME
        )
        narrow = self._dense(wide, f"{name}.output.dense")
        return self._add_and_norm(narrow, states, f"{name}.output")

    def _attention(self, wanted: str, states: str, name: str) -> str:
        def heads(source: str, part: str, order: list[int]) -> str:
            shape = self._integers(-1, _HEADS, _HEAD_WIDTH)
            split = self._node("Reshape", self._dense(source, f"{name}.{part}"), shape)
            return self._node("Transpose", split, perm=order)

        queries, keys = heads(wanted, "query", [1, 0, 2]), heads(states, "key", [1, 2, 0])
        scale = self._constant(np.array(_HEAD_WIDTH**-0.5, np.float32))
        scores = self._node("Mul", self._node("MatMul", queries, keys), scale)
        shares = self._node("Softmax", scores, axis=-1)
        attended = self._node("MatMul", shares, heads(states, "value", [1, 0, 2]))
        joined = self._node("Transpose", attended, perm=[1, 0, 2])
        return self._node("Reshape", joined, self._integers(-1, _HEADS * _HEAD_WIDTH))

    def _dense(self, source: str, name: str) -> str:
        weights = self._weights[f"{name}.weight"].T
        scales = np.maximum(np.abs(weights).max(axis=0), 1e-8) / _MAX_WEIGHT
        return self._node(
            "DynamicQuantizeMatMul",
            source,
            self._constant(np.round(weights / scales).astype(np.int8)),
            self._constant(scales.astype(np.float32)),
            self._constant(np.zeros(len(scales), np.int8)),
            self._constant(self._weights[f"{name}.bias"]),
            domain=_RUNTIME,
        )

    def _add_and_norm(self, one: str, other: str, name: str) -> str:
        gain, bias = (
            self._constant(self._weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")
        )
        total = self._node("Add", one, other)
        return self._node("LayerNormalization", total, gain, bias, epsilon=1e-12)

    def _first(self, rows: str, count: str) -> str:
        return self._node("Slice", rows, self._integers(0), count)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name
