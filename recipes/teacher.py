"""Fine-tune a large encoder on every labelled set. It then scores the texts that students learn from."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from causemine.runtime.graphs import Weights, depth
from causemine.training.bundled.lessons import TASKS, Lesson, encode
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import Schedule, fit
from recipes.material import Material
from recipes.pretrained import Saved

ENCODER = "FacebookAI/roberta-large"
# Dev loss rises with a teacher's confidence while its F1 still improves, so only the last weights are judged.
SCHEDULE = Schedule(epochs=3, learning_rate=3e-5, batch_size=128, warmup=0.1, evaluate_every=sys.maxsize)
HEADS = ("sentence", "cue", "distance", "tag", "kinds")  # prefixes of their weights' names
HEAD_RATE = 1.5e-4
TAGGER_DEPTH = 3
DROPOUT = 0.1
# A relation brings a loss for each of its tokens, so the tasks that have only a verdict are weighted up.
TASK_WEIGHTS = (1.5, 3.0, 3.0)


def with_pretrained_tagger(weights: Weights) -> Weights:
    """The encoder's top layers become the tagger: on dev, that did better than new layers above them."""
    moved = {name: values for name, values in weights.items() if not name.startswith("tagger")}
    for number, layer in enumerate(range(1, depth(weights))[-TAGGER_DEPTH:]):
        moved = {name.replace(f"layers.{layer}.", f"tagger{number}."): values for name, values in moved.items()}
    return moved | {"distance.weight": 0.3 * weights["distance.weight"]}  # so as not to drown what they know


def teach(material: Material, start: Saved, output: Path, seed: int, schedule: Schedule = SCHEDULE) -> Saved:
    windower = start.windower()
    items = [item for task in TASKS for lesson in material.train(task) for item in encode(lesson, windower)]
    dev = [item for task in TASKS for row in material.dev(task) for item in encode(Lesson.of(row, task), windower)]
    network = ExtractorNetwork(with_pretrained_tagger(start.weights()), DROPOUT, start.heads())
    fit(
        network,
        items,
        [len(item.ids) for item in items],
        lambda batch: network.loss(batch, TASK_WEIGHTS),
        lambda: -network.mean_loss(dev, 256),
        schedule,
        seed=seed,
        rates={HEADS: HEAD_RATE},
        title="teacher",
    )
    return start.with_weights(network.weights(), output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("output", type=Path, help="a folder")
    parser.add_argument("--encoder", default=ENCODER, help="a BERT or RoBERTa encoder's name or folder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        untrained = Saved.start(options.encoder, Path(scratch), options.seed)
        teach(Material(options.material), untrained, options.output, options.seed)
