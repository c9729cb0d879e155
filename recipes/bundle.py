"""Quantise, calibrate and describe the two bundled models. Every setting is chosen on dev data."""

import argparse
from dataclasses import asdict, replace
from pathlib import Path
from string import Template

import numpy as np
import torch
from numpy.typing import NDArray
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
from causemine.runtime.words import embedding_rows, tokenise
from causemine.training.bundled.export import seal, write_networks
from causemine.training.bundled.lessons import TASKS, Lesson, encode
from recipes.gates import fit_gate, trace
from recipes.material import LABELS, Material
from recipes.pretrained import Saved
from recipes.screener_network import DILATIONS, OUTPUTS, Batch, ScreenerNetwork, int8_graphs

CARDS = Path(__file__).parent / "cards"
PLAUSIBLE_CUE = -5.0  # a logit; the mass of tokens below it would only swamp the calibration
THRESHOLDS = (0.5, 0.45, 0.4, 0.35)
SCALE_SAMPLE = 3000  # texts from which the screener's int8 scales are taken


def bundle(material: Material, student: Saved, screener_weights: list[Path], output: Path) -> None:
    default, fast, weights = output / "default", output / "fast", student.weights()
    dev = {task: ordinary(material.dev(task)) for task in TASKS}
    # Gates need no labels, only the encoder's verdicts, and the dev parts alone have too few positives.
    hard, written = (read_labels(LABELS / f"written-{name}.jsonl") for name in ("dev", "gate"))
    unseen = texts([*hard, *written, *(row for task in TASKS for row in material.dev(task))]) + material.spare()

    write_networks(default, weights, student.folder / TOKENIZER)
    raw = Extractor(default, read_manifest(default))
    tasks = calibrated_tasks(dev, {task: raw.logits(texts(rows)) for task, rows in dev.items()})
    cue = calibrated_cues(material.dev("causal"), raw)
    raw.manifest, raw.cue_task = replace(raw.manifest, tasks=tasks), cue
    early, wanted = trace(raw, unseen)
    places = {text: place for place, text in enumerate(unseen)}
    on_dev = {task: early[:, [places[row.text] for row in rows]] for task, rows in dev.items()}
    exits = [
        fit_gate(
            calibrated_tasks(dev, {task: found[number] for task, found in on_dev.items()}), logits, wanted, len(hard)
        )
        for number, logits in enumerate(early)
    ]
    seal(default, weights, tasks, cue, exits)

    screener = write_screener(screener_weights, material.spare()[:SCALE_SAMPLE], fast)
    tasks = calibrated_tasks(dev, {task: screener.logits(texts(rows)) for task, rows in dev.items()})
    gate = fit_gate(tasks, screener.logits(unseen), wanted, len(hard))
    write_manifest(fast, "screener", tasks, {"dilations": DILATIONS, "gate": asdict(gate)})
    for folder in (default, fast):
        write_card(material, load_folder(folder), folder)


def write_screener(weights_files: list[Path], sample: list[str], folder: Path) -> Model:
    """Uncalibrated."""
    networks = []
    for weights in map(load_file, weights_files):
        vocabulary = weights.pop("vocabulary")  # the same for all: it depends only on the texts
        networks.append(ScreenerNetwork(torch.tensor(weights["words.weight"]).float()).eval())
        networks[-1].load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    batch = Batch.of([embedding_rows(tokenise([text]), vocabulary) for text in sample])
    folder.mkdir(parents=True, exist_ok=True)
    graphs = int8_graphs(networks, Batch(*(part.cpu() for part in batch)))
    for name, graph in zip((CONVOLUTIONS, HEAD), graphs, strict=True):
        (folder / name).write_bytes(graph)
    np.save(folder / VOCABULARY, vocabulary)
    write_manifest(folder, "screener", dict.fromkeys(OUTPUTS, Task()), {"dilations": DILATIONS})
    return load_folder(folder)


def calibrated_tasks(dev: dict[str, list[Example]], logits: dict[str, NDArray[np.float32]]) -> dict[str, Task]:
    """`logits` holds every output for each task's dev rows. A gate has one output more, "finding"."""
    tasks = {}
    for column, task in enumerate(TASKS):
        own = logits[task][:, column]
        tasks[task] = platt([row.label for row in dev[task]], own)
        if task != "causal":  # a rare class is found best a little below even odds
            threshold = expected_best(tasks[task].probabilities(own), weighted=task == "fincausal")
            tasks[task] = replace(tasks[task], threshold=threshold)
    if logits["causal"].shape[1] > len(TASKS):
        tasks["finding"] = platt([bool(row.relations) for row in dev["causal"]], logits["causal"][:, -1])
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
        for item, window in zip(items, map(model.finish, model.windows(row.text)), strict=True):
            # A cue that starts a token early or late is the same relation, so only peaks are judged, and loosely.
            around = np.lib.stride_tricks.sliding_window_view(np.pad(window.cue_logits, 2, constant_values=-99), 5)
            peaks = np.flatnonzero((window.cue_logits > PLAUSIBLE_CUE) & (window.cue_logits == around.max(1)))
            labels += [any(item.cues[max(0, token - 2) : token + 3]) for token in peaks]
            logits += window.cue_logits[peaks].tolist()
    return platt(labels, logits)


def ordinary(rows: list[Example]) -> list[Example]:
    """Without the rows that were drawn for holding a cue word: calibration needs the natural base rate."""
    return [row for row in rows if row.metadata.get("sampling", "random") == "random"]


def texts(rows: list[Example]) -> list[str]:
    return [row.text for row in rows]


def write_card(material: Material, model: Model, folder: Path) -> None:
    judged = {task: figures(judge(Miner(model), material.dev(task), task)) for task in TASKS}
    scores = "\n".join(
        f"| {found['task']} | {found['rows']} | {found['F1']} | {found['AUROC']} | {found.get('pair F1', '')} |"
        for task, found in judged.items()
    )
    template = Template((CARDS / f"{model.manifest.kind}.md").read_text(encoding="utf-8"))
    card = template.substitute(
        scores=f"| Task | Dev rows | F1 | AUROC | Pair F1 |\n|---|---|---|---|---|\n{scores}",
        data=(CARDS / "data.md").read_text(encoding="utf-8").strip(),
        megabytes=f"{sum((folder / name).stat().st_size for name in model.manifest.files) / 1e6:.1f}",
    )
    (folder / CARD).write_text(card, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("student", type=Path, help="a round's folder from recipes.student")
    parser.add_argument("screener", type=Path, nargs="+", help="outputs of recipes.screener")
    parser.add_argument("--output", type=Path, default=BUNDLED)
    options = parser.parse_args()
    bundle(Material(options.material), Saved(options.student), options.screener, options.output)
