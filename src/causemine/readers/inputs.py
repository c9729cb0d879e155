"""What the user names to documents."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from causemine.readers.formats import read_file, read_stream
from causemine.readers.source import OnError, OnNote
from causemine.records import Document


def find_files(inputs: Iterable[str | Path], on_error: OnError = None, on_note: OnNote = None) -> list[Path]:
    return [file for path in map(Path, inputs) for file in (sorted(path.rglob("*.*")) if path.is_dir() else [path])]


def read(
    *inputs: str | Path, text_column: str | None = None, on_error: OnError = None, on_note: OnNote = None
) -> Iterator[Document]:
    for name in inputs:
        if name == "-":
            yield from read_stream(sys.stdin.buffer, "-")
        else:
            for path in find_files([name]):
                yield from read_file(path, text_column=text_column, on_note=on_note, on_error=on_error)
