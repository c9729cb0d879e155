"""MCDN (Liang et al., arXiv 1908.07822): a Transformer over words beside a relation network over segments."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.runtime.views import AFTER, BEFORE, MARKER, PADDING
from causemine.training.networks.layers import (
    FAR_BELOW,
    Bidirectional,
    Convolution,
    Dropout,
    Head,
    MaskedBatchNorm,
    Network,
    WordEmbedding,
    masked,
)

Pooling = Literal["mean", "flatten"]

BLOCKS = 4
HEADS = 4
KERNEL_WIDTHS = (2, 3, 4)
OBJECT_WIDTH = 150  # k
GRU_UNITS = 64  # d_g


class MCDN(Network):
    """Equation 10 over h_w || h_s. The two ablations each leave out one level."""

    positions: Tensor

    def __init__(
        self,
        words: WordEmbedding,
        dropout: float,
        max_tokens: int,
        pooling: Pooling = "mean",
        *,
        word_level: bool = True,
        segment_level: bool = True,
    ) -> None:
        super().__init__()
        self.words = words
        self.segments = nn.Embedding(AFTER + 1, words.width)
        nn.init.normal_(self.segments.weight, std=0.5)
        self.register_buffer("positions", sinusoids(max_tokens, words.width), persistent=False)
        self.dropout = Dropout(dropout)
        self.transformer = Transformer(words.width, dropout, max_tokens, pooling) if word_level else None
        self.scrn = SCRN(words.width, dropout) if segment_level else None
        self.head = Head(word_level * words.width + segment_level * 4 * GRU_UNITS, GRU_UNITS, dropout)

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        unplaced = self.words(ids) + self.segments(segments)
        placed = self.dropout(unplaced + self.positions[: ids.shape[1]])
        levels = []
        if self.transformer:
            levels.append(self.transformer(placed, segments != PADDING))
        if self.scrn:
            levels.append(self.scrn(self.dropout(unplaced), placed, segments))
        return self.head(torch.cat(levels, dim=1))


class Transformer(nn.Module):
    """h_w (batch, width): the mean of the last block's states, or one linear layer over all of them in a row."""

    def __init__(self, width: int, dropout: float, max_tokens: int, pooling: Pooling) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(width, dropout) for _ in range(BLOCKS))
        self.norm = nn.LayerNorm(width)
        self.flat = nn.Linear(max_tokens * width, width) if pooling == "flatten" else None

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        padding_bias = torch.where(mask, 0.0, FAR_BELOW)[:, None, None, :]
        for block in self.blocks:
            states = block(states, padding_bias)
        states = masked(self.norm(states), mask)
        if self.flat is None:
            return states.sum(dim=1) / mask.sum(dim=1, keepdim=True)
        row = states.flatten(1)
        return functional.linear(row, self.flat.weight[:, : row.shape[1]], self.flat.bias)


class Block(nn.Module):
    """Equations 2-5, with the norm ahead of each sub-layer."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.head_width = -(-width // HEADS)
        self.attention_norm = nn.LayerNorm(width)
        self.attention = nn.Linear(width, 3 * HEADS * self.head_width)
        self.mix = nn.Linear(HEADS * self.head_width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), Dropout(dropout), nn.Linear(4 * width, width)
        )
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, padding_bias: Tensor) -> Tensor:
        projected = self.attention(self.attention_norm(states)).reshape(states.shape[0], -1, 3, HEADS, self.head_width)
        queries, keys, values = projected.permute(2, 0, 3, 1, 4).contiguous().unbind()
        weights = (queries @ keys.transpose(2, 3) * self.head_width**-0.5 + padding_bias).softmax(dim=3)
        states = states + self.dropout(self.mix((weights @ values).transpose(1, 2).flatten(2)))
        return states + self.dropout(self.feed_forward(states))


class SCRN(nn.Module):
    """Equations 6-9: h_s = f(sum of g(object pair; h_g)), (batch, 4 d_g)."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.columns = nn.ModuleList(Column(width) for _ in (BEFORE, MARKER, AFTER))
        self.gru = Bidirectional(nn.GRU, width, GRU_UNITS, layers=2, dropout=dropout)
        inner = 4 * GRU_UNITS
        self.g = nn.Sequential(
            nn.Linear(2 * OBJECT_WIDTH + 2 * GRU_UNITS, inner),
            nn.ReLU(),
            Dropout(dropout),
            nn.Linear(inner, inner),
            nn.ReLU(),
        )
        self.f = nn.Sequential(Dropout(dropout), nn.Linear(inner, inner), nn.ReLU())

    def forward(self, unplaced: Tensor, placed: Tensor, segments: Tensor) -> Tensor:
        before, marker, after = (
            column(unplaced, segments == segment) for segment, column in enumerate(self.columns, BEFORE)
        )
        _, sentence = self.gru(placed, segments != PADDING)
        pairs = (before, marker), (marker, after), (before, after), (after, before)
        return self.f(self.g(torch.stack([torch.cat([*pair, sentence], dim=1) for pair in pairs], dim=1)).sum(dim=1))


class Column(nn.Module):
    """One segment's object (batch, k). An empty segment gives zeros."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.convolution = Convolution(width, OBJECT_WIDTH // len(KERNEL_WIDTHS), KERNEL_WIDTHS)
        self.norm = MaskedBatchNorm(OBJECT_WIDTH)

    def forward(self, states: Tensor, inside: Tensor) -> Tensor:
        return masked(self.norm(self.convolution(states, inside), inside), inside).max(dim=1).values.relu()


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)[:, :width]
