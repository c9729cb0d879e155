"""The saved outputs that the recipes start from: model-made labels, the teacher-scored pool and the student."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from causemine.datasets import Example, load_dataset, read_labels
from causemine.records import Relation, Span
from causemine.training.bundled.lessons import TASKS, Lesson

LABELS = Path(__file__).parent / "labels"
BENCHMARKS = {"fincausal": "fincausal", "counterfactual": "semeval2020"}


@dataclass
class Material:
    """`folder` holds labels/ and distilled/, as docs/recipes.md describes them."""

    folder: Path

    @cached_property
    def dev_ids(self) -> dict[str, set[str]]:
        """The benchmark rows that the student and its teachers never trained on."""
        listed = json.loads((self.folder / "distilled/dev_ids.json").read_bytes())
        return {task: set(ids) for task, ids in listed.items()}

    @cached_property
    def benchmark_rows(self) -> dict[str, list[Example]]:
        datasets = {task: load_dataset(name) for task, name in BENCHMARKS.items()}
        return {task: [*dataset.train, *dataset.dev] for task, dataset in datasets.items()}

    @cached_property
    def held_out(self) -> set[str]:
        dev = (*self.dev("causal"), *read_labels(LABELS / "written-dev.jsonl"))
        return {text_id(example.text) for example in dev}.union(*self.dev_ids.values())

    def dev(self, task: str) -> list[Example]:
        if task == "causal":
            return read_labels(self.folder / "labels/dev.jsonl")
        return [example for example in self.benchmark_rows[task] if text_id(example.text) in self.dev_ids[task]]

    def train(self, task: str) -> list[Lesson]:
        rows = read_labels(self.folder / "labels/train.jsonl") if task == "causal" else self.benchmark_rows[task]
        return self.unseen(Lesson.of(example, task) for example in rows)

    def written(self) -> list[Lesson]:
        return self.unseen(Lesson.of(example, "causal") for example in read_labels(LABELS / "written-train.jsonl"))

    def relabelled(self) -> list[Lesson]:
        """Pool texts that the teacher found hard, labelled afresh. The file holds ids and offsets, not the texts."""
        labels = {row["id"]: row for row in map(json.loads, (LABELS / "relabelled.jsonl").read_bytes().splitlines())}
        rows = (row | labels[row["id"]] for row in self.pool_rows() if row["id"] in labels)
        return self.unseen(map(pool_lesson, rows))

    def pool(self) -> list[Lesson]:
        return self.unseen(map(pool_lesson, self.pool_rows()))

    def pool_rows(self) -> Iterator[dict[str, Any]]:
        with gzip.open(self.folder / "labels/pool.jsonl.gz", "rb") as file:
            yield from map(json.loads, file)

    def unseen(self, lessons: Iterable[Lesson]) -> list[Lesson]:
        return [lesson for lesson in lessons if text_id(lesson.text) not in self.held_out]


def text_id(text: str) -> str:
    return hashlib.sha1(text.strip().encode()).hexdigest()[:12]


def pool_lesson(row: dict[str, Any]) -> Lesson:
    return Lesson(row["text"], {task: float(row[task]) for task in TASKS}, tuple(scored_relations(row)))


def scored_relations(row: dict[str, Any]) -> Iterator[Relation]:
    def span(bounds: list[int]) -> Span:
        return Span(bounds[0], bounds[1], row["text"][bounds[0] : bounds[1]])

    for found in row["relations"]:
        causes, effects = tuple(map(span, found["causes"])), tuple(map(span, found["effects"]))
        cue = span(found["cue"]) if found["cue"] else None
        yield Relation(cue, causes, effects, found["status"], found["sign"], found.get("score", 1.0))
