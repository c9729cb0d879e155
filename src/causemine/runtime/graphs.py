"""The extractor's weights as ONNX graphs, and back.

The graphs are written node by node rather than traced, so that they use ONNX Runtime's fused operators whatever
PyTorch is installed, and so that every weight keeps its name and can be recovered for training.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]
Signature = Mapping[str, tuple[int, list[int | str]]]

# Without VNNI, x86 adds pairs of products in 16 bits: 2 * 255 * 64 fits, and full-range weights would saturate.
MATRIX_RANGE = 64
EMBEDDING_RANGE = 127
SCALE = ".scale"
ENCODER_HEADS, ENCODER_EPSILON = 12, 1e-12
TAGGER_HEADS, TAGGER_EPSILON = 8, 1e-5


def extractor_graphs(weights: Weights, *, int8: bool = True) -> list[bytes]:
    return [*encoder_graphs(weights, int8), tagger_graph(weights, int8)]


def encoder_graphs(weights: Weights, int8: bool) -> list[bytes]:
    """The encoder in stages, cut after each layer that has an exit.

    The first takes token ids (1, tokens), and the others the states of the one before. Each gives sentence logits
    (1, outputs) and states; the last also gives cue logits (1, tokens, 1).
    """
    graphs, width = [], weights["words.weight"].shape[1]
    for first, last in pairwise([0, *exit_layers(weights), depth(weights)]):
        graph = Graph(weights, int8)
        states = graph.layers("inputs" if first else graph.embedding("ids"), range(first, last))
        mean = graph.node("ReduceMean", states, axes=[1], keepdims=0)
        pooled = graph.node("Concat", mean, graph.node("Gather", states, graph.constant(0), axis=1), axis=1)
        if last < depth(weights):
            outputs = {"logits": graph.linear(pooled, f"exits.{last}")}
        else:
            outputs = {"logits": graph.linear(pooled, "sentence"), "cues": graph.linear(states, "cue_start")}
        inputs: Signature = (
            {"inputs": (TensorProto.FLOAT, [1, "tokens", width])}
            if first
            else {"ids": (TensorProto.INT64, [1, "tokens"])}
        )
        graphs.append(graph.finish(inputs, {**outputs, "states": states}))
    return graphs


def tagger_graph(weights: Weights, int8: bool) -> bytes:
    """States and the token where one cue starts, to tag logits (1, tokens, tags) and status and sign logits."""
    graph = Graph(weights, int8)
    reach, width = len(weights["distance.weight"]) // 2, weights["distance.weight"].shape[1]
    length = graph.node("Squeeze", graph.node("Shape", "states", start=1, end=2))
    positions = graph.node(
        "Range", graph.constant(reach), graph.node("Add", length, graph.constant(reach)), graph.constant(1)
    )
    distances = graph.node("Clip", graph.node("Sub", positions, "cue"), graph.constant(0), graph.constant(2 * reach))
    query = graph.dense(graph.node("Gather", "states", "cue", axis=1), "cue_query")
    marks = graph.node("Add", graph.node("Gather", graph.weight("distance.weight"), distances), query)
    tagged = graph.node("Add", "states", marks)
    for layer in tagger_layers(weights):
        tagged = graph.block(tagged, layer, TAGGER_HEADS, TAGGER_EPSILON)
    kinds = graph.linear(graph.node("Gather", tagged, "cue", axis=1), "kinds")
    inputs: Signature = {"states": (TensorProto.FLOAT, [1, "tokens", width]), "cue": (TensorProto.INT64, [1])}
    return graph.finish(inputs, {"tags": graph.linear(tagged, "tags"), "kinds": kinds})


def read_weights(*paths: Path) -> dict[str, NDArray[np.float32]]:
    """The weights of these graphs, in floating point and in PyTorch's layout."""
    stored = {
        tensor.name: numpy_helper.to_array(tensor) for path in paths for tensor in onnx.load(path).graph.initializer
    }
    weights = {}
    for name, values in stored.items():
        if name.endswith((".weight", ".bias")):
            weights[name] = (values * stored.get(name + SCALE, 1)).astype(np.float32)
        elif name.endswith(".weight.T"):
            weights[name.removesuffix(".T")] = (values * stored.get(name + SCALE, 1)).T.astype(np.float32)
    return weights


def depth(weights: Weights) -> int:
    return len({name.split(".")[1] for name in weights if name.startswith("layers.")})


