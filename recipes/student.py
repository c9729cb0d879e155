"""Distil the teachers' scores into a small encoder, pruning it between rounds."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from causemine.runtime.folder import TOKENIZER
from causemine.runtime.graphs import Weights
from causemine.training.bundled.lessons import Encoded
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import Schedule, fit
from recipes.pretrained import Saved
from recipes.pruning import prune
from recipes.scoring import Scored

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
EXITS = (2, 4, 7)
BATCH = 768
DROPOUT = 0.05
TASK_WEIGHTS = (2.0, 3.0, 4.0)
WORD_RATE_SHARE = 0.3  # words that the texts lack keep their pretrained vectors, so the others must stay near theirs
PRUNING_BATCHES, PRUNING_BATCH = 40, 64


class Round(NamedTuple):
    """The heads and feed-forward units that each layer keeps, and how long and fast it then learns."""

    heads: int
    units: int
    epochs: float
    rate: float


ROUNDS = (Round(12, 1536, 2, 4e-4), Round(12, 512, 4, 4e-4), Round(8, 512, 4, 3e-4))
# For a student that is already trained: one round in its own shape.
FURTHER = Round(8, 512, 1.4, 4e-4)
KEPT = 0.7  # of the change in each weight of such a student: staying near the start does better on dev


def part_way(before: Weights, after: Weights) -> Weights:
    return {name: old + KEPT * (after[name] - old) for name, old in before.items()}


def pruned(weights: Weights, items: Sequence[Encoded], plan: Round) -> Weights:
    network = ExtractorNetwork(weights)
    if all(layer.heads <= plan.heads and layer.expand.out_features <= plan.units for layer in network.layers):
        return weights
    generator = random.Random(0)
    batches = (
        sorted(generator.choices(items, k=PRUNING_BATCH), key=lambda item: len(item.ids))
        for _ in range(PRUNING_BATCHES)
    )
    return prune(network, batches, plan.heads, plan.units)


def distil(start: Saved, items: Sequence[Encoded], spare: Sequence[Encoded], plan: Round, output: Path) -> Saved:
    network = ExtractorNetwork(pruned(start.weights(), items, plan), DROPOUT)
    fit(
        network,
        items,
        [len(item.ids) for item in items],
        lambda batch: network.loss(batch, TASK_WEIGHTS),
        lambda: -network.mean_loss(spare, BATCH),
        Schedule(plan.epochs, plan.rate, min(BATCH, len(items) // 20), weight_decay=0.03, warmup=0.04),
        seed=plan.heads + plan.units,
        rates={("words",): WORD_RATE_SHARE * plan.rate},
        title=output.name,
    )
    return start.with_weights(network.weights(), output)


def scored_items(scores: Path, student: Saved) -> list[list[Encoded]]:
    return [Scored.load(scores / f"{part}.safetensors").items(student.windower()) for part in ("train", "spare")]


def train_further(scores: Path, start: Saved, output: Path) -> Saved:
    items, spare = scored_items(scores, start)
    trained = distil(start, items, spare, FURTHER, output)
    return start.with_weights(part_way(start.weights(), trained.weights()), output)


def run_rounds(scores: Path, output: Path, encoder: str = ENCODER, rounds: Sequence[Round] = ROUNDS) -> Saved:
    """Each round leaves a folder in `output`, and is skipped if that is there."""
    saved = Saved.start(encoder, output / "round-0", 0, EXITS)
    items, spare = scored_items(scores, saved)
    for number, plan in enumerate(rounds, 1):
        folder = output / f"round-{number}"
        saved = Saved(folder) if (folder / TOKENIZER).exists() else distil(saved, items, spare, plan, folder)
    return saved


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="the output of recipes.scoring")
    parser.add_argument("output", type=Path, help="a folder")
    parser.add_argument("--start", type=Path, help="a trained student's folder; by default the pretrained encoder")
    options = parser.parse_args()
    if options.start:
        train_further(options.scores, Saved(options.start), options.output)
    else:
        print("The student is in", run_rounds(options.scores, options.output).folder)
