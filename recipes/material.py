"""The texts and labels that the recipes start from, with every dev text kept out of training."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from causemine.datasets import Example, load_dataset, read_labels
from causemine.datasets.spans import listed_relations
from causemine.training.bundled.lessons import Lesson

LABELS = Path(__file__).parent / "labels"
BENCHMARKS = {"fincausal": "fincausal", "counterfactual": "semeval2020"}
SPARE_BELOW = "0c"  # the ids under this, one in 21, are the spare part of the pool

Row = dict[str, Any]


@dataclass
class Material:
    """`folder` is laid out as docs/models.md describes."""

    folder: Path

    @cached_property
    def dev_ids(self) -> dict[str, set[str]]:
        listed = json.loads((self.folder / "distilled/dev_ids.json").read_bytes())
        return {task: set(ids) for task, ids in listed.items()}

    @cached_property
    def benchmark_rows(self) -> dict[str, list[Example]]:
        """Without the texts that the published training files share with their test sets."""
        rows = {}
        for task, name in BENCHMARKS.items():
            dataset = load_dataset(name)
            tested = {text_id(row.text) for row in dataset.test}
            rows[task] = [row for row in (*dataset.train, *dataset.dev) if text_id(row.text) not in tested]
        return rows

    @cached_property
    def held_out(self) -> set[str]:
        written = (row for name in ("dev", "gate") for row in read_labels(LABELS / f"written-{name}.jsonl"))
        return {text_id(example.text) for example in (*self.dev("causal"), *written)}.union(*self.dev_ids.values())

    @cached_property
    def pool(self) -> list[Row]:
        """With the scores and relations of earlier teachers."""
        with gzip.open(self.folder / "labels/pool.jsonl.gz", "rb") as file:
            return [row for row in map(orjson.loads, file) if text_id(row["text"]) not in self.held_out]

    def dev(self, task: str) -> list[Example]:
        if task == "causal":
            return read_labels(self.folder / "labels/dev.jsonl")
        return [example for example in self.benchmark_rows[task] if text_id(example.text) in self.dev_ids[task]]

    def train(self, task: str) -> list[Lesson]:
        if task != "causal":
            return self.unseen(self.benchmark_rows[task], task)
        given, written = (
            read_labels(path) for path in (self.folder / "labels/train.jsonl", LABELS / "written-train.jsonl")
        )
        return self.unseen([*given, *written, *self.relabelled()], task)

    def relabelled(self) -> Iterator[Example]:
        """Pool texts with labels of their own. The file holds ids and offsets, not the texts."""
        labels = {row["id"]: row for row in map(json.loads, (LABELS / "relabelled.jsonl").read_bytes().splitlines())}
        for row in self.pool:
            if label := labels.get(row["id"]):
                relations = listed_relations(row["id"], row["text"], label)
                yield Example(row["text"], bool(label["causal"]), relations=relations)

    def unseen(self, examples: Iterable[Example], task: str) -> list[Lesson]:
        return [Lesson.of(example, task) for example in examples if text_id(example.text) not in self.held_out]

    def spare(self) -> list[str]:
        """Pool texts that no student learns from. They show how well it follows its teachers, and set the gates."""
        return [row["text"] for row in self.pool if row["id"] < SPARE_BELOW]


def text_id(text: str) -> str:
    return hashlib.sha1(text.strip().encode()).hexdigest()[:12]
