"""From what the user names (files, folders, patterns, "-") to documents."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from causemine.errors import ReadError
from causemine.readers.formats import format_named, read_file, read_stream
from causemine.readers.own_output import is_own_output
from causemine.readers.source import OnError, OnNote, report
from causemine.records import Document

_NAMED_IN_NOTE = 10


def read(
    *inputs: str | Path, text_column: str | None = None, on_error: OnError = None, on_note: OnNote = None
) -> Iterator[Document]:
    """Yield the documents in files, folders, glob patterns and standard input ("-"), lazily and in order.

    A file, or a part of one, that cannot be read raises a ReadError. Given `on_error`, that receives the
    error instead and reading goes on. `on_note` hears which column was taken and which files were passed over.
    """
    for name in _expand(inputs, on_error, on_note):
        if name == "-":
            yield from read_stream(sys.stdin.buffer, name, text_column=text_column, on_note=on_note, on_error=on_error)
        else:
            yield from read_file(name, text_column=text_column, on_note=on_note, on_error=on_error)


def find_files(inputs: Iterable[str | Path], on_error: OnError = None, on_note: OnNote = None) -> list[Path]:
    """List the files that `read` would open, each once, in its order."""
    return [Path(name) for name in _expand(inputs, on_error, on_note)]


def _expand(inputs: Iterable[str | Path], on_error: OnError, on_note: OnNote) -> Iterator[str]:
    seen = set()
    for given in map(str, inputs):
        exists = given == "-" or os.path.lexists(given)
        matches = [given] if exists else sorted(glob.glob(given, recursive=True))  # noqa: PTH207 (keeps the spelling)
        if not matches:
            report(ReadError(given, _why_missing(given)), on_error)
        for match in matches:
            for name in _walk(match, on_error, on_note) if os.path.isdir(match) else [match]:  # noqa: PTH112
                if (real := os.path.realpath(name)) not in seen:
                    seen.add(real)
                    yield name


def _why_missing(name: str) -> str:
    if "://" in name:
        return "web addresses are not fetched; download the page and give the file"
    if " " in name and not Path(name).suffix[1:].isalnum():
        return "no such file; to mine a text itself, pipe it in and give - as the input"
    return "no file matches this pattern" if glob.has_magic(name) else "no such file; check the path"


def _walk(folder: str, on_error: OnError, on_note: OnNote) -> list[str]:
    def unreadable(error: OSError) -> None:
        report(ReadError(error.filename, f"cannot be opened: {error.strerror}"), on_error)

    found: list[str] = []
    passed_over: list[str] = []
    own_output: list[str] = []
    visited = {os.path.realpath(folder)}
    for parent, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        entered = []
        for name in sorted(folders):
            if name.startswith(".") or name == "__MACOSX":
                passed_over.append(f"{name}/")
            elif (real := os.path.realpath(Path(parent, name))) not in visited:
                visited.add(real)
                entered.append(name)
        folders[:] = entered
        for name in sorted(files):
            path = os.path.join(parent, name)  # noqa: PTH118 (keeps the spelling)
            # "~$" marks the lock file of a document that is open in Office.
            if not format_named(name) or name.startswith((".", "~$")) or Path(path).is_fifo():
                passed_over.append(os.path.relpath(path, folder))
            elif is_own_output(Path(path)):
                own_output.append(os.path.relpath(path, folder))
            else:
                found.append(path)
    for why, names in (("hidden, or of unknown kind", passed_over), ("written by causemine", own_output)):
        if names and on_note:
            more = f" and {len(names) - _NAMED_IN_NOTE} more" if len(names) > _NAMED_IN_NOTE else ""
            on_note(f"{folder}: not read ({why}): {', '.join(names[:_NAMED_IN_NOTE])}{more}")
    if not found:
        report(ReadError(folder, "the folder holds no document of a known kind; name a file to read it"), on_error)
    return found
