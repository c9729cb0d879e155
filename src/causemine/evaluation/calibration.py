"""From logits on dev data to calibrated probabilities and a threshold."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from causemine.evaluation.metrics import ranked_counts
from causemine.runtime.folder import Task

NEWTON_STEPS = 100
SMALLEST_SCALE = 1e-3


def calibrate(labels: ArrayLike, logits: ArrayLike) -> Task:
    """Platt scaling, with the threshold that gives the best F1."""
    task = platt(labels, logits)
    return replace(task, threshold=best_threshold(labels, task.probabilities(logits)))


def platt(labels: ArrayLike, logits: ArrayLike) -> Task:
    """Logistic regression on the logit. Platt's softened targets keep it finite where the classes are separable."""
    gold = np.asarray(labels, dtype=bool)
    targets = np.where(gold, (gold.sum() + 1) / (gold.sum() + 2), 1 / ((~gold).sum() + 2))
    inputs = np.column_stack([np.asarray(logits, dtype=np.float64), np.ones(len(gold))])
    weights = np.zeros(2)
    for _ in range(NEWTON_STEPS):
        fitted = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        curvature = inputs.T * (fitted * (1 - fitted)) @ inputs + 1e-9 * np.eye(2)
        step = np.linalg.solve(curvature, inputs.T @ (fitted - targets))
        weights -= step
        if np.abs(step).max() < 1e-9:
            break
    if weights[0] < SMALLEST_SCALE:  # the logits say nothing; a negative scale would reverse their meaning
        return Task(SMALLEST_SCALE, float(np.log(targets.mean() / (1 - targets.mean()))))
    return Task(float(weights[0]), float(weights[1]))


def best_threshold(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """The threshold with the best F1, placed midway between the scores on either side of it."""
    levels, true, false = ranked_counts(labels, probabilities)
    best = int(np.argmax(true / (true + false + true[-1])))
    below = levels[best + 1] if best + 1 < len(levels) else 0.0
    return round(float(levels[best] + below) / 2, 5)
