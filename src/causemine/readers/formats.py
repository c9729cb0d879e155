"""Send a file to its format's reader."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from causemine.readers.source import OnError, OnNote
from causemine.readers.tables import read_rows
from causemine.records import Document


def read_file(
    path: str | Path,
    *,
    source: str | None = None,
    text_column: str | None = None,
    on_note: OnNote = None,
    on_error: OnError = None,
) -> Iterator[Document]:
    name = source or str(path)
    if Path(path).suffix in (".csv", ".tsv", ".jsonl"):
        for number, row in enumerate(read_rows(path), 1):
            text_column = text_column or max(row, key=lambda key: len(str(row[key])))
            yield Document(row.pop(text_column) or "", name, f"{name}#{number}", row)
    else:
        with Path(path).open("rb") as stream:
            yield from read_stream(stream, name)


def read_stream(
    stream: IO[bytes], source: str, *, text_column: str | None = None, on_note: OnNote = None, on_error: OnError = None
) -> Iterator[Document]:
    yield Document(stream.read().decode(), source, source)
