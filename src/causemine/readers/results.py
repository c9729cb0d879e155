"""Results that `extract` or `corpus` wrote, read back as sentences."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import orjson

from causemine.errors import ReadError
from causemine.records import SIGNS, STATUSES, Sentence


def read_results(path: str | Path) -> Iterator[Sentence]:
    """Read a .jsonl or .jsonl.gz result file, or every shard in a corpus run's folder."""
    path = Path(path)
    files = sorted(path.glob("*.jsonl.gz")) if path.is_dir() else [path]
    if not files:
        raise ReadError(str(path), "holds no *.jsonl.gz shards; give the folder that `causemine corpus` wrote")
    for file in files:
        yield from _read_lines(file)


def _read_lines(path: Path) -> Iterator[Sentence]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line.removeprefix(b"\xef\xbb\xbf"), path, number)
    except (OSError, EOFError, zlib.error) as error:
        raise ReadError(str(path), f"cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _parse(line: bytes, path: Path, number: int) -> Sentence:
    try:
        sentence = Sentence.from_dict(orjson.loads(line))
        _check(sentence)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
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
