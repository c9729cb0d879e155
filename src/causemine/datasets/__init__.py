"""Public benchmarks and users' labels, as examples."""

from collections.abc import Callable
from pathlib import Path

from causemine.datasets.benchmarks import BENCHMARKS
from causemine.datasets.examples import Dataset, Example, split_off
from causemine.datasets.labels import read_labels
from causemine.errors import DataError

__all__ = ["BENCHMARKS", "Dataset", "Example", "load_dataset", "read_labels", "split_off"]

HELD_OUT_SHARE = 0.15  # of a user's labels, for dev and again for test


def load_dataset(
    data: str | Path,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    split: bool = True,
    seed: int = 0,
    on_note: Callable[[str], None] | None = None,
) -> Dataset:
    """A benchmark by name, or a file of labels: split by `seed`, or all of it the test part if `split` is false."""
    if isinstance(data, str) and data in BENCHMARKS:
        return BENCHMARKS[data]()
    path = Path(data)
    if not path.is_file():
        raise DataError(f"{data} is neither a file nor a benchmark. The benchmarks are {', '.join(BENCHMARKS)}")
    examples = read_labels(path, text_column=text_column, label_column=label_column, on_note=on_note)
    if not examples:
        raise DataError(f"{path} has no labelled rows. Fill in its text and label columns")
    if not split:
        return Dataset(path.name, "causal", [], [], examples)
    rest, test = split_off(examples, HELD_OUT_SHARE, seed)
    train, dev = split_off(rest, HELD_OUT_SHARE / (1 - HELD_OUT_SHARE), seed)
    return Dataset(path.name, "causal", train, dev, test)
