"""The extractor in PyTorch: a BERT encoder, sentence and cue heads, and a tagger that runs once for each cue."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.records import STATUSES
from causemine.runtime.decoding import OUTSIDE
from causemine.runtime.graphs import ENCODER_EPSILON, ENCODER_HEADS, TAGGER_EPSILON, TAGGER_HEADS, Weights, depth
from causemine.training.bundled.lessons import UNKNOWN, Encoded

TAG_WEIGHT = 0.25
KIND_WEIGHT = 0.5
DROPOUT = 0.07


def linear(weights: Weights, name: str) -> nn.Linear:
    outputs, inputs = weights[f"{name}.weight"].shape
    return nn.Linear(inputs, outputs)


class Block(nn.Module):
    """A post-norm Transformer layer, shaped like the layer `name` of `weights`."""

    def __init__(self, weights: Weights, name: str, heads: int, epsilon: float) -> None:
        super().__init__()
        self.heads = heads
        self.attention = linear(weights, f"{name}.attention")
        self.mix = linear(weights, f"{name}.mix")
        self.expand = linear(weights, f"{name}.expand")
        self.contract = linear(weights, f"{name}.contract")
        self.attention_norm = nn.LayerNorm(self.mix.out_features, epsilon)
        self.output_norm = nn.LayerNorm(self.mix.out_features, epsilon)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.attention(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        scores = (query @ key.mT / math.sqrt(key.shape[-1])).masked_fill(~mask[:, None, None], -math.inf)
        mixed = self.mix((scores.softmax(-1) @ value).transpose(1, 2).flatten(2))
        states = self.attention_norm(states + self.drop(mixed))
        return self.output_norm(states + self.drop(self.contract(functional.gelu(self.expand(states)))))

    def drop(self, values: Tensor) -> Tensor:
        """One mask for all of a text's tokens: on a CPU, drawing one for each costs a fifth of a step."""
        return values * functional.dropout(torch.ones_like(values[:, :1]), DROPOUT) if self.training else values


class ExtractorNetwork(nn.Module):
    """`states` is (texts, tokens, width), and `mask` is true on real tokens."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.words = nn.Embedding(*weights["words.weight"].shape)
        self.positions = nn.Embedding(*weights["positions.weight"].shape)
        self.norm = nn.LayerNorm(self.words.embedding_dim, ENCODER_EPSILON)
        self.layers = nn.ModuleList(
            Block(weights, f"layers.{layer}", ENCODER_HEADS, ENCODER_EPSILON) for layer in range(depth(weights))
        )
        self.sentence = linear(weights, "sentence")
        self.cue_start = linear(weights, "cue_start")
        self.cue_query = linear(weights, "cue_query")
        self.distance = nn.Embedding(*weights["distance.weight"].shape)
        self.tagger = Block(weights, "tagger", TAGGER_HEADS, TAGGER_EPSILON)
        self.tags = linear(weights, "tags")
        self.kinds = linear(weights, "kinds")
        self.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
        self.words.requires_grad_(False)  # half the weights; a short run would move only the few words that it sees

    def weights(self) -> Weights:
        return {name: values.cpu().numpy() for name, values in self.state_dict().items()}

    def forward(self, ids: Sequence[list[int]]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Sentence logits (texts, tasks), cue logits (texts, tokens), states and mask. Token 0 stands for no cue."""
        padded_ids = self.padded(ids, -1)
        mask = padded_ids >= 0
        states = self.norm(self.words(padded_ids.clamp(min=0)) + self.positions.weight[: mask.shape[1]])
        for layer in self.layers:
            states = layer(states, mask)
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        logits = self.sentence(torch.cat([mean, states[:, 0]], -1))
        return logits.float(), self.cue_start(states).squeeze(-1).float(), states, mask

    def relate(self, states: Tensor, mask: Tensor, cue: Tensor) -> tuple[Tensor, Tensor]:
        """Tag logits (relations, tokens, tags), and status then sign logits, for the cue at token `cue` of each row."""
        rows, reach = torch.arange(len(cue)), self.distance.num_embeddings // 2
        distance = (torch.arange(states.shape[1], device=cue.device) - cue[:, None]).clamp(-reach, reach) + reach
        tagged = self.tagger(states + self.cue_query(states[rows, cue])[:, None] + self.distance(distance), mask)
        return self.tags(tagged).float(), self.kinds(tagged[rows, cue]).float()

    def loss(self, items: list[Encoded]) -> Tensor:
        """Cross-entropy of everything that is known about each text, summed over its tokens and relations."""
        logits, cue_logits, states, mask = self([item.ids for item in items])
        total = known_loss(logits, logits.new_tensor([item.targets for item in items]))
        total += known_loss(
            cue_logits, self.padded([item.cues or [UNKNOWN] * len(item.ids) for item in items], UNKNOWN)
        )
        owners = [row for row, item in enumerate(items) for _ in item.taggings]
        if owners:
            cues, tags, statuses, signs, weights = zip(
                *(found for item in items for found in item.taggings), strict=True
            )
            cue, status, sign = self.padded([cues, statuses, signs], 0)
            tag_logits, kinds = self.relate(states[owners], mask[owners], cue)
            wanted = functional.pad(self.padded(tags, OUTSIDE), (0, mask.shape[1] - max(map(len, tags))))
            tag_loss = (functional.cross_entropy(tag_logits.mT, wanted, reduction="none") * mask[owners]).sum(1)
            kind_loss = functional.cross_entropy(kinds[:, : len(STATUSES)], status, reduction="none")
            kind_loss += functional.cross_entropy(kinds[:, len(STATUSES) :], sign, reduction="none")
            total += (logits.new_tensor(weights) * (TAG_WEIGHT * tag_loss + KIND_WEIGHT * kind_loss)).sum()
        return total / len(items)

    def padded(self, rows: Sequence[Sequence[float]], filler: float) -> Tensor:
        longest = max(map(len, rows))
        return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows], device=self.norm.weight.device)


def known_loss(logits: Tensor, targets: Tensor, weight: Tensor | float = 1.0) -> Tensor:
    """Binary cross-entropy, summed over the targets that are known."""
    known = (targets != UNKNOWN) * weight
    return functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), known, reduction="sum")
