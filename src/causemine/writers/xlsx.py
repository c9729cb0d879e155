"""A workbook that is ready to use. What passes Excel's limits goes on in another column or worksheet."""

import math
import tempfile
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from causemine.errors import WriteError
from causemine.records import Sentence
from causemine.writers.sheet import sheet_of

MAX_ROWS = 1_048_575  # under the header
MAX_COLUMNS = 16_384
MAX_CELL = 32_767  # UTF-16 code units
_MAX_DIGITS = 15

_WRAPPED_WIDTHS = {"heading": 24, "cause": 40, "cue": 16, "effect": 40, "sentence": 80}
_WIDTHS = {"source": 26, "document": 26, "via": 16, **_WRAPPED_WIDTHS}


def write_xlsx(sentences: Iterable[Sentence], path: Path) -> None:
    with sheet_of(sentences, path.parent) as sheet, tempfile.TemporaryDirectory(".partial", ".", path.parent) as folder:
        book = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        header = _Header(sheet.longest)
        styles = _Styles(book)
        first_row = next(sheet.rows, None)
        while first_row or not book.worksheets():
            rows = chain([first_row], islice(sheet.rows, MAX_ROWS - 1)) if first_row else ()
            _add_worksheet(book, header, styles, rows)
            first_row = next(sheet.rows, None)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error  # the OSError that it wraps


class _Header:
    """A column whose longest text overfills a cell is followed by "name (2)", "name (3)" and so on."""

    def __init__(self, longest: dict[str, int]) -> None:
        self.names: list[str] = []
        self.positions: list[int] = []
        for name, units in longest.items():
            self.positions.append(len(self.names))
            parts = math.ceil(units / (MAX_CELL - 1)) if units > MAX_CELL else 1
            self.names += [name, *(f"{name} ({part})" for part in range(2, parts + 1))]
        if len(self.names) > MAX_COLUMNS:
            raise WriteError(f"Excel holds {MAX_COLUMNS:,} columns and this needs {len(self.names):,}; write .csv")


class _Styles:
    def __init__(self, book: Workbook) -> None:
        self.header = book.add_format({"bold": True, "bg_color": "#DDE6F0", "bottom": 1})
        self.plain = book.add_format({"valign": "top"})
        self.wrapped = book.add_format({"valign": "top", "text_wrap": True})
        self.date = book.add_format({"valign": "top", "num_format": "yyyy-mm-dd"})
        self.datetime = book.add_format({"valign": "top", "num_format": "yyyy-mm-dd hh:mm:ss"})


def _add_worksheet(book: Workbook, header: _Header, styles: _Styles, rows: Iterable[list[Any]]) -> None:
    number = len(book.worksheets()) + 1
    worksheet = book.add_worksheet("Results" if number == 1 else f"Results {number}")
    worksheet.freeze_panes(1, 0)
    for column, name in enumerate(header.names):
        worksheet.set_column(column, column, _WIDTHS.get(name, min(max(len(name) + 4, 10), 40)))
        _write_text(worksheet, 0, column, name, styles.header)
    cells = [(at, styles.wrapped if header.names[at] in _WRAPPED_WIDTHS else styles.plain) for at in header.positions]
    row = 0
    for row, values in enumerate(rows, 1):
        for (column, style), value in zip(cells, values, strict=True):
            if value is None:
                continue
            if isinstance(value, str):
                for part, text in enumerate(_cell_sized(value)):
                    _write_text(worksheet, row, column + part, text, style)
            else:
                _write_value(worksheet, row, column, value, styles)
    worksheet.autofilter(0, 0, row, len(header.names) - 1)


def _cell_sized(text: str) -> list[str]:
    if len(text) * 2 <= MAX_CELL or len(units := text.encode("utf-16-be")) <= 2 * MAX_CELL:
        return [text]
    pieces, start = [], 0
    while start < len(units):
        end = start + 2 * MAX_CELL
        if end < len(units) and 0xDC <= units[end] <= 0xDF:  # never between the halves of a surrogate pair
            end -= 2
        pieces.append(units[start:end].decode("utf-16-be"))
        start = end
    return pieces


def _write_text(worksheet: Worksheet, row: int, column: int, text: str, style: Format) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would paste this into the file as markup
        worksheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        worksheet.write_string(row, column, text, style)


def _write_value(worksheet: Worksheet, row: int, column: int, value: Any, styles: _Styles) -> None:
    """As text wherever Excel's own type would change the value: long numbers, time zones, dates before 1900."""
    if isinstance(value, bool):
        worksheet.write_boolean(row, column, value, styles.plain)
    elif _fits_a_number(value):
        worksheet.write_number(row, column, value, styles.plain)
    elif isinstance(value, date) and value.year > 1900 and not getattr(value, "tzinfo", None):
        worksheet.write_datetime(row, column, value, styles.datetime if isinstance(value, datetime) else styles.date)
    else:
        worksheet.write_string(row, column, str(value), styles.plain)


def _fits_a_number(value: Any) -> bool:
    if isinstance(value, Decimal):
        return value.is_finite() and len(value.as_tuple().digits) <= _MAX_DIGITS
    if isinstance(value, int):
        return abs(value) < 10**_MAX_DIGITS
    return isinstance(value, float) and math.isfinite(value)
