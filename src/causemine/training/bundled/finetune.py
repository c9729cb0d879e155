"""Fine-tune an extractor on a user's labels, without its forgetting what they do not speak of."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from causemine.datasets import Dataset, Example
from causemine.errors import UsageError
from causemine.evaluation.calibration import platt
from causemine.runtime.extractor import Extractor
from causemine.runtime.folder import TOKENIZER, Task
from causemine.runtime.graphs import read_weights
from causemine.runtime.loading import find_folder, load_folder
from causemine.training.bundled.export import seal, write_networks
from causemine.training.bundled.lessons import TASKS, Encoded, Lesson, encode
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import Outcome, Schedule, fit

REHEARSAL = Path(__file__).with_name("rehearsal.txt")
SCHEDULE = Schedule(epochs=4, learning_rate=1e-4, batch_size=16, warmup=0.1, patience=2)
FROZEN_LAYERS = 4  # the lowest layers hold general knowledge, and skipping them saves a quarter of the time
REHEARSED_SHARE = 0.2
FEWEST_TO_CALIBRATE = 5  # dev rows of each class


def finetune(
    dataset: Dataset, folder: Path, *, seed: int, base: str | Path = "default", checkpoint: Path | None = None
) -> Outcome:
    """Write the networks and manifest into `folder`."""
    source = find_folder(base)
    teacher = load_folder(source)
    if not isinstance(teacher, Extractor):
        raise UsageError(f"{base} cannot be fine-tuned: only a model that finds spans can. Use --architecture")

    def encoded(lessons: Sequence[Lesson]) -> list[Encoded]:
        return [item for lesson in lessons for item in encode(lesson, teacher.windower)]

    items = encoded([lesson_for(example, dataset.task, teacher) for example in dataset.train])
    rehearsed = encoded([own_view(text, teacher) for text in REHEARSAL.read_text(encoding="utf-8").splitlines()])
    items += rehearsed * max(1, round(REHEARSED_SHARE * len(items) / len(rehearsed)))
    dev = encoded([Lesson.of(example, dataset.task) for example in dataset.dev])

    torch.manual_seed(seed)
    # The early exits were fitted to the old notion of causal, so the new model has none.
    weights = {name: values for name, values in read_weights(*teacher.files).items() if not name.startswith("exits.")}
    network = ExtractorNetwork(weights)
    for frozen in (network.words, network.positions, network.norm, *network.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    outcome = fit(
        network,
        items,
        [len(item.ids) for item in items],
        network.loss,
        lambda: -network.mean_loss(dev, 2 * SCHEDULE.batch_size),
        SCHEDULE,
        seed=seed,
        checkpoint=checkpoint,
        fingerprint=dataset.fingerprint(),
        title="fine-tuning",
    )
    write_networks(folder, network.weights(), source / TOKENIZER)
    tasks = dict(teacher.manifest.tasks)
    tasks[dataset.task] = recalibrated(folder, dataset) or tasks[dataset.task]
    seal(folder, network.weights(), tasks, teacher.cue_task)
    return outcome


def own_view(text: str, teacher: Extractor) -> Lesson:
    """What the model says now, as a lesson. The scores are uncalibrated, so its calibration stays valid."""
    windows = list(map(teacher.finish, teacher.windows(text)))
    scores = Task().probabilities(teacher.highest_logits(windows)).tolist()
    relations = teacher.read_windows(text, windows, teacher.manifest.tasks["causal"].threshold).relations
    return Lesson(text, dict(zip(TASKS, scores, strict=True)), relations)


def lesson_for(example: Example, task: str, teacher: Extractor) -> Lesson:
    """The user's label, and the model's own view of everything else."""
    view = own_view(example.text, teacher)
    targets = {**view.targets, task: float(example.label)}
    if example.relations is not None:
        holds = any(relation.status != "denied" for relation in example.relations)
        return Lesson(example.text, {**targets, "causal": float(holds)}, example.relations)
    missed = task == "causal" and example.label and not view.relations
    return replace(view, targets=targets, relations=None if missed else view.relations)


def recalibrated(folder: Path, dataset: Dataset) -> Task | None:
    labels = [example.label for example in dataset.dev]
    if min(sum(labels), len(labels) - sum(labels)) < FEWEST_TO_CALIBRATE:
        return None
    logits = load_folder(folder).logits([example.text for example in dataset.dev])
    return platt(labels, logits[:, TASKS.index(dataset.task)])
