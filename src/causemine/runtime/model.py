"""What every kind of model offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.folder import Manifest

Scores = dict[str, NDArray[np.float64]]


class Model(ABC):
    """Safe to call from several threads. A text's result never depends on the texts beside it."""

    manifest: Manifest
    batch_size = 16  # texts in one thread's piece of work

    @abstractmethod
    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Uncalibrated outputs, (texts, tasks). A text of any length is read whole."""

    def scores(self, texts: Sequence[str]) -> Scores:
        """Each task's calibrated probability for each text."""
        return self.calibrated(self.logits(texts))

    def calibrated(self, logits: NDArray[np.float32]) -> Scores:
        tasks = self.manifest.tasks.items()
        return {name: task.probabilities(logits[:, column]) for column, (name, task) in enumerate(tasks)}
