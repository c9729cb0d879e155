"""Accuracy against speed on SemEval-2020, the one test set that every peer has been trained for. Linux only."""

import argparse
import os
import random
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import causemine
from benchmarks import baseline
from causemine.datasets import Dataset, load_dataset
from causemine.evaluation.calibration import best_threshold
from causemine.evaluation.judge import percent
from causemine.evaluation.metrics import f1, interval
from causemine.runtime.loading import load_folder
from causemine.training.classifier import build
from causemine.training.export import export
from causemine.training.papers.experiments import SEMEVAL, Experiment
from causemine.training.papers.protocols import recipe_for
from causemine.training.papers.results import Results

RESULTS = Results(Path(__file__).parent.parent / "docs/results", "short")
CUES = re.compile(r"\b(?:(?:would|could|might|should)(?:n['’]t| not| never)?(?: have|['’]ve)|wish|if only)\b", re.I)
SLOW_SAMPLE = 600  # the sentences on which the neural peers are timed

Decide = Callable[[list[str]], Sequence[bool]]


class Point(NamedTuple):
    f1: float
    f1_interval: tuple[float, float]
    rate: float


def measured(decide: Decide, dataset: Dataset) -> Point:
    texts, labels = [row.text for row in dataset.test], [row.label for row in dataset.test]
    decide(texts[:2])
    began = time.perf_counter()
    verdicts = np.array(decide(texts))
    rate = len(texts) / (time.perf_counter() - began)
    return Point(f1(labels, verdicts), interval(f1, labels, verdicts), rate)


def tf_idf(dataset: Dataset) -> Decide:
    words = TfidfVectorizer(ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    model = make_pipeline(words, LogisticRegression(C=10, class_weight="balanced"))
    model.fit([row.text for row in dataset.train], [row.label for row in dataset.train])
    dev = model.predict_proba([row.text for row in dataset.dev])[:, 1]
    threshold = best_threshold([row.label for row in dataset.dev], dev)
    return lambda texts: model.predict_proba(texts)[:, 1] >= threshold


def bundled(name: str) -> Decide:
    miner = causemine.load(name, threads=1)
    return lambda texts: [
        row.causal for row in miner.detect_many(texts, task="counterfactual", keep_all=True, split=False)
    ]


def mcdn_rate(dataset: Dataset, texts: list[str]) -> float:
    """As `causemine train` exports it. Untrained weights cost the same."""
    recipe = replace(recipe_for(Experiment(SEMEVAL, "mcdn"), "short"), vectors="train")
    with TemporaryDirectory() as folder:
        untrained = build(replace(dataset, train=dataset.train[:500]), recipe, Path(folder), 0)
        export(untrained, Path(folder, "model"), dataset.task)
        model = load_folder(Path(folder, "model"))
    began = time.perf_counter()
    model.logits(texts)
    return len(texts) / (time.perf_counter() - began)


def reproduced(system: str, rate: float) -> Point:
    run = RESULTS.of(Experiment(SEMEVAL, system))[0]
    return Point(run["test"]["f1"], run["f1_interval"], rate)


def plot(points: dict[str, Point], path: Path) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for place, (name, (score, (low, high), rate)) in enumerate(sorted(points.items(), key=lambda pair: pair[1].rate)):
        colour = "C0" if name.startswith("causemine") else "0.4"
        axes.errorbar(rate, 100 * score, [[100 * (score - low)], [100 * (high - score)]], fmt="o", color=colour)
        end, gap = (low, -11) if place % 2 else (high, 4)  # neighbours' labels go on opposite sides
        axes.annotate(name, (rate, 100 * end), (0, gap), textcoords="offset points", ha="center", color=colour, size=9)
    axes.set(xscale="log", xlabel="Sentences a second on one core", ylabel="F1 on SemEval-2020")
    axes.margins(0.1)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path, help="a .png file to write")
    output = parser.parse_args().plot
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    semeval = load_dataset(SEMEVAL)
    sample = [row.text for row in random.Random(0).sample(list(semeval.test), SLOW_SAMPLE)]
    found = {
        "causemine": measured(bundled("default"), semeval),
        "causemine --fast": measured(bundled("fast"), semeval),
        "BERT-base": reproduced("bert", baseline.int8_rate(sample, 1)),
        "DistilBERT": reproduced("distilbert", baseline.int8_rate(sample, 1, layers=6)),
        "MCDN": reproduced("mcdn", mcdn_rate(semeval, sample)),
        "TF-IDF": measured(tf_idf(semeval), semeval),
        "Cue regex": measured(lambda texts: [bool(CUES.search(text)) for text in texts], semeval),
    }
    print("| System | F1 | Sentences/s | Against BERT-base |\n|---|---|--:|--:|")
    for label, point in found.items():
        ratio = point.rate / found["BERT-base"].rate
        print(f"| {label} | {percent(point.f1, point.f1_interval)} | {point.rate:,.0f} | {ratio:,.1f}x |")
    plot(found, output)
