"""Parquet, by way of DuckDB. A user's column keeps its type if all its values share one, and is text otherwise."""

import glob
import shutil
import tempfile
from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Any

import duckdb

from causemine.errors import WriteError
from causemine.files import has_utf8_name
from causemine.records import Sentence
from causemine.writers.jsonl import to_json
from causemine.writers.sheet import sheet_of

_SQL_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", date: "DATE", datetime: "TIMESTAMP"}
_OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def write_parquet(sentences: Iterable[Sentence], path: Path) -> None:
    if has_utf8_name(path):
        _write(sentences, path)
        return
    with tempfile.TemporaryDirectory() as folder:  # DuckDB opens no other name
        _write(sentences, Path(folder, "results"))
        shutil.copyfile(Path(folder, "results"), path)


def _write(sentences: Iterable[Sentence], path: Path) -> None:
    with sheet_of(sentences, path.parent) as sheet, tempfile.TemporaryDirectory(".partial", ".", path.parent) as folder:
        types = [_sql_type(kinds) for kinds in sheet.columns.values()]
        longest_line = 0
        with Path(folder, "rows").open("w+b") as lines:
            for row in sheet.rows:
                for index, value in enumerate(row):
                    if value is not None and not isinstance(value, str):
                        types[index] = types[index] if _fits(value, types[index]) else "VARCHAR"
                        row[index] = str(value)
                longest_line = max(longest_line, lines.write(to_json(dict(enumerate(row))) + b"\n"))
        selected = ", ".join(
            f'CAST("{index}" AS {types[index]}) AS {_quoted(name or f"column {index + 1}")}'
            for index, name in enumerate(sheet.columns)
        )
        try:
            with duckdb.connect(config={**_OFFLINE, "threads": 1, "temp_directory": folder}) as connection:
                connection.execute("SET enable_progress_bar = false")
                connection.execute(
                    f"COPY (SELECT {selected} FROM read_json($rows, format = 'newline_delimited', columns = $columns, "
                    "maximum_object_size = $longest, hive_partitioning = false)) "
                    "TO $target (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 32768, USE_TMP_FILE false)",
                    {
                        "rows": glob.escape(lines.name),
                        "columns": {str(index): "VARCHAR" for index in range(len(types))},
                        "longest": max(longest_line, 1 << 20),
                        "target": str(path),
                    },
                )
        except duckdb.Error as error:
            raise WriteError(f"cannot write Parquet in {path.parent}: {error}") from error
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # what DuckDB turns Ctrl-C into
                raise KeyboardInterrupt from None
            raise


def _sql_type(kinds: set[type]) -> str:
    if kinds == {int, float}:
        return "DOUBLE"
    return _SQL_TYPES.get(next(iter(kinds)), "VARCHAR") if len(kinds) == 1 else "VARCHAR"


def _fits(value: Any, sql_type: str) -> bool:
    if isinstance(value, int):
        return value.bit_length() <= (53 if sql_type == "DOUBLE" else 63)
    return not getattr(value, "tzinfo", None)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", " ") + '"'
