"""Find what causes what in English text.

>>> import causemine
>>> [sentence] = causemine.extract("Sales fell because the port closed.")
>>> sentence.relations[0].causes[0].text
'the port closed'
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from causemine.errors import CausemineError
from causemine.records import Document, Relation, Sentence, Span

if TYPE_CHECKING:
    from causemine.filters import select
    from causemine.graph import CausalGraph
    from causemine.miner import Miner, load
    from causemine.readers import read
    from causemine.readers.results import read_results
    from causemine.writers import write
    from causemine.writers.rows import pairs

__all__ = [
    "CausalGraph",
    "CausemineError",
    "Document",
    "Miner",
    "Relation",
    "Sentence",
    "Span",
    "detect",
    "extract",
    "load",
    "pairs",
    "read",
    "read_results",
    "select",
    "write",
]

# Imported on first use, so that `import causemine` and `causemine --help` load no heavy library.
_HOMES = {
    "CausalGraph": "graph",
    "Miner": "miner",
    "load": "miner",
    "pairs": "writers.rows",
    "read": "readers",
    "read_results": "readers.results",
    "select": "filters",
    "write": "writers",
}


def extract(text: str | Document) -> list[Sentence]:
    """The sentences of a text that hold a relation, with their causes and effects, by the bundled model."""
    return _default_miner().extract(text)


def detect(text: str | Document, *, task: str = "causal") -> list[Sentence]:
    """The sentences of a text that the bundled model scores over the threshold, without spans."""
    return _default_miner().detect(text, task=task)


@cache
def _default_miner() -> "Miner":
    from causemine.miner import load

    return load()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'causemine' has no attribute {name!r}")
    return getattr(import_module(f"causemine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
