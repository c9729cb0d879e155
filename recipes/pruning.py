"""Cut from each encoder layer the attention heads and feed-forward units that the loss depends on least."""

from collections.abc import Iterable

import numpy as np

from causemine.runtime.graphs import Weights
from causemine.training.bundled.lessons import Encoded
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import mixed_precision, training_device


def prune(network: ExtractorNetwork, batches: Iterable[list[Encoded]], heads: int, units: int) -> Weights:
    """A part's worth is the first-order change in the loss if its output were zero, summed in size over the batches."""
    network.to(training_device()).eval()
    head_worth, unit_worth = ([0.0] * len(network.layers) for _ in range(2))
    for batch in batches:
        with mixed_precision():
            loss = network.loss(batch)
        loss.backward()
        for number, layer in enumerate(network.layers):
            mix, contract = (part.weight.detach() * part.weight.grad for part in (layer.mix, layer.contract))
            head_worth[number] += mix.sum(0).view(layer.heads, -1).sum(1).abs()
            unit_worth[number] += contract.sum(0).abs()
        network.zero_grad()

    weights = dict(network.weights())
    for number, layer in enumerate(network.layers):
        kept_heads, kept_units = (
            worth[number].argsort(descending=True)[:count].sort().values.cpu().numpy()
            for worth, count in ((head_worth, heads), (unit_worth, units))
        )
        columns = np.arange(3 * layer.mix.in_features).reshape(3, layer.heads, -1)[:, kept_heads]
        for into, out_of, rows, read in (
            ("attention", "mix", columns.ravel(), columns[0].ravel()),
            ("expand", "contract", kept_units, kept_units),
        ):
            for part in ("weight", "bias"):
                weights[f"layers.{number}.{into}.{part}"] = weights[f"layers.{number}.{into}.{part}"][rows]
            weights[f"layers.{number}.{out_of}.weight"] = weights[f"layers.{number}.{out_of}.weight"][:, read]
    return weights
