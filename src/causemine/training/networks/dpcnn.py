"""DPCNN (Johnson and Zhang, 2017): residual pairs of convolutions, with the length halved between them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.runtime.views import PADDING
from causemine.training.networks.layers import (
    FAR_BELOW,
    Convolution,
    Dropout,
    Head,
    Network,
    WordEmbedding,
    max_pool,
)

MAPS = 50
WIDTH = 3
BLOCKS = 3


class DPCNN(Network):
    def __init__(self, words: WordEmbedding, dropout: float) -> None:
        super().__init__()
        self.words = words
        self.dropout = Dropout(dropout)
        self.regions = Convolution(words.width, MAPS, (WIDTH,))
        self.blocks = nn.ModuleList(Residual() for _ in range(BLOCKS))
        self.head = Head(MAPS, MAPS, dropout)

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        mask = segments != PADDING
        states = self.regions(self.dropout(self.words(ids)), mask)
        for depth, block in enumerate(self.blocks):
            if depth:
                states, mask = halved(states, mask)
            states = block(states, mask)
        return self.head(max_pool(states, mask))


class Residual(nn.Module):
    """Activation comes ahead of each convolution, so the shortcut is the identity."""

    def __init__(self) -> None:
        super().__init__()
        self.first = Convolution(MAPS, MAPS, (WIDTH,))
        self.second = Convolution(MAPS, MAPS, (WIDTH,))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return states + self.second(self.first(states.relu(), mask).relu(), mask)


def halved(states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Max pooling of size 3 and stride 2."""
    channels_first = torch.where(mask[:, :, None], states, FAR_BELOW).transpose(1, 2)
    return functional.max_pool1d(channels_first, 3, stride=2, padding=1).transpose(1, 2), mask[:, ::2]
