"""What a user of the library would write. Each prepares, and returns the work to be timed."""

from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import causemine
from causemine.text.language import skip_reason
from causemine.text.sentences import split_sentences

Work = Callable[[], object]
Program = Callable[[Path, Path], Work]  # from the input and the output


@cache
def _miner(model: str) -> "causemine.Miner":
    return causemine.load(model)


def mine(source: Path, output: Path, *, method: str, model: str = "default", keep_all: bool = False) -> Work:
    many = getattr(_miner(model), f"{method}_many")
    return lambda: causemine.write(many(causemine.read(source), keep_all=keep_all), output)


def read(source: Path, _: Path) -> Work:
    """All that comes before the model: reading, the language check and splitting."""
    return lambda: sum(len(split_sentences(each.text)) for each in causemine.read(source) if not skip_reason(each.text))


def write(source: Path, output: Path) -> Work:
    """As many results as the file holds. Only its first are loaded, so that the memory is the writer's own."""
    first = list(islice(causemine.read_results(source), 2000))
    with source.open("rb") as lines:
        count = sum(1 for _ in lines)
    return lambda: causemine.write(islice(cycle(first), count), output)


def graph(source: Path, output: Path) -> Work:
    return lambda: causemine.CausalGraph(causemine.read_results(source)).write(output)


def report(source: Path, output: Path) -> Work:
    return lambda: causemine.write(causemine.read_results(source), output)


def train(source: Path, output: Path) -> Work:
    def work() -> None:
        from causemine.datasets import load_dataset
        from causemine.training.job import train_model

        train_model(load_dataset(str(source)), output)

    return work
