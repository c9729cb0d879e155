"""A trained classifier as a model folder that runs without PyTorch."""

import shutil
import warnings
from pathlib import Path

import torch

from causemine.runtime.classifier import MARKERS, NETWORK
from causemine.runtime.folder import TOKENIZER, Task, write_manifest
from causemine.runtime.views import AFTER, BEFORE, MARKER, View
from causemine.training.classifier import Candidate

OPSET = 17


def export(candidate: Candidate, folder: Path, task: str) -> None:
    """Write the network, its tokenizer and markers, and a manifest that is not yet calibrated."""
    folder.mkdir(parents=True, exist_ok=True)
    segments = torch.tensor([[BEFORE, BEFORE, MARKER, AFTER, AFTER, AFTER, AFTER]])
    with warnings.catch_warnings():
        # The tracer warns of every Python branch, and of its own deprecation; its successor fixes a GRU's length.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            candidate.network.cpu().eval(),
            (torch.zeros_like(segments), segments),
            folder / NETWORK,
            input_names=list(View._fields),
            output_names=["logits"],
            dynamic_axes={name: {1: "tokens"} for name in View._fields},
            opset_version=OPSET,
            dynamo=False,
        )
    shutil.copyfile(candidate.folder / TOKENIZER, folder / TOKENIZER)
    (folder / MARKERS).write_text("".join(f"{marker}\n" for marker in candidate.markers), encoding="utf-8")
    seal(candidate, folder, task, Task())


def seal(candidate: Candidate, folder: Path, task: str, calibration: Task) -> None:
    settings = {"architecture": candidate.recipe.architecture, "max_tokens": candidate.recipe.max_tokens}
    write_manifest(folder, "classifier", {task: calibration}, settings)
