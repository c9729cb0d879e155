"""From the extractor's weights to a model folder."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from causemine.runtime.extractor import ENCODER, TAGGER
from causemine.runtime.folder import TOKENIZER, Task, write_manifest
from causemine.runtime.graphs import Weights, encoder_graph, tagger_graph
from causemine.training.bundled.lessons import TASKS


def write_networks(folder: Path, weights: Weights, tokenizer: Path) -> None:
    """An uncalibrated model that runs, so that calibration can see the int8 network's own logits."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ENCODER).write_bytes(encoder_graph(weights))
    (folder / TAGGER).write_bytes(tagger_graph(weights))
    shutil.copyfile(tokenizer, folder / TOKENIZER)
    seal(folder, weights, dict.fromkeys(TASKS, Task()), Task())


def seal(folder: Path, weights: Weights, tasks: Mapping[str, Task], cue: Task) -> None:
    settings = {"max_tokens": len(weights["positions.weight"]), "cue": asdict(cue)}
    write_manifest(folder, "extractor", {name: tasks[name] for name in TASKS}, settings)
