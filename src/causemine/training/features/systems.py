"""The marker look-up (MCC), and linear SVMs over the feature sets KLD, LS, CONN and LS-inter."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import FeatureHasher
from sklearn.svm import LinearSVC

from causemine.datasets import Dataset, Example
from causemine.evaluation.metrics import f1
from causemine.training.features.lexical import Features, interactions, lexical_features

Scorer = Callable[[Sequence[Example]], NDArray[np.floating]]  # above zero means causal

DIVERGENCE_CAP = 10.0
HASHED_FEATURES = 2**21
COSTS = (0.003, 0.03, 0.3)


def fit_system(system: str, dataset: Dataset, seed: int) -> tuple[Scorer, dict[str, Any]]:
    """`system` is "mcc" or feature sets joined by "+". Gives its scorer and the settings chosen on dev."""
    if system == "mcc":
        return _most_common_class(dataset.train), {}
    sets = system.split("+")
    divergences = marker_divergences(dataset.train)

    def describe(examples: Sequence[Example]) -> Iterator[Features]:
        lexical = lexical_features(examples) if "ls" in sets else [{}] * len(examples)
        for example, features in zip(examples, lexical, strict=True):
            yield {
                **features,
                **(interactions(features) if "inter" in sets else {}),
                **(divergences.get(marker_of(example), {}) if "kld" in sets else {}),
                **({f"connective {marker_of(example)}": 1.0} if "conn" in sets else {}),
            }

    hasher = FeatureHasher(HASHED_FEATURES)
    train, dev = hasher.transform(describe(dataset.train)), hasher.transform(describe(dataset.dev))
    train_labels, dev_labels = ([example.label for example in part] for part in (dataset.train, dataset.dev))
    machines = (
        LinearSVC(C=cost, class_weight=weights, dual=True, tol=0.1, random_state=seed).fit(train, train_labels)
        for cost, weights in product(COSTS, (None, "balanced"))
    )
    best = max(machines, key=lambda machine: f1(dev_labels, machine.predict(dev)))
    settings = {"cost": best.C, "class_weight": best.class_weight}
    return lambda examples: best.decision_function(hasher.transform(describe(examples))), settings


def marker_of(example: Example) -> str:
    return example.marker_text.lower()


def _most_common_class(train: Sequence[Example]) -> Scorer:
    counts = Counter((marker_of(example), example.label) for example in train)

    def log_odds(marker: str) -> float:
        return math.log((counts[marker, True] + 1) / (counts[marker, False] + 1.5))  # a tie is non-causal

    return lambda examples: np.array([log_odds(marker_of(example)) for example in examples])


def marker_divergences(train: Sequence[Example]) -> dict[str, Features]:
    """For each marker and class: how far its add-one-smoothed rate in that class is from its rate in the rest."""
    counts = Counter((marker_of(example), example.label) for example in train)
    sizes = Counter(example.label for example in train)
    features = {}
    for marker in {marker for marker, _ in counts}:
        causal, rest = ((counts[marker, label] + 1) / (sizes[label] + 2) for label in (True, False))
        features[marker] = {"kld causal": signed_divergence(causal, rest), "kld rest": signed_divergence(rest, causal)}
    return features


def signed_divergence(rate: float, other: float) -> float:
    divergence = rate * math.log(rate / other) + (1 - rate) * math.log((1 - rate) / (1 - other))
    return math.copysign(min(divergence, DIVERGENCE_CAP), rate - other)
