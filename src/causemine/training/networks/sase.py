"""SASE (Lin et al., 2017): a sentence is the matrix A H, with A = softmax(W2 tanh(W1 H^T)) over bi-LSTM states H."""

import torch
from torch import Tensor, nn

from causemine.runtime.views import PADDING
from causemine.training.networks.layers import FAR_BELOW, Bidirectional, Dropout, Head, Network, WordEmbedding

UNITS = 128
HOPS = 32
PENALTY_WEIGHT = 0.5


class SASE(Network):
    """The penalty, the mean square of A A^T - I, pushes the hops to attend to different words."""

    def __init__(self, words: WordEmbedding, dropout: float) -> None:
        super().__init__()
        self.words = words
        self.dropout = Dropout(dropout)
        self.lstm = Bidirectional(nn.LSTM, words.width, UNITS, layers=1, dropout=dropout)
        self.attention = nn.Sequential(
            nn.Linear(2 * UNITS, UNITS, bias=False), nn.Tanh(), nn.Linear(UNITS, HOPS, bias=False)
        )
        self.head = Head(HOPS * 2 * UNITS, 64, dropout)

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        mask = segments != PADDING
        states, _ = self.lstm(self.dropout(self.words(ids)), mask)
        weights = torch.where(mask[:, :, None], self.attention(states), FAR_BELOW).transpose(1, 2).softmax(dim=2)
        if self.training:
            overlap = weights @ weights.transpose(1, 2) - torch.eye(HOPS, device=ids.device)
            self.penalty = PENALTY_WEIGHT * overlap.square().mean()
        return self.head((weights @ states).flatten(1))
