"""What every kind of model offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causemine.errors import UsageError
from causemine.records import Relation
from causemine.runtime.folder import Manifest, Task

Scores = dict[str, NDArray[np.float64]]


class Reading(NamedTuple):
    """What a model says of one text. Offsets are into that text; `relations` is None where only scores were asked."""

    score: float
    counterfactual: bool
    relations: tuple[Relation, ...] | None


def calibrated(tasks: Mapping[str, Task], logits: NDArray[np.float32]) -> Scores:
    return {name: task.probabilities(logits[:, column]) for column, (name, task) in enumerate(tasks.items())}


class Model(ABC):
    """Safe to call from several threads. A text's result never depends on the texts beside it."""

    manifest: Manifest
    batch_size = 16  # texts in one thread's piece of work

    @abstractmethod
    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Uncalibrated outputs, (texts, tasks). A text of any length is read whole."""

    def scores(self, texts: Sequence[str]) -> Scores:
        """Each task's calibrated probability for each text."""
        return calibrated(self.manifest.tasks, self.logits(texts))

    def detect(self, texts: Sequence[str], task: str, threshold: float) -> list[Reading]:
        """Each text's score on one task. A model that takes short cuts needs the threshold, to take safe ones."""
        return self.readings(self.scores(texts), task)

    def readings(self, scores: Scores, task: str) -> list[Reading]:
        flags = [False] * len(scores[task])
        if "counterfactual" in scores:
            flags = (scores["counterfactual"] >= self.manifest.tasks["counterfactual"].threshold).tolist()
        return [Reading(score, flag, None) for score, flag in zip(scores[task].tolist(), flags, strict=True)]

    def read(self, texts: Sequence[str], threshold: float) -> list[Reading]:
        """Each text's causal score and relations."""
        raise UsageError("this model scores sentences but finds no spans: use detect, or extract with another model")
