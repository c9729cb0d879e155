"""How well scores agree with yes/no labels. Every figure is a fraction; one with no denominator is 0."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

CALIBRATION_BINS = 10
RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Metrics:
    """`precision`, `recall` and `f1` are those of the yes class; `weighted_*` average both classes by their size."""

    rows: int
    positives: int
    accuracy: float
    precision: float
    recall: float
    f1: float
    weighted_precision: float
    weighted_recall: float
    weighted_f1: float
    auroc: float
    auprc: float
    calibration_error: float


def measure(labels: ArrayLike, scores: ArrayLike, threshold: float = 0.5) -> Metrics:
    """A score at or above the threshold means yes."""
    gold, predicted = np.asarray(labels, dtype=bool), np.asarray(scores) >= threshold
    return Metrics(
        rows=len(gold),
        positives=int(gold.sum()),
        accuracy=ratio((gold == predicted).sum(), len(gold)),
        precision=precision(gold, predicted),
        recall=recall(gold, predicted),
        f1=f1(gold, predicted),
        weighted_precision=_weighted(precision, gold, predicted),
        weighted_recall=_weighted(recall, gold, predicted),
        weighted_f1=weighted_f1(gold, predicted),
        auroc=auroc(gold, scores),
        auprc=auprc(gold, scores),
        calibration_error=calibration_error(gold, scores),
    )


def ratio(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else 0.0


def precision(labels: ArrayLike, predictions: ArrayLike) -> float:
    return ratio(np.logical_and(labels, predictions).sum(), np.count_nonzero(predictions))


def recall(labels: ArrayLike, predictions: ArrayLike) -> float:
    return precision(predictions, labels)


def f1(labels: ArrayLike, predictions: ArrayLike) -> float:
    found = np.logical_and(labels, predictions).sum()
    return ratio(2 * found, np.count_nonzero(labels) + np.count_nonzero(predictions))


def weighted_f1(labels: ArrayLike, predictions: ArrayLike) -> float:
    """FinCausal's official metric. "Always no" scores high on it, so show `f1` beside it."""
    return _weighted(f1, labels, predictions)


def _weighted(metric: Callable[[ArrayLike, ArrayLike], float], labels: ArrayLike, predictions: ArrayLike) -> float:
    share = ratio(np.count_nonzero(labels), np.size(labels))
    negated = metric(np.logical_not(labels), np.logical_not(predictions))
    return share * metric(labels, predictions) + (1 - share) * negated


def ranked_counts(labels: ArrayLike, scores: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each distinct score, highest first, with the true and the false positives that it gives as a threshold."""
    levels, level_of = np.unique(np.asarray(scores, dtype=np.float64), return_inverse=True)
    gold = np.asarray(labels, dtype=bool)
    true, false = (np.bincount(level_of[rows], minlength=len(levels))[::-1].cumsum() for rows in (gold, ~gold))
    return levels[::-1], true, false


def auroc(labels: ArrayLike, scores: ArrayLike) -> float:
    _, true, false = ranked_counts(labels, scores)
    area = (np.diff(false, prepend=0) * (true - np.diff(true, prepend=0) / 2)).sum()
    return ratio(area, true.max(initial=0) * false.max(initial=0))


def auprc(labels: ArrayLike, scores: ArrayLike) -> float:
    """Average precision."""
    _, true, false = ranked_counts(labels, scores)
    return ratio((np.diff(true, prepend=0) * true / (true + false)).sum(), true.max(initial=0))


def calibration_error(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """The mean gap between stated probability and observed rate, over bins of equal width."""
    stated = np.asarray(probabilities, dtype=np.float64)
    bins = np.clip((stated * CALIBRATION_BINS).astype(int), 0, CALIBRATION_BINS - 1)
    return ratio(np.abs(np.bincount(bins, weights=stated - np.asarray(labels, dtype=bool))).sum(), len(stated))


def interval(statistic: Callable[..., float], *columns: ArrayLike, seed: int = 0) -> tuple[float, float]:
    """The 95% bootstrap interval of `statistic(*columns)`, resampling rows: `interval(f1, labels, predictions)`."""
    arrays = [np.asarray(column) for column in columns]
    generator, count = np.random.default_rng(seed), len(arrays[0])
    samples = (generator.integers(count, size=count) for _ in range(RESAMPLES))
    low, high = np.percentile([statistic(*(array[rows] for array in arrays)) for rows in samples], [2.5, 97.5])
    return float(low), float(high)
