"""A model's results on labelled examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causemine.datasets import Example
from causemine.evaluation.metrics import Metrics, f1, interval, measure, weighted_f1
from causemine.evaluation.pairs import PairMetrics, measure_pairs
from causemine.miner import Miner
from causemine.runtime.batching import run_in_order
from causemine.runtime.model import Reading


@dataclass(frozen=True, slots=True)
class Verdict:
    """Intervals are 95% bootstrap intervals. `pairs` is None unless both the labels and the model have spans."""

    task: str
    threshold: float
    sentences: Metrics
    f1_interval: tuple[float, float]
    weighted_f1_interval: tuple[float, float]
    pairs: PairMetrics | None


def judge(miner: Miner, examples: Sequence[Example], task: str) -> Verdict:
    """Each example is scored as one text, as it stands: nothing is split, skipped or linked to its neighbours."""
    threshold = miner.threshold_for(task)
    labels = np.array([example.label for example in examples])
    spans = miner.model.manifest.kind == "extractor" and any(example.relations for example in examples)
    extracted = readings(miner, examples, None) if spans else []
    scored = extracted if spans and task == "causal" else readings(miner, examples, task)
    scores, pairs = np.array([reading.score for reading in scored]), None
    if spans:
        known = [row for row, example in enumerate(examples) if example.relations is not None]
        pairs = measure_pairs(*([source[row].relations or () for row in known] for source in (examples, extracted)))
    return Verdict(
        task,
        threshold,
        measure(labels, scores, threshold),
        interval(f1, labels, scores >= threshold),
        interval(weighted_f1, labels, scores >= threshold),
        pairs,
    )


def readings(miner: Miner, examples: Sequence[Example], task: str | None) -> list[Reading]:
    """Scores for a task, or with no task, relations."""
    model, threshold = miner.model, miner.threshold_for(task or "causal")

    def read(texts: list[str]) -> list[Reading]:
        return model.detect(texts, task, threshold) if task else model.read(texts, threshold)

    texts = (example.text for example in examples)
    return [reading for _, batch in run_in_order(read, texts, model.batch_size, miner.threads) for reading in batch]


def figures(verdict: Verdict) -> dict[str, str]:
    """The verdict as a person reads it, in percent."""
    sentences, pairs = verdict.sentences, verdict.pairs
    lines = {
        "rows": f"{sentences.rows:,} ({sentences.positives:,} positive)",
        "task": f"{verdict.task}, threshold {verdict.threshold:g}",
        "accuracy": percent(sentences.accuracy),
        "precision": percent(sentences.precision),
        "recall": percent(sentences.recall),
        "F1": percent(sentences.f1, verdict.f1_interval),
        "weighted F1": percent(sentences.weighted_f1, verdict.weighted_f1_interval),
    }
    if 0 < sentences.positives < sentences.rows:
        lines |= {"AUROC": percent(sentences.auroc), "AUPRC": percent(sentences.auprc)}
    lines["calibration error"] = f"{sentences.calibration_error:.3f}"
    if pairs:
        lines |= {
            "pair precision": percent(pairs.precision),
            "pair recall": percent(pairs.recall),
            "pair F1": percent(pairs.f1, pairs.f1_interval),
            "exact pair F1": percent(pairs.exact_f1),
            "status right": percent(pairs.status_agreement),
            "sign right": percent(pairs.sign_agreement),
        }
    return lines


def percent(share: float, bounds: tuple[float, float] | None = None) -> str:
    return f"{100 * share:.1f}" + (f" ({100 * bounds[0]:.1f} to {100 * bounds[1]:.1f})" if bounds else "")
