"""Calibrate the screener and the early exits, and find where each may be taken at its word."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.extractor import Extractor
from causemine.runtime.folder import Task
from causemine.runtime.gate import Gate
from causemine.runtime.model import calibrated

# The share of the whole encoder's positives that one gate may lose, and of extra ones that it may add.
# These are the highest that cost no F1 on dev.
GATE_ERRORS = {"causal": 0.01, "finding": 0.01, "fincausal": 0.004, "counterfactual": 0.004}


def trace(extractor: Extractor, texts: Sequence[str]) -> tuple[NDArray[np.float32], dict[str, NDArray[np.bool_]]]:
    """For each text's first window: its logits at the exits (exits, texts, outputs), and the encoder's verdicts."""
    tasks, early, last, findings = extractor.manifest.tasks, [], [], []
    for text in texts:
        window = extractor.windows(text)[0]
        *exits, logits = [(window := extractor.advance(window)).logits for _ in extractor.stages]
        early.append(exits)
        last.append(logits)
        findings.append(bool(extractor.read_windows(text, [window], tasks["causal"].threshold).relations))
    verdicts = {task: scores >= tasks[task].threshold for task, scores in calibrated(tasks, np.array(last)).items()}
    return np.array(early).swapaxes(0, 1), verdicts | {"finding": np.array(findings)}


def fit_gate(
    tasks: Mapping[str, Task], logits: NDArray[np.float32], wanted: Mapping[str, NDArray[np.bool_]], hard: int
) -> Gate:
    """The first `hard` texts are rare kinds of relation. They count apart, or they would bear every loss."""
    floors, ceilings = {}, {}
    for signal, scores in calibrated(tasks, logits).items():
        share, yes = GATE_ERRORS[signal], wanted[signal]
        groups = (np.sort(scores[:end][yes[:end]]) for end in (hard, None))
        floors[signal] = min(
            (float(group[int(share * len(group))]) for group in groups if share * len(group) >= 1), default=0.0
        )
        negatives, errors = np.sort(scores[~yes])[::-1], int(share * yes.sum())
        ceilings[signal] = max(0.5, float(negatives[errors])) if errors < len(negatives) else 1.0
    return Gate(tasks, floors, ceilings)
