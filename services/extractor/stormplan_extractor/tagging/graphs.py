"""The network as ONNX graphs: int8 for processors, float16 for CUDA.

Initializers keep torch's names and shapes, and the graph rearranges them in nodes that ONNX
Runtime folds on loading. So `read_weights` gives back a state that torch can resume from.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from stormplan_extractor.tagging.scheme import GRAPHS, TASKS, Floats, Task, pooled_layers

Ranges = Mapping[str, tuple[float, float]]
"""The least and greatest input of each linear layer. Being fixed, they make a sentence's result
independent of the others in its batch."""

HEAD_WIDTH = 32
# Without VNNI, x86 sums pairs of 8-bit products in 16 bits, which overflows past 7-bit weights.
WEIGHT_LIMIT = 63
_FUSED = {"Attention", "QAttention", "Gelu", "MatMulIntegerToFloat"}


class _Graph:
    def __init__(self, weights: Mapping[str, Floats], ranges: Ranges | None) -> None:
        self.weights, self.ranges = weights, ranges
        self.dtype = np.float16 if ranges is None else np.float32
        self.real = helper.np_dtype_to_tensor_dtype(np.dtype(self.dtype))
        self._nodes: list[onnx.NodeProto] = []
        self._stored: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self._nodes)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, inputs, [name], domain=domain, **attributes))
        return name

    def constant(self, value: NDArray[Any] | np.generic | list[int], name: str = "") -> str:
        name = name or f"#{len(self._stored)}"
        self._stored[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name].astype(self.dtype), name)

    def rounded(self, name: str, limit: int) -> tuple[str, str]:
        """Store a matrix as integers, with a scale for each row."""
        matrix = self.weights[name]
        scale = np.maximum(np.abs(matrix).max(1), 1e-8) / limit
        integers = np.rint(matrix / scale[:, None]).astype(np.int8)
        return self.constant(integers, name), self.constant(scale, f"{name}.scale")

    def linear(self, x: str, name: str, exact: bool = False) -> str:
        bias = self.weight(f"{name}.bias")
        if exact or self.ranges is None:
            matrix = self.op("Transpose", self.weight(f"{name}.weight"))
            return self.op("Add", self.op("MatMul", x, matrix), bias)
        x, step, zero = self._quantised(x, self.ranges[name])
        matrix, scale = self.rounded(f"{name}.weight", WEIGHT_LIMIT)
        matrix = self.op("Transpose", matrix)
        return self.op("MatMulIntegerToFloat", x, matrix, step, scale, zero, "", bias)

    def attention(self, x: str, lengths: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        heads = len(self.weights[f"{parts[0]}.bias"]) // HEAD_WIDTH
        bias = self.join([self.weight(f"{part}.bias") for part in parts])
        if self.ranges is None:
            matrix = self.op("Transpose", self.join([self.weight(f"{p}.weight") for p in parts]))
            return self.op("Attention", x, matrix, bias, lengths, num_heads=heads)
        x, step, zero = self._quantised(x, self.ranges[parts[0]])
        pairs = [self.rounded(f"{part}.weight", WEIGHT_LIMIT) for part in parts]
        matrix, scale = map(self.join, zip(*pairs, strict=True))
        matrix = self.op("Transpose", matrix)
        return self.op("QAttention", x, matrix, bias, step, scale, lengths, zero, num_heads=heads)

    def normalised(self, x: str, skip: str, name: str) -> str:
        gain, bias = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        # With Add, ONNX Runtime would fuse the two into a kernel that is eight times as slow.
        return self.op("LayerNormalization", self.op("Sum", x, skip), gain, bias, epsilon=1e-12)

    def join(self, parts: Sequence[str], axis: int = 0) -> str:
        return self.op("Concat", *parts, axis=axis)

    def part(self, x: str, start: int, end: int, axis: int = -1) -> str:
        return self.op("Slice", x, *(self.constant([n]) for n in (start, end, axis)))

    def widened(self, x: str, axis: int) -> str:
        return self.op("Unsqueeze", x, self.constant([axis]))

    def model(self, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> bytes:
        for name, value in outputs.items():
            self._nodes.append(helper.make_node("Cast", [value], [name], to=TensorProto.FLOAT))
        graph = helper.make_graph(
            self._nodes,
            "tagger",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            list(self._stored.values()),
        )
        sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        data: bytes = helper.make_model(graph, opset_imports=sets, ir_version=8).SerializeToString()
        return data

    def _quantised(self, x: str, limits: tuple[float, float]) -> tuple[str, str, str]:
        low, high = limits
        size = (high - low) / 255
        step, zero = self.constant(np.float32(size)), self.constant(np.uint8(round(-low / size)))
        return self.op("QuantizeLinear", x, step, zero), step, zero


def graphs(weights: Mapping[str, Floats], ranges: Ranges | None) -> dict[str, bytes]:
    """Return the encoder's two parts and each task's head; in float16 if there are no `ranges`."""
    heads: dict[str, bytes] = {task: _head(_Graph(weights, ranges), task) for task in TASKS}
    return {
        "lower": _lower(_Graph(weights, ranges)),
        "upper": _upper(_Graph(weights, ranges)),
        **heads,
    }


def read_weights(folder: Path) -> dict[str, Floats]:
    """Return the weights of the int8 graphs in `folder`, as floats."""
    stored = {
        tensor.name: numpy_helper.to_array(tensor)
        for name in GRAPHS
        for tensor in onnx.load(folder / f"{name}.onnx").graph.initializer
    }
    return {
        name: value * stored[f"{name}.scale"][:, None] if value.dtype == np.int8 else value.copy()
        for name, value in stored.items()
        if not name.startswith("#") and not name.endswith(".scale")
    }


def _lower(g: _Graph) -> bytes:
    lengths = g.op("Cast", "lengths", to=TensorProto.INT32)
    table, scale = g.rounded("bert.embeddings.word_embeddings.weight", 127)
    words = g.op("Cast", g.op("Gather", table, "ids"), to=TensorProto.FLOAT)
    words = g.op("Mul", words, g.widened(g.op("Gather", scale, "ids"), -1))
    places = g.op(
        "Add",
        g.weight("bert.embeddings.position_embeddings.weight"),
        g.part(g.weight("bert.embeddings.token_type_embeddings.weight"), 0, 1, 0),
    )
    places = g.op("Slice", places, g.constant([0]), g.op("Shape", "ids", start=1))
    hidden = [g.normalised(g.op("Cast", words, to=g.real), places, "bert.embeddings")]
    pooled = pooled_layers(_depth(g))
    for at in range(pooled[-1]):
        hidden.append(_layer(g, hidden[-1], lengths, at))
    shares = g.op("Cast", "shares", to=g.real)
    means = g.join([g.op("MatMul", shares, hidden[at]) for at in pooled], -1)
    inputs = {"ids": TensorProto.INT64, "lengths": TensorProto.INT64, "shares": TensorProto.FLOAT}
    return g.model(inputs, {"hidden": hidden[-1], "pooled": means})


def _upper(g: _Graph) -> bytes:
    lengths = g.op("Cast", "lengths", to=TensorProto.INT32)
    x = g.op("Cast", "hidden", to=g.real)
    for at in range(pooled_layers(_depth(g))[-1], _depth(g)):
        x = _layer(g, x, lengths, at)
    outputs = {}
    for task in TASKS:
        outputs[f"{task}_states"] = g.linear(x, f"heads.{task}.states")
        outputs[f"{task}_predicates"] = g.linear(x, f"heads.{task}.predicates", True)
    return g.model({"hidden": TensorProto.FLOAT, "lengths": TensorProto.INT64}, outputs)


def _depth(g: _Graph) -> int:
    return sum(name.endswith("intermediate.dense.bias") for name in g.weights)


def _layer(g: _Graph, before: str, lengths: str, at: int) -> str:
    name = f"bert.encoder.layer.{at}"
    x = g.attention(before, lengths, f"{name}.attention.self")
    x = g.linear(x, f"{name}.attention.output.dense")
    x = g.normalised(x, before, f"{name}.attention.output")
    wide = g.op("Gelu", g.linear(x, f"{name}.intermediate.dense"))
    return g.normalised(g.linear(wide, f"{name}.output.dense"), x, f"{name}.output")


def _head(g: _Graph, task: Task) -> bytes:
    name = f"heads.{task}"
    size, width = (
        g.weights[f"{name}.forth.weight_hh_l0"].shape[1],
        len(g.weights[f"{name}.anchor.bias"]) // 2,
    )
    states = g.op("Cast", "states", to=g.real)
    anchor = g.widened(g.linear(g.op("Cast", "anchors", to=g.real), f"{name}.anchor", True), 1)
    x = g.op("Mul", g.part(states, width, 2 * width), g.part(anchor, width, 2 * width))
    x = g.op("Add", g.op("Add", x, g.part(states, 0, width)), g.part(anchor, 0, width))
    x = g.op(
        "Relu", g.op("Add", x, g.op("Gather", g.weight(f"{name}.distance.weight"), "distance"))
    )
    # torch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
    order = g.constant(np.arange(4 * size).reshape(4, size)[[0, 3, 1, 2]].ravel())

    def both(part: str) -> str:
        ways = [g.weight(f"{name}.{way}.{part}_l0") for way in ("forth", "back")]
        return g.join([g.widened(g.op("Gather", way, order), 0) for way in ways])

    memory = g.op(
        "LSTM",
        g.op("Transpose", x, perm=[1, 0, 2]),
        both("weight_ih"),
        both("weight_hh"),
        g.join([both("bias_ih"), both("bias_hh")], 1),
        g.op("Cast", "lengths", to=TensorProto.INT32),
        direction="bidirectional",
        hidden_size=size,
    )
    memory = g.op("Reshape", g.op("Transpose", memory, perm=[2, 0, 1, 3]), g.constant([0, 0, -1]))
    scores = g.linear(g.join([x, memory], -1), f"{name}.arguments", True)
    real, whole = TensorProto.FLOAT, TensorProto.INT64
    inputs = {"states": real, "anchors": real, "distance": whole, "lengths": whole}
    return g.model(inputs, {"scores": scores})
