"""From the extractor's weights to a model folder."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from causemine.runtime.extractor import network_files
from causemine.runtime.folder import TOKENIZER, Task, write_manifest
from causemine.runtime.gate import Gate
from causemine.runtime.graphs import Weights, exit_layers, extractor_graphs
from causemine.training.bundled.lessons import TASKS


def write_networks(folder: Path, weights: Weights, tokenizer: Path) -> None:
    """An uncalibrated model that runs, so that calibration can see the int8 network's own logits."""
    folder.mkdir(parents=True, exist_ok=True)
    exits = len(exit_layers(weights))
    for name, graph in zip(network_files(exits + 1), extractor_graphs(weights), strict=True):
        (folder / name).write_bytes(graph)
    shutil.copyfile(tokenizer, folder / TOKENIZER)
    seal(folder, weights, dict.fromkeys(TASKS, Task()), Task(), [Gate({}, {}, {})] * exits)


def seal(folder: Path, weights: Weights, tasks: Mapping[str, Task], cue: Task, exits: Sequence[Gate] = ()) -> None:
    settings = {"max_tokens": len(weights["positions.weight"]), "cue": asdict(cue), "exits": list(map(asdict, exits))}
    write_manifest(folder, "extractor", {name: tasks[name] for name in TASKS}, settings)
