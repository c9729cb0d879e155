"""Layers that the networks share. States are (batch, tokens, width); `mask` is (batch, tokens), false on padding.

Padding comes last and never reaches a result, so a sentence scores the same in any batch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

FAR_BELOW = -1e4


class Network(nn.Module):
    """Maps `ids` and `segments`, each (batch, tokens), to logits (batch,). Segment 0 is padding."""

    penalty: Tensor | float = 0.0  # what the last forward pass adds to the loss


class Dropout(nn.Dropout):
    """Draws eight mask values from each random number, which on a CPU is several times faster."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p or input.is_cuda:
            return super().forward(input)
        draws = torch.empty(input.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        cut = round(self.p * 256)
        kept = draws.view(torch.uint8)[: input.numel()].view(input.shape).ge_(cut)
        return input * kept.to(input.dtype).mul_(256 / (256 - cut))


class WordEmbedding(nn.Module):
    """Frozen vectors. The last `trainable` rows, words that had no vector, are learned."""

    vectors: Tensor

    def __init__(self, vectors: Tensor, trainable: int = 0) -> None:
        super().__init__()
        self.width = vectors.shape[1]
        self.register_buffer("vectors", vectors, persistent=False)
        self.learned = nn.Embedding(trainable + 1, self.width, padding_idx=0) if trainable else None
        self.last_frozen = len(vectors) - trainable - 1

    def forward(self, ids: Tensor) -> Tensor:
        frozen = functional.embedding(ids, self.vectors)
        return frozen if self.learned is None else frozen + self.learned((ids - self.last_frozen).clamp(min=0))


class Convolution(nn.Module):
    """Kernels of several widths, each reading its token and those that follow. Masked tokens read as zeros."""

    def __init__(self, input_width: int, maps: int, widths: tuple[int, ...]) -> None:
        super().__init__()
        self.widths = widths
        self.maps = maps
        self.taps = nn.Linear(input_width, maps * sum(widths), bias=False)  # one product for every kernel position
        self.bias = nn.Parameter(torch.zeros(maps * len(widths)))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        taps = iter(masked(self.taps(states), mask).split(self.maps, dim=2))
        outputs = [sum((shifted(next(taps), step) for step in range(1, width)), next(taps)) for width in self.widths]
        return torch.cat(outputs, dim=2) + self.bias


class MaskedBatchNorm(nn.Module):
    """Batch norm whose statistics leave out masked tokens."""

    mean: Tensor
    variance: Tensor
    MOMENTUM = 0.1

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.ones(width))
        self.bias = nn.Parameter(torch.zeros(width))
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        mean, variance = self.mean, self.variance
        if self.training:
            count = mask.sum()  # left on the device, so that a GPU need not be waited for
            shares = mask[:, :, None] / count.clamp(min=1)
            mean = torch.where(count > 1, (states * shares).sum((0, 1)), mean)
            variance = torch.where(count > 1, ((states - mean).square() * shares).sum((0, 1)), variance)
            self.mean.lerp_(mean.detach(), self.MOMENTUM)
            self.variance.lerp_(variance.detach(), self.MOMENTUM)
        scale = self.gain * (variance + 1e-5).rsqrt()
        return states * scale + (self.bias - mean * scale)


class Bidirectional(nn.Module):
    """Stacked bi-GRU or bi-LSTM. Each sentence is reversed within its own length, which is faster than packing."""

    def __init__(self, kind: type[nn.GRU | nn.LSTM], input_width: int, units: int, layers: int, dropout: float) -> None:
        super().__init__()
        widths = [input_width] + [2 * units] * (layers - 1)
        self.forwards = nn.ModuleList(kind(width, units, batch_first=True) for width in widths)
        self.backwards = nn.ModuleList(kind(width, units, batch_first=True) for width in widths)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The last layer's states, and its two final states side by side (batch, 2 * units)."""
        reversal = (mask.sum(1, keepdim=True) - mask.long().cumsum(1)).clamp(min=0)
        for layer, (forwards, backwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            states = self.dropout(states) if layer else states
            with torch.autocast(states.device.type, enabled=False):  # its products are too small to gain
                ahead = forwards(states.float())[0]
                behind = backwards(pick(states.float(), reversal))[0]
            states = torch.cat([ahead, pick(behind, reversal)], dim=2)
        last = reversal[:, :1]
        return states, torch.cat([pick(ahead, last), pick(behind, last)], dim=2)[:, 0]


class Head(nn.Module):
    """Two layers and a two-way softmax (MCDN, equation 10), given as the difference of its logits."""

    def __init__(self, input_width: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.hidden = nn.Sequential(Dropout(dropout), nn.Linear(input_width, hidden_width), nn.ReLU(), Dropout(dropout))
        self.output = nn.Linear(hidden_width, 2)

    def forward(self, features: Tensor) -> Tensor:
        return two_way_logit(self.output, self.hidden(features))


def two_way_logit(output: nn.Linear, features: Tensor) -> Tensor:
    with torch.autocast(features.device.type, enabled=False):  # bfloat16 would tie many scores
        logits = output(features.float())
    return logits[:, 1] - logits[:, 0]


def masked(states: Tensor, mask: Tensor) -> Tensor:
    return states * mask[:, :, None].to(states.dtype)


def max_pool(states: Tensor, mask: Tensor) -> Tensor:
    return torch.where(mask[:, :, None], states, FAR_BELOW).max(dim=1).values


def shifted(states: Tensor, step: int) -> Tensor:
    """Position t holds what was at t + step, and zeros where that is outside."""
    if step >= 0:
        return functional.pad(states, (0, 0, 0, step))[:, step:]
    return functional.pad(states, (0, 0, -step, 0))[:, :step]


def pick(states: Tensor, positions: Tensor) -> Tensor:
    """Each sentence's states at its own `positions` (batch, count)."""
    return states.gather(1, positions[:, :, None].expand(-1, -1, states.shape[2]))
