"""Send a file to its format's reader. Each format's library is imported only when such a file comes."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from os.path import splitext
from pathlib import Path
from typing import IO

from causemine.errors import ReadError
from causemine.readers.source import OLE, OnError, OnNote, Source, report
from causemine.readers.table_as_text import holds_table
from causemine.records import Document
from causemine.text.language import skip_reason

# Each format is a module here, with either `read_document`, `read_tables` or `read_records`.
_PROSE = {
    "plain": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx .docm",
}
TABLES = {
    "delimited": ".csv .tsv .tab",
    "jsonl": ".jsonl .ndjson .json",
    "workbook": ".xlsx .xlsm .xls .ods",
    "parquet": ".parquet",
}
_FORMATS = {
    suffix: name
    for name, suffixes in {**_PROSE, **TABLES, "crawl": ".warc .wet"}.items()
    for suffix in suffixes.split()
}
_PACKED = (".gz", ".zst", ".zstd", ".xz", ".bz2")
_SIGNATURES = {"pdf": rb"%PDF-\d", "crawl": rb"WARC/\d\.\d+\r?\n", "parquet": rb"PAR1\x15"}
_OPENINGS = {
    "html": rb"(?i)\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|div|p|span|h1|article)\b",
    "jsonl": rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_CONVERT = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), "save it as .docx"),
    **dict.fromkeys((".ppt", ".pptx", ".epub"), "export it as PDF"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z"), "unpack it and give the folder"),
}


def read_file(
    path: str | Path,
    *,
    source: str | None = None,
    text_column: str | None = None,
    on_note: OnNote = None,
    on_error: OnError = None,
) -> Iterator[Document]:
    """Yield a file's documents. `source` names it in results and messages, if its path should not."""
    try:
        with open_source(path, source) as opened:
            opened.text_column, opened.on_note, opened.on_error = text_column, on_note, on_error
            yield from _documents(opened, suffix_of(path) or suffix_of(opened.name))
    except ReadError as error:
        report(error, on_error)


def read_stream(
    stream: IO[bytes], source: str, *, text_column: str | None = None, on_note: OnNote = None, on_error: OnError = None
) -> Iterator[Document]:
    """`read_file` for an open binary stream. `source`'s extension, or else the content, tells the format."""
    try:
        yield from _documents(Source(source, stream, None, text_column, on_note, on_error), suffix_of(source))
    except ReadError as error:
        report(error, on_error)


def format_named(path: str | Path) -> str | None:
    return _FORMATS.get(suffix_of(path))


def suffix_of(path: str | Path) -> str:
    stem, suffix = splitext(str(path).lower())  # noqa: PTH122 (pathlib would outweigh reading a small file)
    return splitext(stem)[1] if suffix in _PACKED else suffix  # noqa: PTH122


@contextmanager
def open_source(path: str | Path, name: str | None = None) -> Iterator[Source]:
    # Under any locale, a file's name is most likely UTF-8. Where it is not, escapes keep two names apart.
    name = (name or str(path)).encode(errors=sys.getfilesystemencodeerrors()).decode(errors="backslashreplace")
    file = path if isinstance(path, Path) else Path(path)
    try:
        stream = file.open("rb")
    except FileNotFoundError:
        raise ReadError(name, "no such file; check the path") from None
    except (OSError, ValueError) as error:
        raise ReadError(name, f"cannot be opened: {getattr(error, 'strerror', error)}") from None
    with stream:
        yield Source(name, stream, file if file.is_file() else None)


def format_of(source: Source, suffix: str) -> str:
    """Unpack the source and name its format. A signature outranks the extension, and a guess only ".txt"."""
    source.decompress()
    head = source.peek(16).removeprefix(b"\xef\xbb\xbf")
    if not head:
        raise source.error(source.cut_off or "the file is empty")
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return name
    if suffix in _CONVERT:
        raise source.error(f"{suffix} files cannot be read; {_CONVERT[suffix]}")
    named = _FORMATS.get(suffix)
    if head.startswith(b"PK\x03\x04") and named not in ("docx", "workbook"):
        return "docx" if b"word/" in source.peek(4096) else "workbook"
    if suffix == ".xls" and not head.startswith((b"PK", OLE, b"<?xml")):
        # Many systems export a web page or tab-separated text under this name, since Excel opens them.
        named = "html" if head.lstrip().startswith(b"<") else "delimited"
    if named and named != "plain":
        return named
    guessed = next((name for name, opening in _OPENINGS.items() if re.match(opening, head[:2000])), None)
    return guessed or ("delimited" if holds_table(source) else "plain")


def _documents(source: Source, suffix: str) -> Iterator[Document]:
    name = format_of(source, suffix)
    reader = import_module(f"causemine.readers.{name}")
    try:
        if name in TABLES:
            from causemine.readers.columns import row_documents

            yield from row_documents(source, reader.read_tables(source))
        elif name in _PROSE:
            yield _checked(source, reader.read_document(source))
        else:
            yield from reader.read_records(source)
    except OSError as error:
        raise source.error(f"cannot be read: {error.strerror or error}") from error
    except ReadError as error:
        if not source.cut_off:
            raise
        raise source.error(f"{source.cut_off}; copy or download it again") from error
    if source.cut_off:
        raise source.error(f"{source.cut_off}; what came before was read. Copy or download it again")


def _checked(source: Source, document: Document) -> Document:
    reason = skip_reason(document.text)
    if reason == "empty":
        raise source.error("the file is empty, or holds only figures, pictures or code")
    if reason:
        raise source.error(f"{reason}; only English text can be mined, so translate it first")
    return document
