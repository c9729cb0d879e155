"""TextRNN: the two-layer bi-GRU of MCDN's SCRN, and max pooling over its states."""

from torch import Tensor, nn

from causemine.runtime.views import PADDING
from causemine.training.networks.layers import Bidirectional, Dropout, Head, Network, WordEmbedding, max_pool

UNITS = 64


class TextRNN(Network):
    def __init__(self, words: WordEmbedding, dropout: float) -> None:
        super().__init__()
        self.words = words
        self.dropout = Dropout(dropout)
        self.gru = Bidirectional(nn.GRU, words.width, UNITS, layers=2, dropout=dropout)
        self.head = Head(2 * UNITS, UNITS, dropout)

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        mask = segments != PADDING
        states, _ = self.gru(self.dropout(self.words(ids)), mask)
        return self.head(max_pool(states, mask))
