"""The papers' losses, one value for each example. A logit is log p(causal) - log p(non-causal)."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid


def focal_loss(logits: Tensor, labels: Tensor, alpha: float = 0.75, beta: float = 4.0) -> Tensor:
    """MCDN, equation 11: -alpha (1 - p)^beta log p if causal, and -(1 - alpha) p^beta log(1 - p) if not."""
    towards_label = torch.where(labels, logits, -logits)
    return -torch.where(labels, alpha, 1 - alpha) * torch.sigmoid(-towards_label) ** beta * logsigmoid(towards_label)


def weighted_loss(logits: Tensor, labels: Tensor, alpha: float) -> Tensor:
    """The FinCausal paper, equation 1: -alpha y log p - (1 - y) log(1 - p)."""
    return -torch.where(labels, alpha * logsigmoid(logits), logsigmoid(-logits))
