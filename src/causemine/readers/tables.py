"""A table's rows as they are, for labelled data."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from causemine.readers.formats import TABLES, format_of, open_source, suffix_of
from causemine.readers.grid import Row


def read_rows(path: str | Path) -> Iterator[Row]:
    """Yield the rows of a CSV, TSV, XLSX, Parquet or JSONL file. Any fault in it raises a ReadError.

    Of a workbook's sheets, the largest is read, together with those that have the same columns.
    """
    with open_source(path) as source:
        name = format_of(source, suffix_of(path))
        if name not in TABLES:
            raise source.error("this is not a table; give a CSV, TSV, XLSX, Parquet or JSONL file")
        tables = import_module(f"causemine.readers.{name}").read_tables(source)
        if name == "workbook":
            sheets = [rows for table in tables if (rows := list(table.rows))]
            columns = max(sheets, key=lambda rows: len(rows) * len(rows[0]))[0].keys() if sheets else None
            yield from (row for rows in sheets if rows[0].keys() == columns for row in rows)
        else:
            yield from next(tables).rows
        if source.cut_off:
            raise source.error(f"{source.cut_off}; copy or download it again")
