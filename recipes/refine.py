"""Without a GPU: fine-tune a finished student on the labels and the pool, in the shape of the last round."""

import argparse
import heapq
import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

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
from recipes.student import EXITS, ROUNDS, part_way, pruned


class Plan(NamedTuple):
    """How many texts to draw from each labelled set, and from the pool, which has the plain negatives."""

    draws: Mapping[str, int]
    rate: float


PLANS = {
    "long": Plan({"causal": 106_000, "counterfactual": 23_000, "fincausal": 12_000, "pool": 100_000}, 1.6e-4),
    "short": Plan({"causal": 16_000, "counterfactual": 12_000, "fincausal": 6000, "pool": 7000}, 1e-4),
}
BATCH = 40
TASK_WEIGHTS = (1.5, 2.0, 2.0)
HEAD_RATE_SHARE = 3.0  # for the parts that the given student lacks
LIKELY_COUNTERFACTUAL = 0.1  # such pool texts are few, so every one is added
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


def odds(row: Row) -> float:
    """How much more often a pool text is drawn for being a positive. The rare tasks need theirs most."""
    return 0.6 + 1.2 * row["causal"] + 1.5 * row["fincausal"] ** 0.5 + 16 * row["counterfactual"] ** 0.7


def mixture(material: Material, draws: Mapping[str, int]) -> list[Lesson]:
    generator, pool = random.Random(0), {row["text"]: row for row in material.pool}
    lessons = []
    for task in TASKS:
        labelled = [with_pool_scores(lesson, pool) for lesson in material.train(task)]
        passes, rest = divmod(draws[task], len(labelled))
        lessons += labelled * passes + generator.sample(labelled, rest)
    rows = [row for row in material.pool if row["id"] >= SPARE_BELOW]
    drawn = heapq.nlargest(draws["pool"], rows, key=lambda row: generator.random() ** (1 / odds(row)))
    drawn += [row for row in rows if row["counterfactual"] > LIKELY_COUNTERFACTUAL]
    return [*lessons, *map(pool_lesson, drawn)]


def refine(material: Material, start: Saved, output: Path, plan: Plan) -> Saved:
    windower, weights = start.windower(), start.weights()
    items = [item for lesson in mixture(material, plan.draws) for item in encode(lesson, windower)]
    before = pruned({**new_heads(len(weights["norm.weight"]), EXITS, 0), **weights}, items, ROUNDS[-1])
    network = ExtractorNetwork(before)
    network.words.requires_grad_(False)  # half the weights; a short run would move only the few words that it sees
    checkpoint = output.with_suffix(".checkpoint")
    # One pass with a falling rate: the last weights are the ones to keep, so there is nothing to choose on dev.
    fit(
        network,
        items,
        [len(item.ids) for item in items],
        lambda batch: network.loss(batch, TASK_WEIGHTS),
        lambda: 0.0,
        Schedule(1, plan.rate, BATCH, weight_decay=0.03, warmup=0.03),
        seed=0,
        checkpoint=checkpoint,
        rates={("exits", "tagger2"): HEAD_RATE_SHARE * plan.rate},
    )
    saved = start.with_weights(part_way(before, network.weights()), output)
    checkpoint.unlink(missing_ok=True)
    return saved


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("output", type=Path, help="a folder")
    parser.add_argument("--start", type=Path, help="an earlier stage's folder; by default the material's student")
    parser.add_argument("--plan", choices=PLANS, default="long")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        student = (
            Saved(options.start) if options.start else given_student(options.material / "distilled", Path(scratch))
        )
        refine(Material(options.material), student, options.output, PLANS[options.plan])
