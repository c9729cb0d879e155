"""Runs one experiment with one seed, and keeps what the tables need in a small JSON file."""

import random
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from causemine.datasets import Dataset, load_dataset
from causemine.errors import CausemineError, UsageError, needs_extra
from causemine.evaluation.calibration import best_threshold
from causemine.evaluation.metrics import f1, interval, measure, weighted_f1
from causemine.files import write_errors
from causemine.training.classifier import build, train
from causemine.training.loop import mixed_precision, training_device
from causemine.training.papers import probes
from causemine.training.papers.experiments import ALTLEX, BOOTSTRAPPED, ENCODERS, Experiment, Protocol
from causemine.training.papers.protocols import recipe_for
from causemine.training.papers.results import Result, Results
from causemine.training.recipe import WORD_NETWORKS

if TYPE_CHECKING:
    from causemine.training.features.systems import Scorer


def run_missing(
    experiments: Iterable[Experiment], results: Results, seeds: int, patterns: Sequence[str], say: Callable[[str], None]
) -> int:
    """Run what matches a pattern and has no result yet, one seed of everything first. Gives the number that failed."""
    unique = list(dict.fromkeys(experiments))
    chosen = [one for one in unique if any(fnmatchcase(one.name, pattern) for pattern in patterns)]
    if unique and not chosen:
        raise UsageError(f"--only matches none of these experiments: {', '.join(one.name for one in unique)}")
    with write_errors(results.folder):  # before hours of training
        results.folder.mkdir(parents=True, exist_ok=True)
    failed = set()
    for seed, experiment in product(range(seeds), chosen):
        if experiment not in failed and not results.path(experiment, seed).exists():
            say(f"Running {experiment.name}, seed {seed}")
            try:
                run(experiment, seed, results)
            except CausemineError as error:  # such as weights or vectors that cannot be had
                say(f"{experiment.name} was not run: {error}")
                failed.add(experiment)
    return len(failed)


def run(experiment: Experiment, seed: int, results: Results) -> None:
    """A killed run resumes from the checkpoint that lies beside where its result will be."""
    work = results.path(experiment, seed).with_suffix(".unfinished")
    dataset = load_dataset(experiment.dataset)
    if experiment.share < 1:
        size = round(experiment.share * len(dataset.train))
        dataset = replace(dataset, train=random.Random(seed).sample(dataset.train, size))
    if experiment.system in (*WORD_NETWORKS, *ENCODERS):
        result = _run_network(experiment, results.protocol, seed, dataset, work)
    else:
        with needs_extra("features"):
            from causemine.training.features.systems import fit_system

            scorer, settings = fit_system(experiment.system, dataset, seed)
        result = {"settings": settings, **_scored(experiment, dataset, scorer)}
    results.save(experiment, seed, result)
    shutil.rmtree(work, ignore_errors=True)


def _run_network(experiment: Experiment, protocol: Protocol, seed: int, dataset: Dataset, work: Path) -> Result:
    recipe = recipe_for(experiment, protocol)
    trained = train(build(dataset, recipe, work, seed), dataset, seed, f"{experiment.name}, seed {seed}")
    with mixed_precision():
        result = _scored(experiment, dataset, trained.logits)
    outcome = trained.outcome
    stepping_seconds = outcome.seconds - len(outcome.history) * result["dev_seconds"]
    return {
        "settings": asdict(recipe) | {"alpha": trained.alpha},
        "device": torch.cuda.get_device_name() if training_device().type == "cuda" else "cpu",
        "parameters": sum(parameter.numel() for parameter in trained.network.parameters()),
        "training": asdict(outcome),
        "epoch_seconds": stepping_seconds / (outcome.steps * recipe.schedule.batch_size) * len(dataset.train),
        **result,
    }


def _scored(experiment: Experiment, dataset: Dataset, scorer: "Scorer") -> Result:
    result: Result = {}
    logits, labels = {}, {}
    for part, examples in (("dev", dataset.dev), ("test", dataset.test)):
        started = time.monotonic()
        logits[part], labels[part] = scorer(examples), [example.label for example in examples]
        result[f"{part}_seconds"] = time.monotonic() - started
        result[part] = asdict(measure(labels[part], probes.probabilities(logits[part])))
    dev, test = probes.probabilities(logits["dev"]), probes.probabilities(logits["test"])
    threshold = best_threshold(labels["dev"], dev)
    result["f1_interval"] = interval(f1, labels["test"], test >= 0.5)
    result["weighted_f1_interval"] = interval(weighted_f1, labels["test"], test >= 0.5)
    result["dev_threshold"] = threshold
    result["test_at_dev_threshold"] = asdict(measure(labels["test"], test, threshold))
    if experiment.dataset in (ALTLEX, BOOTSTRAPPED):
        result["cases"] = test[list(probes.CASE_ROWS)].tolist()
        if experiment.system in ("mcdn", "bert") and experiment == Experiment(experiment.dataset, experiment.system):
            result["markers"] = probes.errors_by_marker(dataset, test >= 0.5)
            corpus = probes.zero_shot_corpus()
            gold, scores = [example.label for example in corpus], probes.probabilities(scorer(corpus))
            result["zero_shot"] = asdict(measure(gold, scores))
            result["zero_shot_f1_interval"] = interval(f1, gold, scores >= 0.5)
    return result
