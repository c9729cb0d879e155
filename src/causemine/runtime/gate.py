"""The default model: a sentence goes only as deep into the encoder as it takes to be sure of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.extractor import Extractor, Window
from causemine.runtime.folder import Task
from causemine.runtime.model import Model, Reading, calibrated

# In "Damp warps timber" one rare verb is all the evidence, and the encoder costs little: such texts get a lower floor.
SHORT_TEXT = 60
SHORT_TEXT_FLOOR = 1 / 3


@dataclass(frozen=True, slots=True)
class Gate:
    """The screener or an early exit. Under a signal's floor it is sure of "no", and over its ceiling of "yes"."""

    tasks: Mapping[str, Task]
    floors: Mapping[str, float]
    ceilings: Mapping[str, float]

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Gate":
        return cls({name: Task(**task) for name, task in fields["tasks"].items()}, fields["floors"], fields["ceilings"])


class Gated(Model):
    """A sentence that stops at a gate keeps that gate's calibrated score."""

    batch_size = 32

    def __init__(self, screener: Model, encoder: Extractor) -> None:
        self.screener = screener
        self.encoder = encoder
        self.manifest = encoder.manifest
        self.screen = Gate.from_fields(screener.manifest.settings["gate"])
        self.exits = [Gate.from_fields(fields) for fields in encoder.manifest.settings["exits"]]

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self.encoder.logits(texts)

    def detect(self, texts: Sequence[str], task: str, threshold: float) -> list[Reading]:
        readings, unsure = self.sift(texts, task, threshold, spans=False)
        if unsure:
            logits = np.array([self.encoder.highest_logits(windows) for windows in unsure.values()])
            readings.update(zip(unsure, self.readings(calibrated(self.manifest.tasks, logits), task), strict=True))
        return [readings[row] for row in range(len(texts))]

    def read(self, texts: Sequence[str], threshold: float) -> list[Reading]:
        readings, unsure = self.sift(texts, "causal", threshold, spans=True)
        readings |= {row: self.encoder.read_windows(texts[row], windows, threshold) for row, windows in unsure.items()}
        return [readings[row] for row in range(len(texts))]

    def sift(
        self, texts: Sequence[str], task: str, threshold: float, *, spans: bool
    ) -> tuple[dict[int, Reading], dict[int, list[Window]]]:
        """By row: the readings that a gate is sure of, and the other texts' windows as far as they have come."""
        readings: dict[int, Reading] = {}

        def unsettled(gate: Gate, rows: Sequence[int], logits: NDArray[np.float32]) -> list[int]:
            found = self.sure_readings(gate, logits, [len(texts[row]) for row in rows], task, threshold, spans)
            readings.update((row, reading) for row, reading in zip(rows, found, strict=True) if reading)
            return [row for row in rows if row not in readings]

        passed = unsettled(self.screen, range(len(texts)), self.screener.logits(texts)) if texts else []
        windows = {row: self.encoder.windows(texts[row]) for row in passed}
        rows = [row for row in passed if len(windows[row]) == 1]  # a long text's states are never all held at once
        for gate in self.exits:
            if rows:
                windows |= {row: [self.encoder.advance(windows[row][0])] for row in rows}
                rows = unsettled(gate, rows, np.array([windows[row][0].logits for row in rows]))
        return readings, {row: windows[row] for row in passed if row not in readings}

    def sure_readings(
        self, gate: Gate, logits: NDArray[np.float32], lengths: list[int], task: str, threshold: float, spans: bool
    ) -> list[Reading | None]:
        scores, usual = calibrated(gate.tasks, logits), self.manifest.tasks[task].threshold
        # Someone who moves the threshold cares about the doubtful sentences on that side, so the bounds follow it.
        floor_shares = min(1.0, threshold / usual) * np.where(np.array(lengths) < SHORT_TEXT, SHORT_TEXT_FLOOR, 1)
        ceiling = 1 - (1 - gate.ceilings[task]) * min(1.0, (1 - threshold) / (1 - usual))
        signal = "finding" if spans else task  # unlike "causal", it covers denied relations
        sure = (scores[signal] < gate.floors[signal] * floor_shares) & (scores[task] < threshold)
        if not spans:
            sure |= scores[task] > max(ceiling, threshold)
        flags = scores["counterfactual"] > gate.ceilings["counterfactual"]
        sure &= flags | (scores["counterfactual"] < gate.floors["counterfactual"])
        return [
            Reading(score, flag, () if spans else None) if is_sure else None
            for score, flag, is_sure in zip(scores[task].tolist(), flags.tolist(), sure.tolist(), strict=True)
        ]
