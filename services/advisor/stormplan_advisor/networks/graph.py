"""Turns the weights of a BERT or RoBERTa into an int8 ONNX graph, without PyTorch.

The graph takes one text at a time. Activations are quantised by their range, so in a batch a
pupil's result would depend on what the others wrote.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Array = NDArray[Any]
FAMILIES = ("bert", "roberta")
_RUNTIME = "com.microsoft"
_WEIGHT_RANGE = 63
"""Seven bits: with eight, processors without VNNI saturate (ONNX Runtime's `reduce_range`)."""


class _Graph:
    def __init__(self, weights: Mapping[str, Array], epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str | Array, domain: str = "", **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def dense(self, x: str, name: str) -> str:
        weight, scale = _quantised(self.weights[f"{name}.weight"], _WEIGHT_RANGE)
        bias = self.weights[f"{name}.bias"]
        return self.node("DynamicQuantizeMatMul", x, weight.T, scale, "", bias, domain=_RUNTIME)

    def norm(self, x: str, skip: str, name: str) -> str:
        gain, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        # ONNX Runtime would fuse an Add here into a kernel that is much slower on a CPU.
        total = self.node("Sum", x, skip)
        return self.node("LayerNormalization", total, gain, bias, epsilon=self.epsilon)

    def _constant(self, value: Array) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, order="C"), name))
        return name


def build(config: Mapping[str, Any], stored: Mapping[str, Array]) -> bytes:
    """Return a graph that gives a classifier's logits, else a vector for each token."""
    family = config["model_type"]
    weights = {
        name.removeprefix(f"{family}."): value.astype(np.float32, copy=False)
        for name, value in stored.items()
    }
    g = _Graph(weights, config["layer_norm_eps"])
    table, scale = _quantised(weights["embeddings.word_embeddings.weight"], 127)
    rows = g.node("Cast", g.node("Gather", table, "ids"), to=TensorProto.FLOAT)
    words = g.node("Mul", rows, g.node("Gather", scale[:, None], "ids"))
    first = config["pad_token_id"] + 1 if family == "roberta" else 0
    places = g.node("Gather", weights["embeddings.position_embeddings.weight"][first:], "places")
    types = g.node("Gather", weights["embeddings.token_type_embeddings.weight"], "types")
    x = g.norm(words, g.node("Add", places, types), "embeddings")
    heads = config["num_attention_heads"]
    for layer in (f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])):
        parts = [g.dense(x, f"{layer}.attention.self.{p}") for p in ("query", "key", "value")]
        mixed = g.node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        attention = f"{layer}.attention.output"
        x = g.norm(g.dense(mixed, f"{attention}.dense"), x, attention)
        wide = g.node("Gelu", g.dense(x, f"{layer}.intermediate.dense"), domain=_RUNTIME)
        x = g.norm(g.dense(wide, f"{layer}.output.dense"), x, f"{layer}.output")
    for pooler, head in ("classifier.dense", "classifier.out_proj"), ("pooler.dense", "classifier"):
        if f"{head}.weight" in weights:
            x = g.dense(
                g.node("Tanh", g.dense(g.node("Gather", x, np.array(0), axis=1), pooler)), head
            )
            break
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
        for name in ("ids", "places", "types")
    ]
    output = helper.make_tensor_value_info(x, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(g.nodes, family, inputs, [output], g.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=9,
    )
    return model.SerializeToString()


def _quantised(matrix: Array, most: int) -> tuple[Array, Array]:
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / most
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale.astype(np.float32)
