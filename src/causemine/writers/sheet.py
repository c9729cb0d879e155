"""Rows under one header. The last row may bring a new column, so rows wait in a temporary file until all are in."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from itertools import chain, islice, repeat
from pathlib import Path
from typing import IO, Any

import orjson

from causemine.records import Sentence, valid_unicode
from causemine.writers.jsonl import to_json
from causemine.writers.rows import COLUMNS, pairs

_PLAIN_TYPES = {type(None), bool, int, float, Decimal, date, time}
_TEXT_TYPES = {type(None), str}


@dataclass(frozen=True, slots=True)
class Sheet:
    columns: dict[str, set[type]]  # the types of each column's values, None aside
    longest: dict[str, int]  # each column's longest text, in UTF-16 code units as spreadsheets count
    rows: Iterator[list[Any]]  # values in the columns' order


@contextmanager
def sheet_of(sentences: Iterable[Sentence], folder: Path) -> Iterator[Sheet]:
    """The temporary file is in `folder`, beside the output, because the system's own may be held in memory."""
    types: defaultdict[str, set[type]] = defaultdict(set)
    longest: defaultdict[str, int] = defaultdict(int)
    rows = pairs(sentences)
    with tempfile.TemporaryFile(dir=folder) as spool:
        while batch := list(islice(rows, 256)):
            cells = _by_column(batch)
            for name, values in cells.items():
                types[name].update(map(type, values))
                if str in types[name]:
                    longest[name] = max(longest[name], _longest(values))
            pickle.dump(cells, spool)
        spool.seek(0)
        columns = {name: {kind} for name, kind in COLUMNS.items() if name in types or not types}
        columns |= {name: kinds - {type(None)} for name, kinds in types.items() if name not in COLUMNS}
        yield Sheet(columns, {name: longest[name] for name in columns}, _replayed(spool, list(columns)))


def _replayed(spool: IO[bytes], names: list[str]) -> Iterator[list[Any]]:
    while True:
        try:
            cells = pickle.load(spool)
        except EOFError:
            return
        yield from map(list, zip(*(cells.get(name) or repeat(None) for name in names), strict=False))


def _by_column(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """Most columns need no change, which a whole column shows far sooner than each of its cells."""
    cells = {}
    for name in dict.fromkeys(chain.from_iterable(rows)):
        values = [row.get(name) for row in rows]
        kinds = set(map(type, values))
        is_ready = kinds <= _PLAIN_TYPES or (kinds <= _TEXT_TYPES and "".join(filter(None, values)).isascii())
        cells[valid_unicode(name)] = values if is_ready else list(map(_cell, values))
    return cells


def _longest(values: list[Any]) -> int:
    texts = [value for value in values if type(value) is str]
    return max([len(text) if text.isascii() else len(text.encode("utf-16-be")) // 2 for text in texts], default=0)


def _cell(value: Any) -> Any:
    """Text, a number or a date. Lists and objects become their JSON."""
    if isinstance(value, str):
        return valid_unicode(str(value))
    if type(value) in _PLAIN_TYPES or isinstance(value, date):
        return value
    encoded = to_json(value)
    return encoded.decode() if encoded.startswith((b"[", b"{")) else orjson.loads(encoded)
