"""TextCNN (Kim, 2014): 50 kernels each of widths 2, 3 and 4, and max pooling."""

from torch import Tensor

from causemine.runtime.views import PADDING
from causemine.training.networks.layers import Convolution, Dropout, Head, Network, WordEmbedding, max_pool


class TextCNN(Network):
    def __init__(self, words: WordEmbedding, dropout: float) -> None:
        super().__init__()
        self.words = words
        self.dropout = Dropout(dropout)
        self.convolution = Convolution(words.width, 50, (2, 3, 4))
        self.head = Head(150, 50, dropout)

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        mask = segments != PADDING
        return self.head(max_pool(self.convolution(self.dropout(self.words(ids)), mask), mask).relu())
