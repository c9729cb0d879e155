"""Rows under one header. The last row may bring a new column, so rows wait in a temporary file until all are in."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import IO, Any

import orjson

from causemine.records import Sentence, valid_unicode
from causemine.writers.jsonl import to_json
from causemine.writers.rows import COLUMNS, pairs

_PLAIN_TYPES = {type(None), bool, int, float, Decimal, date, time}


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
    rows = ({valid_unicode(name): _cell(value) for name, value in row.items()} for row in pairs(sentences))
    with tempfile.TemporaryFile(dir=folder) as spool:
        while batch := list(islice(rows, 256)):
            for row in batch:
                for name, value in row.items():
                    types[name].add(type(value))
                    if isinstance(value, str) and 2 * len(value) > longest[name]:
                        longest[name] = max(longest[name], len(value.encode("utf-16-be")) // 2)
            pickle.dump(batch, spool)
        spool.seek(0)
        columns = {name: {kind} for name, kind in COLUMNS.items() if name in types or not types}
        columns |= {name: kinds - {type(None)} for name, kinds in types.items() if name not in COLUMNS}
        yield Sheet(columns, {name: longest[name] for name in columns}, _replayed(spool, list(columns)))


def _replayed(spool: IO[bytes], names: list[str]) -> Iterator[list[Any]]:
    while True:
        try:
            batch = pickle.load(spool)
        except EOFError:
            return
        for row in batch:
            yield list(map(row.get, names))


def _cell(value: Any) -> Any:
    """Text, a number or a date. Lists and objects become their JSON."""
    if isinstance(value, str):
        return valid_unicode(str(value))
    if type(value) in _PLAIN_TYPES or isinstance(value, date):
        return value
    encoded = to_json(value)
    return encoded.decode() if encoded.startswith((b"[", b"{")) else orjson.loads(encoded)
