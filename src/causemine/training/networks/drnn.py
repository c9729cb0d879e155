"""DRNN (Wang, 2018): a GRU that starts afresh in each window of ten words, then batch norm, a layer, max pooling."""

import torch
from torch import Tensor, nn

from causemine.runtime.views import PADDING
from causemine.training.networks.layers import (
    Dropout,
    Head,
    MaskedBatchNorm,
    Network,
    WordEmbedding,
    masked,
    max_pool,
    shifted,
)

WINDOW = 10
UNITS = 64


class DRNN(Network):
    def __init__(self, words: WordEmbedding, dropout: float) -> None:
        super().__init__()
        self.words = words
        self.dropout = Dropout(dropout)
        self.forwards = WindowedGRU(words.width, direction=1)
        self.backwards = WindowedGRU(words.width, direction=-1)
        self.norm = MaskedBatchNorm(2 * UNITS)
        self.layer = nn.Linear(2 * UNITS, 2 * UNITS)
        self.head = Head(2 * UNITS, UNITS, dropout)

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        mask = segments != PADDING
        embedded = self.dropout(self.words(ids))
        states = torch.cat([self.forwards(embedded, mask), self.backwards(embedded, mask)], dim=2)
        return self.head(max_pool(self.layer(self.norm(states, mask)), mask).relu())


class WindowedGRU(nn.Module):
    """For every token, the GRU's state after the window that ends there. It stops at the sentence's edge.

    All windows advance together, and share each word's input projection.
    """

    def __init__(self, input_width: int, direction: int) -> None:
        super().__init__()
        self.direction = direction
        self.from_input = nn.Linear(input_width, 3 * UNITS, bias=False)
        self.from_state = nn.Linear(UNITS, 3 * UNITS)

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        # Each state moves on one token a step, so the inputs stay where they are.
        inputs = self.from_input(embedded).split(UNITS, dim=2)
        reset_input, update_input, new_input = (part.contiguous() for part in inputs)
        state = torch.zeros_like(new_input)
        for _ in range(WINDOW):
            state = shifted(masked(state, mask), -self.direction)
            reset, update, new = self.from_state(state).split(UNITS, dim=2)
            candidate = (new_input + (reset_input + reset).sigmoid() * new).tanh()
            state = candidate + (update_input + update).sigmoid() * (state - candidate)
        return state
