"""Spans against those that people labelled, for the bundled model and after `causemine train` on each task."""

import re
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import f1_score

import causemine
from benchmarks.paths.interfaces import run_command
from causemine.datasets import Example, load_dataset
from causemine.evaluation.judge import percent, readings
from causemine.evaluation.metrics import interval
from causemine.records import Relation

DATA = {"fincausal-spans": "FinCausal Task 2 test", "causal-news": "Causal News dev"}
THRESHOLD = 0.01  # both tasks say which texts are causal, and ask only where
TOKEN = re.compile(r"\w+(?:[-.,'’]\w+)*")  # no punctuation: these labels often end in it, and ours never do
OUTSIDE, CAUSE, EFFECT = range(3)


def token_roles(text: str, relation: Relation | None) -> list[int]:
    """These tasks have one span for each role, so a list of causes counts from its first word to its last."""
    starts = np.array([token.start() for token in TOKEN.finditer(text)])
    roles = np.full(len(starts), OUTSIDE)
    for role, spans in ((CAUSE, relation.causes), (EFFECT, relation.effects)) if relation else ():
        if spans:
            roles[(spans[0].start <= starts) & (starts < spans[-1].end)] = role
    return roles.tolist()


def paired(example: Example, found: Sequence[Relation]) -> list[tuple[list[int], list[int]]]:
    """One answer for each labelled relation: the highest-scoring ones, in the order that fits the labels best."""
    gold = [token_roles(example.text, relation) for relation in example.relations or ()]
    ranked: list[Relation | None] = [*sorted(found, key=lambda relation: -relation.score)] or [None]
    answers = [token_roles(example.text, ranked[number % len(ranked)]) for number in range(len(gold))]
    best = max(permutations(answers), key=lambda order: np.equal(gold, order).sum())
    return list(zip(gold, best, strict=True))


def scores(model: str | Path, examples: Sequence[Example]) -> str:
    found = readings(causemine.load(model, threshold=THRESHOLD), examples, None)
    rows = [row for pair in zip(examples, found, strict=True) for row in paired(pair[0], pair[1].relations or ())]
    gold, answers = (np.concatenate(side) for side in zip(*rows, strict=True))
    exact = np.array([wanted == given for wanted, given in rows])
    token_f1 = f1_score(gold, answers, average="weighted")
    return f"{len(rows)} | {percent(token_f1)} | {percent(exact.mean(), interval(np.mean, exact))}"


if __name__ == "__main__":
    print("| Data | Model | Relations | Token F1 | Exact match |\n|---|---|--:|--:|--:|")
    for name, title in DATA.items():
        causal = [example for example in load_dataset(name).test if example.relations]
        print(f"| {title} | bundled | {scores('default', causal)} |", flush=True)
        with TemporaryDirectory() as folder:
            minutes = run_command("train", name, "-o", folder).seconds / 60
            print(f"| {title} | after `train {name}`, {minutes:.0f} min | {scores(folder, causal)} |", flush=True)
