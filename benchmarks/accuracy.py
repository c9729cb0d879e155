"""The bundled models' scores as shipped, what the gate costs, and how far int8 is from the unquantised network."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

import causemine
from causemine.datasets import Example, load_dataset, read_labels
from causemine.evaluation.judge import figures, judge, readings
from causemine.evaluation.metrics import calibration_error
from causemine.miner import Miner
from causemine.runtime.extractor import Extractor
from causemine.runtime.folder import read_manifest
from causemine.runtime.graphs import Weights, extractor_graphs
from causemine.runtime.loading import BUNDLED
from causemine.runtime.session import open_session
from recipes.pretrained import Saved

WRITTEN = Path(__file__).parent.parent / "recipes/labels/written-dev.jsonl"
ENCODER = BUNDLED / "default"
SHOWN = ("F1", "weighted F1", "pair F1", "exact pair F1", "status right")
BASE_RATE = 0.05


def scores_table(sets: dict[str, tuple[list[Example], str]]) -> None:
    print("| Data | Model |", " | ".join(SHOWN), "|\n" + "|---" * (len(SHOWN) + 2) + "|")
    for name, (examples, task) in sets.items():
        for model in ("default", "fast"):
            found = figures(judge(causemine.load(model), examples, task))
            print(f"| {name} | {model} |", " | ".join(found.get(figure, "") for figure in SHOWN), "|", flush=True)


def on_ordinary_prose(dev: list[Example]) -> None:
    rows = [example for example in dev if example.metadata["sampling"] == "random"]
    labels = np.array([example.label for example in rows])
    for model in ("default", "fast"):
        scores = np.array([reading.score for reading in readings(causemine.load(model), rows, "causal")])
        print(f"{model}: calibration error {calibration_error(labels, scores):.3f} on {len(rows)} random rows")
        for threshold in (0.5, 0.9):
            recall, false_alarms = ((scores[labels == label] >= threshold).mean() for label in (True, False))
            precision = BASE_RATE * recall / (BASE_RATE * recall + (1 - BASE_RATE) * false_alarms)
            print(f"  at {threshold}: recall {recall:.1%}, precision at a {BASE_RATE:.0%} base rate {precision:.1%}")


def shortcuts(dev: list[Example], weights: Weights) -> None:
    unquantised = Extractor(ENCODER, read_manifest(ENCODER))
    *unquantised.stages, unquantised.tagger = map(open_session, extractor_graphs(weights, int8=False))
    exact = Miner(unquantised)
    alone, gated, floats = (readings(miner, dev, None) for miner in (causemine.load(ENCODER), causemine.load(), exact))
    kept = [bool(after.relations) for before, after in zip(alone, gated, strict=True) if before.relations]
    print(f"the gates keep {sum(kept)} of the encoder's {len(kept)} findings")
    int8, float32 = (np.array([reading.score for reading in found]) for found in (alone, floats))
    flips = ((int8 >= 0.5) != (float32 >= 0.5)).sum()
    print(
        f"int8 against the unquantised network: mean gap {np.abs(int8 - float32).mean():.4f}, {flips} verdicts differ"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", type=Path, help="the model-labelled dev set")
    parser.add_argument("student", type=Path, help="the folder of recipes.student that was bundled")
    arguments = parser.parse_args()
    dev_rows = read_labels(arguments.dev)
    no_cue = [example for example in read_labels(WRITTEN) if example.metadata["kind"].startswith("no-cue")]
    tests = {f"{name} test": load_dataset(name) for name in ("fincausal", "semeval2020", "causal-news")}
    public = {name: (list(dataset.test), dataset.task) for name, dataset in tests.items()}
    unspanned = [replace(example, relations=None) for example in dev_rows]
    scores_table(
        {
            "dev": (dev_rows, "causal"),
            "dev, by `detect`": (unspanned, "causal"),
            "written, no cue": (no_cue, "causal"),
            **public,
        }
    )
    on_ordinary_prose(dev_rows)
    shortcuts(dev_rows, Saved(arguments.student).weights())
