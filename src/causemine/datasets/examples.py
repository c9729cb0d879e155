"""Labelled texts, and their division into training, dev and test parts."""

import hashlib
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from causemine.errors import DataError
from causemine.records import Relation

FEWEST_ROWS = 40
FEWEST_IN_A_CLASS = 10


@dataclass(frozen=True, slots=True)
class Example:
    """One labelled text. Offsets count code points in `text`.

    `marker` is the word or phrase that the label is about, where the data names one. Examples that share a `group`
    stay in the same part. `relations` is None where nobody labelled spans, and empty where there are none.
    """

    text: str
    label: bool
    marker: tuple[int, int] | None = None
    group: str | None = None
    relations: tuple[Relation, ...] | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)

    @property
    def marker_text(self) -> str:
        return self.text[slice(*self.marker)] if self.marker else ""


@dataclass(frozen=True, slots=True)
class Dataset:
    """`task` names the model output that the labels describe: causal, fincausal or counterfactual."""

    name: str
    task: str
    train: Sequence[Example]
    dev: Sequence[Example]
    test: Sequence[Example]
    licence: str = "not stated"
    credit: str = "the user's own labels"

    @property
    def has_spans(self) -> bool:
        return any(example.relations for example in (*self.train, *self.dev, *self.test))

    def fingerprint(self) -> str:
        """Changes whenever anything that training sees does."""
        seen = [[(row.text, row.label, row.marker, row.relations) for row in part] for part in (self.train, self.dev)]
        return hashlib.sha256(ascii((self.task, seen)).encode()).hexdigest()

    def check_trainable(self, *, fine_tuning: bool = False) -> None:
        """Fine-tuning can learn from spans alone. All else needs both classes."""
        counts = Counter(example.label for example in (*self.train, *self.dev, *self.test))
        if counts.total() < FEWEST_ROWS:
            raise DataError(
                f"{self.name} has too few rows to train on: {counts.total()} labelled texts. "
                f"Label at least {FEWEST_ROWS}; a few hundred work better"
            )
        if not self.train or not self.dev:
            raise DataError(f"{self.name} has too few different texts to set some aside. Label more texts")
        if fine_tuning and self.has_spans:
            return
        if len(counts) == 1:
            raise DataError(
                f"{self.name} has only one class: every row is labelled {'yes' if counts[True] else 'no'}. "
                f"Add at least {FEWEST_IN_A_CLASS} rows of the other class"
            )
        if min(counts.values()) < FEWEST_IN_A_CLASS or len({example.label for example in self.dev}) == 1:
            raise DataError(
                f"{self.name} has too few rows of one class: {counts[True]} yes and {counts[False]} no. "
                f"Label at least {FEWEST_IN_A_CLASS} different texts of each"
            )


def split_off(examples: Sequence[Example], share: float, seed: int = 0) -> tuple[list[Example], list[Example]]:
    """The rest, and about `share` of each class. A group, or a repeated text, goes whole to one side."""
    keys = [example.group or " ".join(example.text.lower().split()) for example in examples]
    labels: dict[str, list[bool]] = defaultdict(list)
    for key, example in zip(keys, examples, strict=True):
        labels[key].append(example.label)
    taken: set[str] = set()
    for positive in (False, True):
        stratum = sorted(key for key in labels if any(labels[key]) == positive)
        taken.update(random.Random(seed).sample(stratum, round(share * len(stratum))))
    rest = [example for key, example in zip(keys, examples, strict=True) if key not in taken]
    return rest, [example for key, example in zip(keys, examples, strict=True) if key in taken]
