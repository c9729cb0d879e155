"""Quantise, calibrate and describe the two bundled models. Every setting is chosen on dev data."""

import argparse
from dataclasses import replace
from itertools import compress
from pathlib import Path
from string import Template

import numpy as np
import torch
from safetensors.numpy import load_file

from causemine.datasets import Example, read_labels
from causemine.evaluation.calibration import platt
from causemine.evaluation.judge import figures, judge
from causemine.miner import Miner
from causemine.runtime.extractor import Extractor
from causemine.runtime.folder import CARD, TOKENIZER, Task, read_manifest, write_manifest
from causemine.runtime.loading import BUNDLED, load_folder
from causemine.runtime.model import Model
from causemine.runtime.screener import CONVOLUTIONS, HEAD, VOCABULARY
from causemine.training.bundled.export import seal, write_networks
from causemine.training.bundled.lessons import TASKS, Lesson, encode
from recipes.material import LABELS, Material
from recipes.screener import to_items
from recipes.screener_network import DILATIONS, OUTPUTS, Batch, ScreenerNetwork, int8_graphs

CARDS = Path(__file__).parent / "cards"
PLAUSIBLE_CUE = -5.0  # a logit; the mass of tokens below it would only swamp the calibration
THRESHOLDS = (0.5, 0.45, 0.4, 0.35)
GATE_LOSS = 0.01  # the share of the encoder's dev findings that the gate may stop
SCALE_SAMPLE = 1000  # training texts from which the screener's int8 scales are taken


def bundle_extractor(material: Material, weights_file: Path, folder: Path) -> Model:
    weights = load_file(weights_file)
    write_networks(folder, weights, material.folder / "distilled" / TOKENIZER)
    raw = Extractor(folder, read_manifest(folder))
    seal(folder, weights, calibrated_tasks(material, raw), calibrated_cues(material.dev("causal"), raw))
    return load_folder(folder)


def bundle_screener(material: Material, weights_files: list[Path], folder: Path, extractor: Model) -> Model:
    networks = []
    for weights in map(load_file, weights_files):
        vocabulary = weights.pop("vocabulary")  # the same for all: it depends only on the pool
        networks.append(ScreenerNetwork(torch.tensor(weights["words.weight"])).eval())
        networks[-1].load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    sample = [lesson for task in TASKS for lesson in material.train(task)[:SCALE_SAMPLE]]
    graphs = int8_graphs(networks, Batch.of([item.rows for item in to_items(sample, vocabulary)], torch.device("cpu")))
    folder.mkdir(parents=True, exist_ok=True)
    for name, graph in zip((CONVOLUTIONS, HEAD), graphs, strict=True):
        (folder / name).write_bytes(graph)
    np.save(folder / VOCABULARY, vocabulary)

    def sealed(tasks: dict[str, Task], gate: dict[str, float]) -> Model:
        write_manifest(folder, "screener", tasks, {"dilations": DILATIONS, "gate": gate})
        return load_folder(folder)

    raw = sealed(dict.fromkeys(OUTPUTS, Task()), {})
    tasks = calibrated_tasks(material, raw)
    rows = ordinary(material.dev("causal"))
    tasks["finding"] = platt(
        [bool(row.relations) for row in rows], raw.logits(texts(rows))[:, OUTPUTS.index("finding")]
    )
    return sealed(tasks, gate_floors(material, sealed(tasks, {}), extractor))


def calibrated_tasks(material: Material, model: Model) -> dict[str, Task]:
    tasks = {}
    for column, task in enumerate(TASKS):
        rows = ordinary(material.dev(task))
        labels, logits = [row.label for row in rows], model.logits(texts(rows))[:, column]
        tasks[task] = platt(labels, logits)
        if task != "causal":  # a rare class is found best a little below even odds
            threshold = expected_best(tasks[task].probabilities(logits), weighted=task == "fincausal")
            tasks[task] = replace(tasks[task], threshold=threshold)
    return tasks


