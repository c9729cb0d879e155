"""CSV and TSV files. Every value stays the text that was written."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from causemine.readers import limits
from causemine.readers.decoding import lines
from causemine.readers.grid import Table, is_header, is_sentence, named_rows
from causemine.readers.source import Source

SEPARATORS = ",\t;|"
_SAMPLE_LINES = 100
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*')  # Excel's convention
_CODE_FENCE = re.compile(r"```\w*\s*")


def read_tables(source: Source) -> Iterator[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    stream = (line for line in lines(source, limits.RECORD_BYTES) if line[0] != "`" or not _CODE_FENCE.fullmatch(line))
    sample = list(islice(stream, _SAMPLE_LINES))
    declared = _SEPARATOR_LINE.fullmatch(sample[0]) if sample else None
    if declared:
        sample[0] = "\n"
    dialect, width = best_dialect(sample, declared[1] if declared else SEPARATORS)
    yield Table(named_rows(source, records(source, chain(sample, stream), dialect, width)))


def best_dialect(sample: list[str], separators: str) -> tuple[dict[str, Any], int]:
    """The csv module's settings for these lines, and how many columns they give."""
    dialects = [{"delimiter": mark, "skipinitialspace": spaced} for mark in separators for spaced in (False, True)]
    (_, width), dialect = max(
        ((_fit(sample[:_SAMPLE_LINES], each), each) for each in dialects), key=lambda pair: pair[0]
    )
    return dialect, width


def _fit(sample: list[str], dialect: dict[str, Any]) -> tuple[float, int]:
    """Score a dialect by how many rows it gives one width, and return that width. Prose has commas too."""
    separator, spaced = dialect["delimiter"], dialect["skipinitialspace"]
    try:
        rows = [row for row in csv.reader((line[:20_000] for line in sample), **dialect) if any(map(str.strip, row))]
    except csv.Error:
        return -1, 1
    widths = [len(row if spaced else _rejoin(row, separator)) for row in rows]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return 0, 1
    width, count = max(counts.items(), key=lambda item: (item[1], item[0]))
    first = rows[widths.index(width)]
    has_header = is_header(first) and not (spaced and is_sentence(" ".join(first[-3:])))
    if spaced:
        is_spaced = any(f"{separator} {first[-1]}" in line.replace('"', "") for line in sample)
        plausible = has_header and is_spaced and 2 * count > len(rows)
    else:
        under_one_name = widths[0] == 1 and is_header(rows[0]) and count < len(rows) - 1
        plausible = has_header or (2 * count > len(rows) and not under_one_name)
    return (count / len(rows) + has_header / 2 + min(width, 9) / 100, width) if plausible else (0, 1)


def _rejoin(cells: list[str], separator: str) -> list[str]:
    """A comma with a space after it is punctuation in a text that was not quoted."""
    groups: list[list[str]] = []
    for cell in cells:
        if groups and cell.startswith(" ") and cell.strip() and separator in ",;":
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [separator.join(group) for group in groups]


def records(source: Source, stream: Iterator[str], dialect: dict[str, Any], width: int) -> Iterator[list[str]]:
    """Parse strictly, so that a stray quote cannot swallow the rows after it, and take such a line literally."""
    separator = dialect["delimiter"]
    record: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(stream, "")):
            record.append(line)
            yield line

    reader, number, retries = csv.reader(feed(), strict=True, **dialect), 1, 0
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            retries += len(record) - 1
            if "field limit" in str(error) or retries > 1_000_000:
                raise source.error(limits.too_large(f"a cell in line {number}", limits.RECORD_BYTES)) from None
            again.extendleft(reversed(record[1:]))
            del record[1:]
            reader = csv.reader(feed(), strict=True, **dialect)
            cells = record[0].rstrip("\r\n").split(separator)
            if len(cells) != width:
                cells = next(csv.reader([record[0].rstrip("\r\n")], **dialect))
        if len(cells) > width and any(cells[width:]):
            cells = [separator.join(cells)] if width == 1 else _rejoin(cells, separator)
        if any(cells[width:]):
            source.report(
                f"line {number} has {len(cells)} fields, not {width}; put quotes around a text that holds {separator!r}"
            )
        else:
            yield cells
        number += len(record)
        record.clear()
