"""Everything that is chosen before a classifier is trained."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from causemine.training.loop import Schedule

MCDN_FAMILY = ("mcdn", "scrn", "transformer")
BASELINES = ("textcnn", "textrnn", "sase", "dpcnn", "drnn")
WORD_NETWORKS = MCDN_FAMILY + BASELINES


@dataclass(frozen=True, slots=True)
class Recipe:
    """`architecture` is one of `WORD_NETWORKS`, or else a Hugging Face encoder's name or folder."""

    architecture: str
    schedule: Schedule
    dropout: float = 0.1
    max_tokens: int = 128
    truncate: bool = False  # read only a text's first window, as the papers do
    stop_on: Literal["f1", "auprc"] = "auprc"
    # Each causal example occurs this often in an epoch, at that much less weight. The objective stays the same,
    # and less of a short run goes to easy negatives.
    positive_repeats: int = 1
    # Word networks, which use the focal loss:
    focal_alpha: float = 0.75  # its weight on the causal class
    vectors: str = "train"
    unknown_words: Literal["shared", "trainable"] = "shared"
    pooling: Literal["mean", "flatten"] = "mean"
    # Encoders, which use the alpha-weighted loss:
    alphas: tuple[float, ...] = (1.0,)  # one network is trained for each, and the best on dev is kept
    show_marker: bool = False

    @property
    def is_encoder(self) -> bool:
        return self.architecture not in WORD_NETWORKS

    @property
    def uses_markers(self) -> bool:
        return self.show_marker if self.is_encoder else self.architecture in MCDN_FAMILY

    def settings(self) -> dict[str, Any]:
        """The fields that apply to this architecture, with the schedule's among them."""
        fields = asdict(self)
        fields |= fields.pop("schedule")
        return {name: value for name, value in fields.items() if applies(name, self.architecture)}


def applies(setting: str, architecture: str) -> bool:
    if setting == "pooling":
        return architecture in ("mcdn", "transformer")
    if architecture in WORD_NETWORKS:
        return setting not in ("alphas", "show_marker")
    return setting not in ("focal_alpha", "vectors", "unknown_words")


def default_recipe(architecture: str, training_rows: int) -> Recipe:
    """Settings that suit the size of the data, and keep the largest benchmark's run near half an hour on a CPU."""
    batch_size = 16 if training_rows < 2000 or architecture not in WORD_NETWORKS else 32
    evaluate_every = min(math.ceil(training_rows / batch_size), 1000)
    if architecture not in WORD_NETWORKS:
        return Recipe(architecture, Schedule(3, 3e-5, batch_size, evaluate_every=evaluate_every, patience=3))
    epochs = max(2, min(20, 100_000 // training_rows))
    rate = 5e-4 if architecture in ("mcdn", "transformer") else 1e-3
    return Recipe(architecture, Schedule(epochs, rate, batch_size, evaluate_every=evaluate_every, patience=5), 0.2)


def changed(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    """With other values for its own fields or its schedule's."""
    scheduled = {name: value for name, value in changes.items() if hasattr(recipe.schedule, name)}
    own = {name: value for name, value in changes.items() if name not in scheduled}
    return replace(recipe, schedule=replace(recipe.schedule, **scheduled), **own)