def expected_best(scores: np.ndarray, *, weighted: bool) -> float:
    """The threshold with the best F1 that the calibrated scores predict: with 140 positives, labels are too noisy."""

    def expected_f1(chances: np.ndarray, chosen: np.ndarray) -> float:
        return 2 * chances[chosen].sum() / (chances.sum() + chosen.sum())

    share = scores.mean() if weighted else 1.0
    return max(
        THRESHOLDS,
        key=lambda cut: (
            share * expected_f1(scores, scores >= cut) + (1 - share) * expected_f1(1 - scores, scores < cut)
        ),
    )


def calibrated_cues(rows: list[Example], model: Extractor) -> Task:
    labels, logits = [], []
    for row in rows:
        items = encode(Lesson(row.text, {}, row.relations or ()), model.windower)
        for item, window in zip(items, model.encode(row.text), strict=True):
            # A cue that starts a token early or late is the same relation, so only peaks are judged, and loosely.
            around = np.lib.stride_tricks.sliding_window_view(np.pad(window.cue_logits, 2, constant_values=-99), 5)
            peaks = np.flatnonzero((window.cue_logits > PLAUSIBLE_CUE) & (window.cue_logits == around.max(1)))
            labels += [any(item.cues[max(0, token - 2) : token + 3]) for token in peaks]
            logits += window.cue_logits[peaks].tolist()
    return platt(labels, logits)


def gate_floors(material: Material, screener: Model, extractor: Model) -> dict[str, float]:
    """For each signal, the screener's score below which lie only a few of the encoder's findings."""
    prose = texts([*material.dev("causal"), *read_labels(LABELS / "written-dev.jsonl")])
    found = {"finding": [text for text, read in zip(prose, extractor.read(prose, 0.5), strict=True) if read.relations]}
    written = read_labels(LABELS / "written-gate.jsonl")  # the benchmarks' dev parts have too few positives
    for task in TASKS[1:]:
        rows = texts([*material.dev(task), *(row for row in written if row.metadata["task"] == task)])
        found[task] = list(compress(rows, extractor.scores(rows)[task] >= extractor.manifest.tasks[task].threshold))
    return {
        signal: float(np.quantile(screener.scores(rows)[signal], GATE_LOSS, method="lower"))
        for signal, rows in found.items()
    }


def ordinary(rows: list[Example]) -> list[Example]:
    """Without the rows that were drawn for holding a cue word: calibration needs the natural base rate."""
    return [row for row in rows if row.metadata.get("sampling", "random") == "random"]


def texts(rows: list[Example]) -> list[str]:
    return [row.text for row in rows]


def write_card(material: Material, model: Model, folder: Path) -> None:
    verdicts = {task: figures(judge(Miner(model), material.dev(task), task)) for task in TASKS}
    scores = "\n".join(
        f"| {found['task']} | {found['rows']} | {found['F1']} | {found['AUROC']} | {found.get('pair F1', '')} |"
        for task, found in verdicts.items()
    )
    template = Template((CARDS / f"{model.manifest.kind}.md").read_text(encoding="utf-8"))
    card = template.substitute(
        scores=f"| Task | Dev rows | F1 | AUROC | Pair F1 |\n|---|---|---|---|---|\n{scores}",
        data=(CARDS / "data.md").read_text(encoding="utf-8").strip(),
        megabytes=f"{sum((folder / name).stat().st_size for name in model.manifest.files) / 1e6:.1f}",
    )
    (folder / CARD).write_text(card, encoding="utf-8")


def bundle(material: Material, extractor_weights: Path, screener_weights: list[Path], output: Path) -> None:
    extractor = bundle_extractor(material, extractor_weights, output / "default")
    write_card(material, extractor, output / "default")
    write_card(material, bundle_screener(material, screener_weights, output / "fast", extractor), output / "fast")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder with labels/ and distilled/")
    parser.add_argument("extractor", type=Path, help="the output of recipes.refine")
    parser.add_argument("screener", type=Path, nargs="+", help="outputs of recipes.screener")
    parser.add_argument("--output", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    bundle(Material(arguments.material), arguments.extractor, arguments.screener, arguments.output)
