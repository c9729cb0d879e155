"""Which files causemine wrote. People save results beside their documents, and a later run must not mine those."""

import re
import zipfile
import zlib
from pathlib import Path

# A sheet's column names, with a format's own bytes between them.
_COLUMNS = rb"source.{1,99}?page.{1,99}?heading.{1,999}?counterfactual.{1,99}?document.{1,99}?start"
_RECORD = rb'\A\[?\s*\{"source":"[^\n]*?","document":"[^\n]*?","page":\w+,"heading":'
_SIGNS = {
    ".jsonl": _RECORD,
    ".json": _RECORD + rb'|\A\{\s*"nodes":.*?"wordings":',
    ".csv": rb"\A\xef\xbb\xbf(?:cause,effect,sign,status,offset,disputed|" + _COLUMNS + b")",
    ".tsv": rb"\A\xef\xbb\xbf" + _COLUMNS,
    ".xlsx": _COLUMNS,
    ".parquet": _COLUMNS,
    ".html": rb'<template id="report-template">',
}
_HEAD = 32 * 1024


def is_own_output(path: Path) -> bool:
    suffix = path.suffix.lower()
    try:
        return suffix in _SIGNS and bool(re.search(_SIGNS[suffix], _head(path, suffix), re.DOTALL))
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError):
        return False  # its reader will say what is wrong


def _head(path: Path, suffix: str) -> bytes:
    """The bytes where a file of this kind names its columns."""
    if suffix == ".xlsx":
        with zipfile.ZipFile(path) as archive:
            # Excel moves the text to a table of its own when it saves the workbook again.
            parts = {"xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"}.intersection(archive.namelist())
            return b"".join(archive.open(part).read(_HEAD) for part in parts)
    with path.open("rb") as file:
        if suffix == ".parquet":  # it ends with its footer's length and "PAR1"
            file.seek(-8, 2)
            file.seek(-8 - int.from_bytes(file.read(4), "little"), 2)
        return file.read(_HEAD)
