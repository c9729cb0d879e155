"""Without a GPU: fine-tune a finished student on the labels, and give it early exits."""

import argparse
import random
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.numpy import load_file
from tokenizers import Tokenizer
from transformers import AutoModel

from causemine.datasets.spans import listed_relations
from causemine.runtime.folder import TOKENIZER
from causemine.runtime.graphs import ENCODER_HEADS
from causemine.training.bundled.lessons import TASKS, Lesson, encode
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import Schedule, fit
from recipes.material import SPARE_BELOW, Material, Row
from recipes.pretrained import Saved, encoder_weights, new_heads
from recipes.student import EXITS

SCHEDULE = Schedule(epochs=1, learning_rate=1.2e-4)
EXIT_RATE = 1e-3
KEPT = 0.7  # of the change in each weight: staying near the start does better on dev
# Beside one pass over the causal labels. The pool keeps the many plain negatives that those lack.
DRAWS = {"causal": 16_000, "counterfactual": 7000, "fincausal": 4000, "pool": 12_000}
GIVEN_NAMES = {
    "tagger.mix": "tagger.self_attn.out_proj",
    "tagger.attention_norm": "tagger.norm1",
    "tagger.expand": "tagger.linear1",
    "tagger.contract": "tagger.linear2",
    "tagger.output_norm": "tagger.norm2",
    **{name: name for name in ("cue_start", "cue_query", "tags", "kinds")},
}


def given_student(folder: Path, output: Path) -> Saved:
    """The material's own student. Its AltLex head and Causal News output are left behind."""
    heads = load_file(folder / "heads.safetensors")
    weights = {**encoder_weights(AutoModel.from_pretrained(folder, dtype="float32", add_pooling_layer=False))}
    weights["distance.weight"] = heads["distance.weight"]
    for part in ("weight", "bias"):
        weights[f"sentence.{part}"] = heads[f"sentence.{part}"][: len(TASKS)]
        weights[f"tagger.attention.{part}"] = heads[f"tagger.self_attn.in_proj_{part}"]
        weights |= {f"{ours}.{part}": heads[f"{theirs}.{part}"] for ours, theirs in GIVEN_NAMES.items()}
    return Saved.write(output, weights, Tokenizer.from_file(str(folder / TOKENIZER)), ENCODER_HEADS)


def pool_lesson(row: Row) -> Lesson:
    relations = zip(listed_relations(row["id"], row["text"], row), row["relations"], strict=True)
    scored = tuple(replace(relation, score=fields["score"]) for relation, fields in relations)
    return Lesson(row["text"], {task: row[task] for task in TASKS}, scored)


def with_pool_scores(lesson: Lesson, pool: Mapping[str, Row]) -> Lesson:
    """A labelled text also teaches whatever else the pool says of it."""
    if lesson.text not in pool:
        return lesson
    scored = pool_lesson(pool[lesson.text])
    relations = scored.relations if lesson.relations is None else lesson.relations
    return Lesson(lesson.text, {**scored.targets, **lesson.targets}, relations)


def mixture(material: Material) -> list[Lesson]:
    generator, pool = random.Random(0), {row["text"]: row for row in material.pool}
    sources = {task: material.train(task) for task in TASKS}
    sources["pool"] = [Lesson(row["text"], {}) for row in material.pool if row["id"] >= SPARE_BELOW]
    drawn = (generator.sample(sources[name], min(count, len(sources[name]))) for name, count in DRAWS.items())
    return [with_pool_scores(lesson, pool) for lesson in chain(sources["causal"], *drawn)]


def refine(material: Material, start: Saved, output: Path) -> Saved:
    before, windower = start.weights(), start.windower()
    heads = new_heads(len(before["norm.weight"]), EXITS, 0)
    network = ExtractorNetwork({**{name: heads[name] for name in heads if name.startswith("exits.")}, **before})
    network.words.requires_grad_(False)  # half the weights; a short run would move only the few words that it sees
    items = [item for lesson in mixture(material) for item in encode(lesson, windower)]
    checkpoint, lengths = output.with_suffix(".checkpoint"), [len(item.ids) for item in items]
    # One pass with a falling rate: the last weights are the ones to keep, so there is nothing to choose on dev.
    fit(
        network,
        items,
        lengths,
        network.loss,
        lambda: 0.0,
        SCHEDULE,
        seed=0,
        checkpoint=checkpoint,
        rates={("exits",): EXIT_RATE},
    )
    after = network.weights()
    saved = start.with_weights(
        {**after, **{name: old + KEPT * (after[name] - old) for name, old in before.items()}}, output
    )
    checkpoint.unlink(missing_ok=True)
    return saved


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("output", type=Path, help="a folder")
    parser.add_argument("--start", type=Path, help="an earlier stage's folder; by default the material's student")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        student = (
            Saved(options.start) if options.start else given_student(options.material / "distilled", Path(scratch))
        )
        refine(Material(options.material), student, options.output)
