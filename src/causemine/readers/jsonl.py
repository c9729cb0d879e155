"""JSON lines, and JSON files that hold one table."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from causemine.readers import limits
from causemine.readers.decoding import lines
from causemine.readers.grid import TEXT_NAMES, Row, Table, same_name
from causemine.readers.source import Source
from causemine.readers.values import plain, text_in

# Not orjson, which refuses the NaN that Python writes and rounds long integer ids.
_decode = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_int=lambda digits: int(digits) if len(digits) < 19 else plain(int(digits)),
).raw_decode
_NOT_DATA = ("//", "#", "```")
_MOST_FAULTS_AT_START = 20


def read_tables(source: Source) -> Iterator[Table]:
    yield Table(_unwrapped(source, _rows(source)))


def _unwrapped(source: Source, rows: Iterator[Row]) -> Iterator[Row]:
    """A file whose only object holds a table gives that table's rows."""
    for first in islice(rows, 1):
        inner = _table_in(first, source.text_column)
        second = list(islice(rows, 1)) if inner else []
        yield from inner if inner and not second else [first, *second]
    yield from rows


def _table_in(whole: Row, text_column: str | None) -> list[Row]:
    """Rows under a key, as an API returns them, or columns by row label, as pandas writes them."""
    own_text = [text_column] if text_column else TEXT_NAMES
    if any(same_name(key) in map(same_name, own_text) and isinstance(value, str) for key, value in whole.items()):
        return []
    first = next(iter(whole.values()), None)
    if isinstance(first, dict) and all(label.isdigit() for label in first):
        columns = {name: cells for name, cells in whole.items() if isinstance(cells, dict)}
        if len(columns) == len(whole) and all(cells.keys() == first.keys() for cells in columns.values()):
            return [{name: cells[label] for name, cells in columns.items()} for label in first]
    lists = (value for value in whole.values() if isinstance(value, list) and all(type(i) is dict for i in value))
    longest = max(lists, key=lambda rows: len(text_in(rows)), default=[])
    return longest if 2 * len(text_in(longest)) > len(text_in(whole)) else []


def _rows(source: Source) -> Iterator[Row]:
    is_array = source.peek(8).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"[")  # json.dump writes it as one line
    stream = lines(source, limits.TEXT_BYTES if is_array else limits.RECORD_BYTES)
    good = bad = 0
    for number, line in enumerate(stream, 1):
        if row := _ordinary_row(line):
            good += 1
            yield row
            continue
        text = line.strip().lstrip("\ufeff")
        if not text or text.startswith(_NOT_DATA):
            continue
        if not good and not bad and (text == "{" or (text[0] == "[" and text[-1] != "]")):  # spread over many lines
            text = _rest(source, chain([line], stream))
        try:
            for row in _values(text):
                good += 1
                yield row
        except (ValueError, RecursionError) as error:
            bad += 1
            if not good and bad > _MOST_FAULTS_AT_START:
                raise source.error("this is not JSON lines: each line must hold one JSON object") from None
            where = number + getattr(error, "lineno", 1) - 1
            reason = "nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", error)
            source.report(f"line {where} is not valid JSON ({reason}); correct or remove it")


def _ordinary_row(line: str) -> Row | None:
    """The fast path: one object that needs no repair, as it can hold no lone surrogate and is not deep."""
    if "\\ud" in line or "\\uD" in line or line.count("[") + line.count("{") > limits.VALUE_DEPTH:
        return None
    try:
        value, end = _decode(line)
    except ValueError:
        return None
    return value if type(value) is dict and not line[end:].strip() else None


def _rest(source: Source, stream: Iterator[str]) -> str:
    parts = []
    for line in stream:
        if source.position > limits.TEXT_BYTES:
            raise source.error(limits.too_large("the JSON array", limits.TEXT_BYTES))
        parts.append("\n" if line.startswith("```") else line)
    return "".join(parts).strip()


def _values(text: str) -> Iterator[Row]:
    """Yield the rows in one or more JSON values."""
    position = 0
    while position < len(text):
        value, position = _decode(text, position)
        yield from _as_rows(plain(value))
        while position < len(text) and text[position] in ", \t\r\n":
            position += 1


def _as_rows(value: Any) -> list[Row]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, dict | str) for item in items):
        raise ValueError("expected an object or a string")
    return [{"text": item} if isinstance(item, str) else item for item in items]
