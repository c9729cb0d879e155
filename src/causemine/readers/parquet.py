"""Parquet files, a batch of rows at a time."""

import glob
from collections.abc import Iterator

import duckdb

from causemine.files import has_utf8_name
from causemine.readers.grid import Row, Table
from causemine.readers.source import Source
from causemine.readers.values import plain

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "threads": 1,
}
_BATCH = 1000


def read_tables(source: Source) -> Iterator[Table]:
    yield Table(_rows(source))


def _rows(source: Source) -> Iterator[Row]:
    if source.path and not has_utf8_name(source.path):
        source.path = None  # DuckDB opens no other name, so it gets a copy
    try:
        with source.as_file() as path, duckdb.connect(config=_SETTINGS) as connection:
            connection.execute("SET enable_progress_bar = false; SET enable_external_file_cache = false")
            # DuckDB takes a path for a pattern, and folders such as "year=2024" for columns.
            table, name = "read_parquet(?, hive_partitioning = false)", [glob.escape(str(path.resolve()))]
            kinds = {row[0]: row[1] for row in connection.execute(f"DESCRIBE FROM {table}", name).fetchall()}
            # It needs pytz to hand over a zoned time, so it writes that as text.
            columns = [
                f"#{number}::VARCHAR" if "TIME ZONE" in kind else f"#{number}"
                for number, kind in enumerate(kinds.values(), 1)
            ]
            result = connection.execute(f"SELECT {', '.join(columns)} FROM {table}", name)
            while batch := result.fetchmany(_BATCH):
                for values in batch:
                    yield dict(zip(kinds, map(plain, values), strict=True))
    except (duckdb.Error, ValueError, RuntimeError) as error:
        if str(error) == "Query interrupted":  # what DuckDB turns Ctrl-C into
            raise KeyboardInterrupt from None
        reason = str(error).splitlines()[0]
        raise source.error(f"the file is damaged or is not Parquet ({reason}); copy or export it again") from error
