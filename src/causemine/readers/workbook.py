"""Excel and OpenDocument workbooks: every sheet is a table."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from causemine.readers import limits
from causemine.readers.grid import Table, named_rows
from causemine.readers.source import OLE, Source
from causemine.readers.values import plain

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,10})"[^<>/]*>')


def read_tables(source: Source) -> Iterator[Table]:
    # Calamine tries each format in turn on a stream, and so takes an encrypted workbook for one of no known format.
    may_be_encrypted = source.peek(4).startswith(OLE)
    try:
        with source.as_file() as path, path.open("rb") as file:
            _check_size(source, path)
            workbook = CalamineWorkbook.from_filelike(file)
        names = workbook.sheet_names
        for name in names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.height:
                grid = ([_cell(value) for value in cells] for cells in sheet.iter_rows())
                yield Table(named_rows(source, grid), name if len(names) > 1 else None)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        if may_be_encrypted:
            raise source.error("the workbook is password-protected or damaged; save a copy with no password") from error
        raise source.error(f"the file is damaged or is not a workbook ({error}); save it again as .xlsx") from error


def _cell(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)  # a workbook stores 12 as 12.0
    return value if isinstance(value, str) else plain(value)


def _check_size(source: Source, path: Path) -> None:
    """Refuse what would exhaust memory: one stray value in a sheet's far corner is enough."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        parts = [entry for entry in archive.infolist() if entry.filename.endswith(".xml")]
        if sum(entry.file_size for entry in parts) > limits.WORKBOOK_BYTES:
            raise source.error(limits.too_large("the unpacked workbook", limits.WORKBOOK_BYTES))
        for entry in parts:
            if "worksheets/" not in entry.filename:
                continue
            rows = columns = 0
            with archive.open(entry) as xml:
                while data := xml.read(limits.MB) + xml.readline(200):
                    if cells := _FILLED_CELL.findall(data):
                        rows = max(rows, *(int(row) for _, row in cells))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            if rows * columns > limits.SHEET_CELLS:
                raise source.error(
                    f"a sheet spans {rows:,} rows and {columns:,} columns, over the limit of "
                    f"{limits.SHEET_CELLS:,} cells; clear any stray cells, or save it as CSV"
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
