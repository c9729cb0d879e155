"""Parquet files, a batch of rows at a time."""

import glob
from collections.abc import Iterator

import duckdb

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
    try:
        with source.as_file() as path, duckdb.connect(config=_SETTINGS) as connection:
            connection.execute("SET enable_progress_bar = false")
            table = connection.read_parquet(glob.escape(str(path.resolve())), hive_partitioning=False)
            names = table.columns
            # DuckDB needs pytz to hand over a zoned time, so it writes the text itself.
            columns = [
                f"#{number}::VARCHAR" if "TIME ZONE" in str(kind) else f"#{number}"
                for number, kind in enumerate(table.types, 1)
            ]
            result = table.project(", ".join(columns))
            while batch := result.fetchmany(_BATCH):
                for values in batch:
                    yield {
                        name: value if isinstance(value, str) else plain(value)
                        for name, value in zip(names, values, strict=True)
                    }
    except (duckdb.Error, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise source.error(f"the file is damaged or is not Parquet ({reason}); copy or export it again") from error
