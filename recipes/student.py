"""Distil the teachers' scores into a small encoder, pruning it between rounds."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from causemine.runtime.folder import TOKENIZER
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


def distil(start: Saved, items: Sequence[Encoded], spare: Sequence[Encoded], plan: Round, output: Path) -> Saved:
    generator = random.Random(0)
    batches = (
        sorted(generator.choices(items, k=PRUNING_BATCH), key=lambda item: len(item.ids))
        for _ in range(PRUNING_BATCHES)
    )
    network = ExtractorNetwork(prune(ExtractorNetwork(start.weights()), batches, plan.heads, plan.units), DROPOUT)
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


def run_rounds(scores: Path, output: Path, encoder: str = ENCODER, rounds: Sequence[Round] = ROUNDS) -> Saved:
    """Each round leaves a folder in `output`, and is skipped if that is there."""
    saved = Saved.start(encoder, output / "round-0", 0, EXITS)
    items, spare = (Scored.load(scores / f"{part}.safetensors").items(saved.windower()) for part in ("train", "spare"))
    for number, plan in enumerate(rounds, 1):
        folder = output / f"round-{number}"
        saved = Saved(folder) if (folder / TOKENIZER).exists() else distil(saved, items, spare, plan, folder)
    return saved


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="the output of recipes.scoring")
    parser.add_argument("output", type=Path, help="a folder")
    options = parser.parse_args()
    print("The student is in", run_rounds(options.scores, options.output).folder)
