"""Fine-tune the student on new labels for its weak kinds, rehearsing all that it was distilled from."""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.numpy import save_file

from causemine.runtime.folder import TOKENIZER
from causemine.runtime.tokens import Windower
from causemine.training.bundled.lessons import TASKS, Lesson, encode
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import Schedule, fit
from recipes.material import Material
from recipes.student import MAX_TOKENS, read_student

SCHEDULE = Schedule(epochs=1, learning_rate=8e-5, batch_size=32, warmup=0.05)
KEPT = 0.7  # of the change in each weight: staying near the student does better on real text
# Passes over each source. The pool's share keeps the many plain negatives that the new labels lack.
PASSES = {
    "written": 3,
    "relabelled": 2,
    "causal": 1,
    "counterfactual": 0.6,
    "fincausal": 0.2,
    "pool": 0.04,
    "pool with relations": 0.06,
}


def mixture(material: Material, seed: int) -> list[Lesson]:
    pool = material.pool()
    scored = {lesson.text: lesson for lesson in pool}
    sources = {
        "written": material.written(),
        "relabelled": material.relabelled(),
        "pool": pool,
        "pool with relations": [lesson for lesson in pool if lesson.relations],
        **{task: [with_teacher(lesson, scored.get(lesson.text)) for lesson in material.train(task)] for task in TASKS},
    }
    generator, lessons = random.Random(seed), []
    for name, passes in PASSES.items():
        lessons += sources[name] * int(passes) + generator.sample(sources[name], round(passes % 1 * len(sources[name])))
    return lessons


def with_teacher(lesson: Lesson, scored: Lesson | None) -> Lesson:
    """A labelled text also teaches whatever else the teachers said of it."""
    if scored is None:
        return lesson
    relations = scored.relations if lesson.relations is None else lesson.relations
    return replace(lesson, targets={**scored.targets, **lesson.targets}, relations=relations)


def refine(material: Material, output: Path, seed: int = 0) -> None:
    student = material.folder / "distilled"
    windower = Windower(student / TOKENIZER, MAX_TOKENS)
    items = [item for lesson in mixture(material, seed) for item in encode(lesson, windower)]
    torch.manual_seed(seed)
    start = read_student(student)
    network = ExtractorNetwork(start)
    checkpoint = output.with_suffix(".checkpoint")
    lengths = [len(item.ids) for item in items]
    # One pass with a falling rate: the last weights are the ones to keep, so there is nothing to choose on dev.
    fit(network, items, lengths, network.loss, lambda: 0.0, SCHEDULE, seed=seed, checkpoint=checkpoint)
    save_file({name: start[name] + KEPT * (end - start[name]) for name, end in network.weights().items()}, output)
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder with labels/ and distilled/")
    parser.add_argument("output", type=Path, help="a .safetensors file")
    arguments = parser.parse_args()
    refine(Material(arguments.material), arguments.output)
