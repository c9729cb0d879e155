"""The model folder: networks, a tokenizer, a card, and a manifest that describes and checks them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from causemine.errors import ModelError

FORMAT_VERSION = 2  # version 1 is the same, but for an encoder that is always in one stage
MANIFEST = "manifest.json"
CARD = "README.md"
TOKENIZER = "tokenizer.json"

Kind = Literal["extractor", "classifier", "screener"]


@dataclass(frozen=True, slots=True)
class Task:
    """How one output's logit becomes a probability (Platt scaling), and the probability that means yes."""

    scale: float = 1.0
    bias: float = 0.0
    threshold: float = 0.5

    def probabilities(self, logits: ArrayLike) -> NDArray[np.float64]:
        """Rounded as they are reported, so that a reported score never contradicts its verdict."""
        scaled = self.scale * np.asarray(logits, dtype=np.float64) + self.bias
        return (0.5 + 0.5 * np.tanh(scaled / 2)).round(4)


@dataclass(frozen=True, slots=True)
class Manifest:
    """`tasks` is in the order of the network's logits; `settings` belongs to the kind of model."""

    kind: Kind
    tasks: Mapping[str, Task]
    settings: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)


def write_manifest(folder: Path, kind: Kind, tasks: Mapping[str, Task], settings: Mapping[str, Any]) -> None:
    """Seal a folder whose other files are in place. The card is left out of the hashes, so users may edit it."""
    sealed = sorted(path for path in folder.iterdir() if path.is_file() and path.name not in (MANIFEST, CARD))
    manifest = Manifest(kind, dict(tasks), dict(settings), {path.name: file_hash(path) for path in sealed})
    fields = {"format_version": FORMAT_VERSION, **asdict(manifest)}
    (folder / MANIFEST).write_text(json.dumps(fields, indent=1) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    """The folder's manifest, after checking its format version and the hash of every file."""
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"{folder} is not a model folder: it has no {MANIFEST}. `causemine train` makes one")
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{folder} has model format version {fields['format_version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade causemine"
            )
        if fields["format_version"] < 1 or fields["kind"] not in get_args(Kind):
            raise ValueError(f"unknown format {fields['format_version']} or kind {fields['kind']!r}")
        tasks = {name: Task(**task) for name, task in fields["tasks"].items()}
        manifest = Manifest(fields["kind"], tasks, dict(fields["settings"]), dict(fields["files"]))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error})") from error
    for name, expected in manifest.files.items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if file_hash(folder / name) != expected:
            raise damaged(folder, f"{name} does not match its recorded hash")
    return manifest


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damaged(folder: Path, detail: str) -> ModelError:
    return ModelError(f"the model folder {folder} is damaged: {detail}. Copy or install it again")
