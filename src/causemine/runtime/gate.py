"""The default model: the screener passes a sentence to the encoder only where there may be something to find."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.model import Model, Reading

# In "Damp warps timber" one rare verb is all the evidence, and the encoder costs little: such texts get a lower floor.
SHORT_TEXT = 60
SHORT_TEXT_FLOOR = 1 / 3


class Gated(Model):
    """A sentence that stops at the gate keeps the screener's calibrated score, which is under the threshold."""

    batch_size = 32

    def __init__(self, screener: Model, encoder: Model) -> None:
        self.screener = screener
        self.encoder = encoder
        self.manifest = encoder.manifest
        self.floors = screener.manifest.settings["gate"]

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self.encoder.logits(texts)

    def detect(self, texts: Sequence[str], task: str, threshold: float) -> list[Reading]:
        return self.gate(texts, task, threshold, lambda passed: self.encoder.detect(passed, task, threshold), None)

    def read(self, texts: Sequence[str], threshold: float) -> list[Reading]:
        return self.gate(texts, "causal", threshold, lambda passed: self.encoder.read(passed, threshold), ())

    def gate(
        self,
        texts: Sequence[str],
        task: str,
        threshold: float,
        encode: Callable[[list[str]], list[Reading]],
        no_relations: tuple[()] | None,
    ) -> list[Reading]:
        if not texts:
            return []
        scores = self.screener.scores(texts)
        # Someone who lowers the threshold wants the doubtful sentences too, so the gate opens in proportion.
        openness = min(1.0, threshold / self.manifest.tasks[task].threshold)
        floor_shares = np.array([openness * (SHORT_TEXT_FLOOR if len(text) < SHORT_TEXT else 1) for text in texts])
        signal = "finding" if task == "causal" else task  # unlike "causal", it covers denied relations
        passes = scores[task] >= threshold
        passes |= scores[signal] >= self.floors[signal] * floor_shares
        passes |= scores["counterfactual"] >= self.floors["counterfactual"]
        readings = [Reading(score, False, no_relations) for score in scores[task].tolist()]
        if passed := np.flatnonzero(passes).tolist():
            for index, reading in zip(passed, encode([texts[index] for index in passed]), strict=True):
                readings[index] = reading
        return readings
