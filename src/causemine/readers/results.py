"""Results that `extract` or `corpus` wrote, read back as sentences."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import orjson

from causemine.errors import ReadError
from causemine.readers.source import OnError, report
from causemine.records import SIGNS, STATUSES, Sentence

_SHARDS, _PLAN, _STATISTICS = "*.jsonl.gz", "run.json", "stats.json"  # in a corpus run's folder


def read_results(path: str | Path, *, on_error: OnError = None) -> Iterator[Sentence]:
    """Read a .jsonl or .jsonl.gz result file, or every shard in a corpus run's folder.

    A file that is cut off, or a run that is not finished, raises a ReadError. Given `on_error`, that receives
    the error instead, and the whole records are read.
    """
    path = Path(path)
    files = sorted(path.glob(_SHARDS)) if path.is_dir() else [path]
    if path.is_dir() and (path / _PLAN).exists() and not (path / _STATISTICS).exists():
        reason = "the corpus run is not finished, so results are missing; wait for it, or repeat its command"
        report(ReadError(str(path), reason), on_error if files else None)
    if not files:
        raise ReadError(str(path), f"holds no {_SHARDS} shards; give the folder that `causemine corpus` wrote")
    for file in files:
        yield from _read_lines(file, on_error)


def files_behind(path: Path) -> list[Path]:
    """The files that hold these results: for a corpus run, its shards and its records."""
    return [*path.glob(_SHARDS), path / _PLAN, path / _STATISTICS] if path.is_dir() else [path]


def _read_lines(path: Path, on_error: OnError) -> Iterator[Sentence]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line.removeprefix(b"\xef\xbb\xbf"), path, number)
    except EOFError:
        reason = "the file is cut off; its whole results were read. Copy or make it again"
        report(ReadError(str(path), reason), on_error)
    except (OSError, zlib.error) as error:
        raise ReadError(str(path), f"cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _parse(line: bytes, path: Path, number: int) -> Sentence:
    try:
        sentence = Sentence.from_dict(orjson.loads(line))
        _check(sentence)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        if number > 1 and isinstance(error, orjson.JSONDecodeError) and not line.endswith(b"\n"):
            raise EOFError from error
        raise ReadError(
            str(path), f"line {number} is not a result; make results with `causemine extract INPUT -o results.jsonl`"
        ) from error
    return sentence


def _check(sentence: Sentence) -> None:
    """A result file may have been edited by hand or by a script."""
    sound = isinstance(sentence.source, str) and isinstance(sentence.document, str)
    stretches: list = [sentence]
    for relation in sentence.relations or ():
        sound &= relation.status in STATUSES and relation.sign in SIGNS and isinstance(relation.score, int | float)
        spans = [*relation.causes, *relation.effects, *filter(None, [relation.cue])]
        stretches += spans + [span.via for span in spans if span.via]
    if not sound or any((type(s.start), type(s.end), type(s.text)) != (int, int, str) for s in stretches):
        raise ValueError("a field has the wrong type")
