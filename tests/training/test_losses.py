from math import log

import pytest
import torch

from causemine.training.losses import focal_loss, weighted_loss

LOGITS = torch.tensor([0.8, 0.8, 0.1]).logit()
LABELS = torch.tensor([True, False, True])


def test_the_focal_loss_is_mcdns_equation_11():
    expected = [-0.75 * 0.2**4 * log(0.8), -0.25 * 0.8**4 * log(0.2), -0.75 * 0.9**4 * log(0.1)]
    assert focal_loss(LOGITS, LABELS).tolist() == pytest.approx(expected, rel=1e-5)


def test_the_weighted_loss_is_the_fincausal_papers_equation_1():
    assert weighted_loss(LOGITS, LABELS, 3).tolist() == pytest.approx([-3 * log(0.8), -log(0.2), -3 * log(0.1)])


def test_extreme_logits_have_finite_gradients():
    logits = torch.tensor([-200.0, 200.0, 200.0], requires_grad=True)
    (focal_loss(logits, LABELS) + weighted_loss(logits, LABELS, 2)).sum().backward()
    assert logits.grad.isfinite().all()
