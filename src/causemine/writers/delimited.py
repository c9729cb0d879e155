"""CSV and TSV that a spreadsheet opens as meant."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from causemine.records import Sentence
from causemine.writers.sheet import sheet_of

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"[+\-]?[\d.,]*(?:\d[eE][+\-]?\d+)?%?")  # a signed number, or a dash that stands for none


def write_csv(sentences: Iterable[Sentence], path: Path, delimiter: str = ",") -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with sheet_of(sentences, path.parent) as sheet, path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(_inert, sheet.columns))
        writer.writerows(map(_inert, row) for row in sheet.rows)


def write_tsv(sentences: Iterable[Sentence], path: Path) -> None:
    write_csv(sentences, path, "\t")


def _inert(value: Any) -> Any:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str) and _FORMULA_START.match(value) and not (len(value) < 40 and _HARMLESS.fullmatch(value)):
        return f"'{value}"
    return value
