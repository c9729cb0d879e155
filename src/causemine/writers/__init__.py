"""Results to files. A format's library is imported only when that format is asked for."""

from collections.abc import Callable, Iterable
from importlib import import_module
from os import PathLike
from pathlib import Path

from causemine.errors import UsageError
from causemine.files import replacing
from causemine.records import Sentence

_WRITERS = {
    ".jsonl": ("jsonl", "write_jsonl"),
    ".jsonl.gz": ("jsonl", "write_jsonl_gz"),
    ".json": ("jsonl", "write_json"),
    ".csv": ("delimited", "write_csv"),
    ".tsv": ("delimited", "write_tsv"),
    ".xlsx": ("xlsx", "write_xlsx"),
    ".parquet": ("parquet", "write_parquet"),
}
EXTENSIONS = (*_WRITERS, ".html")


def output_format(path: str | PathLike[str]) -> str:
    """The extension that picks the format, in lower case."""
    name = Path(path).name.lower()
    for extension in EXTENSIONS:
        if name.endswith(extension):
            return extension
    raise UsageError(f"cannot tell what format to write from the name {path}. End it in {', '.join(EXTENSIONS)}")


def write(sentences: Iterable[Sentence], path: str | PathLike[str]) -> None:
    """Stream results into the format that the extension names. If anything fails, `path` stays as it was."""
    extension = output_format(path)
    if extension == ".html":
        from causemine.report import write_report

        write_report(sentences, Path(path))
        return
    module, function = _WRITERS[extension]
    writer: Callable[[Iterable[Sentence], Path], None] = getattr(import_module(f"{__name__}.{module}"), function)
    with replacing(Path(path)) as draft:
        writer(sentences, draft)