def exit_layers(weights: Weights) -> list[int]:
    """How many layers lie under each early exit."""
    return sorted({int(name.split(".")[1]) for name in weights if name.startswith("exits.")})


def tagger_layers(weights: Weights) -> list[str]:
    return sorted({name.split(".")[0] for name in weights if name.startswith("tagger")})


def heads_left(weights: Weights, layer: str, heads: int) -> int:
    """Of a layer's `heads`, those that pruning kept."""
    width, attended = weights[f"{layer}.mix.weight"].shape
    return heads * attended // width


def quantise(values: NDArray[np.float32], limit: int, axis: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Symmetric int8 values and their scales, which are shared along `axis`."""
    scales = np.maximum(np.abs(values).max(axis, keepdims=True), 1e-12) / limit
    return np.rint(values / scales).astype(np.int8), scales.astype(np.float32)


class Graph:
    """Collects nodes and tensors. Each method returns the name of the value that it adds."""

    def __init__(self, weights: Weights, int8: bool, mask: str = "") -> None:
        self.weights = weights
        self.int8 = int8
        self.mask = mask  # the input that marks real tokens, for a graph that takes padded batches
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, fused: bool = False, **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        domain = "com.microsoft" if fused else None
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def constant(self, values: Any, name: str = "") -> str:
        name = name or f"constant{len(self.tensors)}"
        self.tensors.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name], name)

    def embed(self, ids: str, layer: str) -> str:
        name = f"{layer}.weight"
        if not self.int8:
            return self.node("Gather", self.weight(name), ids)
        values, scales = quantise(self.weights[name], EMBEDDING_RANGE, axis=1)
        rows = self.node("Cast", self.node("Gather", self.constant(values, name), ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", self.constant(scales, name + SCALE), ids))

    def linear(self, inputs: str, layer: str) -> str:
        """Always in floating point: for the small output layers."""
        matrix = self.constant(self.weights[f"{layer}.weight"].T, f"{layer}.weight.T")
        return self.node("Add", self.node("MatMul", inputs, matrix), self.weight(f"{layer}.bias"))

    def dense(self, inputs: str, layer: str) -> str:
        if not self.int8:
            return self.linear(inputs, layer)
        name = f"{layer}.weight.T"
        values, scales = quantise(self.weights[f"{layer}.weight"].T, MATRIX_RANGE, axis=0)
        matrix = self.constant(values, name), self.constant(scales[0], name + SCALE)
        return self.node("DynamicQuantizeMatMul", inputs, *matrix, "", self.weight(f"{layer}.bias"), fused=True)

    def attention(self, inputs: str, layer: str, heads: int) -> str:
        parts = [f"{layer}.{part}" for part in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [self.dense(inputs, layer)], parts, axis=2))
        return self.node("MultiHeadAttention", *parts, "", self.mask, fused=True, num_heads=heads)

    def add_norm(self, inputs: str, residual: str, layer: str, epsilon: float) -> str:
        gain, bias = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self.node("LayerNormalization", self.node("Add", inputs, residual), gain, bias, epsilon=epsilon)

    def block(self, states: str, layer: str, heads: int, epsilon: float) -> str:
        attended = self.attention(states, f"{layer}.attention", heads_left(self.weights, layer, heads))
        mixed = self.dense(attended, f"{layer}.mix")
        states = self.add_norm(mixed, states, f"{layer}.attention_norm", epsilon)
        inner = self.node("Gelu", self.dense(states, f"{layer}.expand"), fused=True)
        return self.add_norm(self.dense(inner, f"{layer}.contract"), states, f"{layer}.output_norm", epsilon)

    def embedding(self, ids: str) -> str:
        length = self.node("Shape", ids, start=1)
        positions = self.node("Slice", self.weight("positions.weight"), self.constant([0]), length)
        return self.add_norm(self.embed(ids, "words"), positions, "norm", ENCODER_EPSILON)

    def layers(self, states: str, numbers: range) -> str:
        for layer in numbers:
            states = self.block(states, f"layers.{layer}", ENCODER_HEADS, ENCODER_EPSILON)
        return states

    def finish(self, inputs: Signature, outputs: Mapping[str, str], output_type: int = TensorProto.FLOAT) -> bytes:
        self.nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self.nodes,
            "causemine",
            [helper.make_tensor_value_info(name, *kind) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, output_type, None) for name in outputs],
            self.tensors,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
