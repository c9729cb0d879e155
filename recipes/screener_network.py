"""The screening network: word embeddings, dilated convolutions, max pooling and a small head. And its int8 graphs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from onnx import TensorProto
from torch import Tensor, nn

from causemine.runtime.graphs import MATRIX_RANGE, Graph, quantise
from causemine.runtime.words import neighbours
from causemine.training.bundled.lessons import TASKS
from causemine.training.loop import on_device

OUTPUTS = (*TASKS, "finding")
ROLES = ("cue", "cause", "effect")
DILATIONS = (1, 2, 4)
EMBEDDING_WIDTH = 96
WIDTH = 128
KEPT_SHARE = 0.9999  # of a layer's activations fit its int8 range; the rest are clipped


class Batch(NamedTuple):
    """Texts end to end, as the runtime has them. `grid` (texts, longest) lists each text's tokens, for pooling."""

    rows: Tensor
    neighbours: Tensor
    grid: Tensor

    @classmethod
    def of(cls, texts: Sequence[NDArray[np.int64]]) -> "Batch":
        lengths = np.array([len(rows) for rows in texts])
        firsts = np.cumsum(lengths) - lengths
        grid = firsts[:, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        arrays = np.concatenate(texts), neighbours(firsts, lengths.sum(), DILATIONS), grid
        return cls(*map(on_device, arrays))


class ScreenerNetwork(nn.Module):
    """`roles` is used only in training: learning where the cues and spans are teaches more than the verdict alone."""

    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(embeddings, freeze=False)
        widths = [EMBEDDING_WIDTH] + [WIDTH] * (len(DILATIONS) - 1)
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, WIDTH) for width in widths)
        self.hidden = nn.Linear(WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, len(OUTPUTS))
        self.roles = nn.Linear(WIDTH, len(ROLES))
        for layer in self.convolutions:
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")

    def activations(self, batch: Batch) -> list[Tensor]:
        """The output of each convolution, (tokens, width), then of the hidden layer, (texts, width)."""
        states = self.words(batch.rows)
        if torch.is_autocast_enabled(states.device.type):
            states = states.bfloat16()
        found = []
        for layer, read in zip(self.convolutions, batch.neighbours, strict=True):
            states = layer(states.index_select(0, read.flatten()).view(len(states), -1)).relu_()
            found.append(states)
        pooled = states.index_select(0, batch.grid.flatten()).view(*batch.grid.shape, -1).transpose(1, 2)
        pooled = nn.functional.max_pool2d(pooled[..., None], (pooled.shape[2], 1)).flatten(1)
        return [*found, self.hidden(nn.functional.dropout(pooled, 0.1, self.training)).relu()]

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Logits for each text, (texts, outputs), and for each token, (tokens, roles)."""
        *_, states, hidden = self.activations(batch)
        return self.output(hidden).float(), self.roles(states).float()


@torch.no_grad()
def int8_graphs(networks: Sequence[ScreenerNetwork], sample: Batch) -> tuple[bytes, bytes]:
    """The convolutions and the head of several networks side by side, whose logits are averaged.

    Each layer's scale is fixed from its activations on `sample`.
    """
    body, head = Graph({}, int8=True), Graph({}, int8=True)
    features, logits = [], []
    for member, network in enumerate(networks):
        steps = [float(np.quantile(values.numpy(), KEPT_SHARE)) / 255 for values in network.activations(sample)]
        features.append(int8_convolutions(body, network, steps))
        columns = [member * WIDTH], [(member + 1) * WIDTH], [1]
        pooled = head.node("Slice", "pooled", *map(head.constant, columns))
        hidden = int8_layer(head, pooled, steps[-2], 0, network.hidden, steps[-1])
        logits.append(int8_layer(head, hidden, steps[-1], 0, network.output, None))
    inputs = {"rows": (TensorProto.INT64, ["tokens"]), "neighbours": (TensorProto.INT64, ["layers", "tokens", 3])}
    pooled_input = {"pooled": (TensorProto.UINT8, ["texts", len(networks) * WIDTH])}
    return (
        body.finish(inputs, {"features": body.node("Concat", *features, axis=1)}, TensorProto.UINT8),
        head.finish(pooled_input, {"logits": head.node("Mean", *logits)}),
    )


def int8_convolutions(graph: Graph, network: ScreenerNetwork, steps: list[float]) -> str:
    embeddings = network.words.weight.numpy()
    step, zero = float(np.quantile(np.abs(embeddings), KEPT_SHARE)) / 127, 128
    table = np.rint(embeddings / step + zero).clip(0, 255).astype(np.uint8)
    states = graph.node("Gather", graph.constant(table), "rows")
    for index, layer in enumerate(network.convolutions):
        read = graph.node("Gather", states, graph.node("Gather", "neighbours", graph.constant(index)))
        states = int8_layer(graph, graph.node("Flatten", read), step, zero, layer, steps[index])
        step, zero = steps[index], 0
    return states


def int8_layer(graph: Graph, inputs: str, step: float, zero: int, layer: nn.Linear, output_step: float | None) -> str:
    """With an output step the result is unsigned and starts at zero, which is the ReLU. Without, it is a float."""
    matrix, scales = quantise(layer.weight.numpy().T, MATRIX_RANGE, axis=0)
    bias = np.rint(layer.bias.numpy() / (step * scales[0])).astype(np.int32)
    constants = [np.float32(step), np.uint8(zero), matrix, scales[0], np.zeros(len(bias), np.int8), bias]
    if output_step:
        constants += [np.float32(output_step), np.uint8(0)]
    return graph.node("QGemm", inputs, *map(graph.constant, constants), fused=True)
