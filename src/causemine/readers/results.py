"""Results that `extract` or `corpus` wrote, read back as sentences."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from causemine.errors import ReadError
from causemine.readers import limits
from causemine.readers.decoding import lines
from causemine.readers.formats import format_named, open_source
from causemine.readers.source import OnError, Source, report
from causemine.records import SIGNS, STATUSES, Sentence

_SHARDS, _PLAN, _STATISTICS = "*.jsonl.gz", "run.json", "stats.json"  # in a corpus run's folder
_ADVICE = "make results with `causemine extract INPUT -o results.jsonl`"


def read_results(path: str | Path, *, on_error: OnError = None) -> Iterator[Sentence]:
    """Read a .jsonl or .json result file, standard input ("-"), or every shard in a corpus run's folder.

    A file that is cut off, or a run that is not finished, raises a ReadError. Given `on_error`, that receives
    the error instead, and the whole records are read.
    """
    is_piped, path = str(path) == "-", Path(path)
    files = sorted(path.glob(_SHARDS)) if path.is_dir() else [path]
    if path.is_dir() and (path / _PLAN).exists() and not (path / _STATISTICS).exists():
        reason = "the corpus run is not finished, so results are missing; wait for it, or repeat its command"
        report(ReadError(str(path), reason), on_error if files else None)
    if not files:
        raise ReadError(str(path), f"holds no {_SHARDS} shards; give the folder that `causemine corpus` wrote")
    for file in files:
        with nullcontext(Source("-", sys.stdin.buffer)) if is_piped else open_source(file) as source:
            if format_named(file) not in ("jsonl", "plain", None):
                raise source.error(f"results are read only from .jsonl and .json files; {_ADVICE}")
            yield from _sentences(source)
            if source.cut_off:
                report(source.error(f"{source.cut_off}; its whole results were read. Copy or make it again"), on_error)


def files_behind(path: Path) -> list[Path]:
    """The files that hold these results: for a corpus run, its shards and its records."""
    return [*path.glob(_SHARDS), path / _PLAN, path / _STATISTICS] if path.is_dir() else [path]


def _sentences(source: Source) -> Iterator[Sentence]:
    source.decompress()
    stream = lines(source, limits.TEXT_BYTES)
    for number, line in enumerate(stream, 1):
        if line.isspace():
            continue
        is_array = number == 1 and line.startswith("[")
        text = "".join(chain([line], stream)) if is_array else line.removeprefix("\ufeff")
        try:
            value = orjson.loads(text)
            yield from map(_checked, value if is_array else [value])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            if number > 1 and isinstance(error, orjson.JSONDecodeError) and not line.endswith("\n"):
                source.cut_off = "the file is cut off"
            elif is_array:
                raise source.error(f"this is not a whole array of results; {_ADVICE}") from error
            else:
                raise source.error(f"line {number} is not a result; {_ADVICE}") from error


def _checked(record: Any) -> Sentence:
    """A result file may have been edited by hand or by a script."""
    sentence = Sentence.from_dict(record)
    sound = isinstance(sentence.source, str) and isinstance(sentence.document, str)
    stretches: list = [sentence]
    for relation in sentence.relations or ():
        sound &= relation.status in STATUSES and relation.sign in SIGNS and isinstance(relation.score, int | float)
        spans = [*relation.causes, *relation.effects, *filter(None, [relation.cue])]
        stretches += spans + [span.via for span in spans if span.via]
    if not sound or any((type(s.start), type(s.end), type(s.text)) != (int, int, str) for s in stretches):
        raise ValueError("a field has the wrong type")
    return sentence
