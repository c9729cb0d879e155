"""The extractor in PyTorch: a BERT encoder, sentence and cue heads, and a tagger that runs once for each cue."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from causemine.records import STATUSES
from causemine.runtime import graphs
from causemine.runtime.graphs import Weights
from causemine.training.bundled.lessons import UNKNOWN, Encoded
from causemine.training.loop import length_batches, mixed_precision, on_device
from causemine.training.networks.layers import Dropout, masked

TAG_WEIGHT = 0.25
KIND_WEIGHT = 0.5
EXIT_WEIGHT = 0.3


class Outputs(NamedTuple):
    """Logits for each text, at the top and at each early exit, and for a cue at each token. Token 0 means no cue."""

    logits: Tensor
    exit_logits: list[Tensor]
    cue_logits: Tensor
    states: Tensor
    mask: Tensor


def linear(weights: Weights, name: str) -> nn.Linear:
    outputs, inputs = weights[f"{name}.weight"].shape
    return nn.Linear(inputs, outputs, device="meta")


class Block(nn.Module):
    """A post-norm Transformer layer, shaped like the layer `name` of `weights`."""

    def __init__(self, weights: Weights, name: str, heads: int, epsilon: float, dropout: float) -> None:
        super().__init__()
        self.heads = graphs.heads_left(weights, name, heads)
        self.attention = linear(weights, f"{name}.attention")
        self.mix = linear(weights, f"{name}.mix")
        self.expand = linear(weights, f"{name}.expand")
        self.contract = linear(weights, f"{name}.contract")
        self.attention_norm = nn.LayerNorm(self.mix.out_features, epsilon)
        self.output_norm = nn.LayerNorm(self.mix.out_features, epsilon)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        parts = self.attention(states).unflatten(-1, (3, self.heads, -1)).unbind(2)
        query, key, value = (part.transpose(1, 2) for part in parts)
        if states.is_cuda:
            attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        else:  # where the fused kernel is five times slower
            scores = (query @ key.mT / math.sqrt(key.shape[-1])).masked_fill(~mask[:, None, None], -math.inf)
            attended = scores.softmax(-1) @ value
        states = self.attention_norm(states + self.dropout(self.mix(attended.transpose(1, 2).flatten(2))))
        return self.output_norm(states + self.dropout(self.contract(functional.gelu(self.expand(states)))))


class ExtractorNetwork(nn.Module):
    """`states` is (texts, tokens, width), and `mask` is true on real tokens.

    `heads` is for a teacher, whose layers all have that many. Without it the network is shaped as the runtime expects.
    """

    def __init__(self, weights: Weights, dropout: float = 0.07, heads: int | None = None) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.empty(weights["words.weight"].shape), freeze=False)
        self.positions = nn.Embedding(*weights["positions.weight"].shape)
        self.norm = nn.LayerNorm(self.words.embedding_dim, graphs.ENCODER_EPSILON)
        self.layers = nn.ModuleList(
            Block(weights, f"layers.{layer}", heads or graphs.ENCODER_HEADS, graphs.ENCODER_EPSILON, dropout)
            for layer in range(graphs.depth(weights))
        )
        self.exits = nn.ModuleDict({str(at): linear(weights, f"exits.{at}") for at in graphs.exit_layers(weights)})
        self.sentence = linear(weights, "sentence")
        self.cue_start = linear(weights, "cue_start")
        self.cue_query = linear(weights, "cue_query")
        self.distance = nn.Embedding(*weights["distance.weight"].shape)
        self.taggers = []
        for name in graphs.tagger_layers(weights):
            self.taggers.append(Block(weights, name, heads or graphs.TAGGER_HEADS, graphs.TAGGER_EPSILON, dropout))
            self.add_module(name, self.taggers[-1])
        self.tags = linear(weights, "tags")
        self.kinds = linear(weights, "kinds")
        self.load_state_dict({name: torch.tensor(values).contiguous() for name, values in weights.items()}, assign=True)

    def weights(self) -> Weights:
        return {name: values.cpu().numpy() for name, values in self.state_dict().items()}

    def forward(self, ids: Sequence[NDArray[np.int64]]) -> Outputs:
        padded_ids = padded(ids, -1)
        mask = padded_ids >= 0
        states = self.norm(self.words(padded_ids.clamp(min=0)) + self.positions.weight[: mask.shape[1]])
        exit_logits = []
        for number, layer in enumerate(self.layers, 1):
            states = layer(states, mask)
            if str(number) in self.exits:
                exit_logits.append(self.exits[str(number)](pooled(states, mask)).float())
        cue_logits = self.cue_start(states).squeeze(-1).float()
        return Outputs(self.sentence(pooled(states, mask)).float(), exit_logits, cue_logits, states, mask)

    def relate(self, states: Tensor, mask: Tensor, cue: Tensor) -> tuple[Tensor, Tensor]:
        """Tag logits (relations, tokens, tags), and status then sign logits, for the cue at token `cue` of each row."""
        rows, reach = torch.arange(len(cue), device=cue.device), self.distance.num_embeddings // 2
        distance = (torch.arange(states.shape[1], device=cue.device) - cue[:, None]).clamp(-reach, reach) + reach
        tagged = states + self.cue_query(states[rows, cue])[:, None] + self.distance(distance)
        for layer in self.taggers:
            tagged = layer(tagged, mask)
        return self.tags(tagged).float(), self.kinds(tagged[rows, cue]).float()

    def loss(self, items: Sequence[Encoded], task_weights: Sequence[float] = (1.0,)) -> Tensor:
        """The mean for items that come shortest first. A few long ones go apart, or padding would fill the memory."""
        lengths = [len(item.ids) for item in items]
        cut = len(items) * 4 // 5
        parts = (items[:cut], items[cut:]) if len(items) * max(lengths) > 1.4 * sum(lengths) + 2000 else (items,)
        return torch.stack([self.summed_loss(part, task_weights) for part in parts]).sum() / len(items)

    def summed_loss(self, items: Sequence[Encoded], task_weights: Sequence[float]) -> Tensor:
        """Cross-entropy of everything that is known about each text, summed over its tokens and relations."""
        logits, exit_logits, cue_logits, states, mask = self([item.ids for item in items])
        targets, cues = on_device([item.targets for item in items]), padded([item.cues for item in items], UNKNOWN)
        total = known_loss(logits, targets, on_device(np.array(task_weights, "f"))) + known_loss(cue_logits, cues)
        exit_targets = with_finding(targets, cues)
        for early in exit_logits:
            total += EXIT_WEIGHT * known_loss(early, exit_targets)
        if owners := [row for row, item in enumerate(items) for _ in item.taggings]:
            cue, tags, kinds, weights = zip(*(found for item in items for found in item.taggings), strict=True)
            rows = on_device(owners)
            tag_logits, kind_logits = self.relate(states.index_select(0, rows), mask[rows], on_device(cue))
            tag_loss = -(padded(tags, 0, mask.shape[1]) * tag_logits.log_softmax(-1)).sum((1, 2))
            kind_loss = -(on_device(kinds) * kind_log_probabilities(kind_logits)).sum(1)
            total += (on_device(np.array(weights, "f")) * (TAG_WEIGHT * tag_loss + KIND_WEIGHT * kind_loss)).sum()
        return total

    def mean_loss(self, items: Sequence[Encoded], batch_size: int) -> float:
        batches = length_batches([len(item.ids) for item in items], batch_size)
        with mixed_precision():
            return float(sum(self.loss([items[row] for row in rows]) * len(rows) for rows in batches)) / len(items)


def pooled(states: Tensor, mask: Tensor) -> Tensor:
    return torch.cat([masked(states, mask).sum(1) / mask.sum(1, keepdim=True), states[:, 0]], -1)


def padded(rows: Sequence[NDArray[Any]], filler: float, width: int = 0) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    grid = np.full((len(rows), max(width, lengths.max()), *rows[0].shape[1:]), filler, rows[0].dtype)
    grid[np.arange(grid.shape[1]) < lengths[:, None]] = np.concatenate(rows)
    return on_device(grid)


def kind_log_probabilities(logits: Tensor) -> Tensor:
    return torch.cat([part.log_softmax(-1) for part in logits.tensor_split([len(STATUSES)], -1)], -1)


def with_finding(targets: Tensor, cues: Tensor) -> Tensor:
    """A gate also learns whether there is any relation: unlike "causal", that covers denied ones."""
    return torch.cat([targets, torch.maximum(targets[:, :1], cues.amax(1, keepdim=True))], 1)


def known_loss(logits: Tensor, targets: Tensor, weight: Tensor | float = 1.0) -> Tensor:
    """Binary cross-entropy, summed over the targets that are known."""
    known = (targets != UNKNOWN) * weight
    return functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), known, reduction="sum")
