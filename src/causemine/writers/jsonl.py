"""One JSON record a sentence."""

import gzip
import io
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import orjson

from causemine.records import Sentence, valid_unicode

_OPTIONS = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
_LINE_OPTIONS = _OPTIONS | orjson.OPT_APPEND_NEWLINE


def write_lines(sentences: Iterable[Sentence], stream: IO[bytes]) -> None:
    for sentence in sentences:
        stream.write(to_json(sentence.to_dict(), _LINE_OPTIONS))


def write_jsonl(sentences: Iterable[Sentence], path: Path) -> None:
    with path.open("wb", buffering=1 << 16) as file:
        write_lines(sentences, file)


def write_jsonl_gz(sentences: Iterable[Sentence], path: Path) -> None:
    """The header holds no name or time, so equal results give equal bytes."""
    with (
        path.open("wb") as file,
        io.BufferedWriter(gzip.GzipFile("", "wb", 3, file, mtime=0), 1 << 16) as stream,
    ):
        write_lines(sentences, stream)


def write_json(sentences: Iterable[Sentence], path: Path) -> None:
    with path.open("wb", buffering=1 << 16) as file:
        file.write(b"[")
        for index, sentence in enumerate(sentences):
            file.write(b",\n" if index else b"\n")
            file.write(to_json(sentence.to_dict()))
        file.write(b"\n]\n")


def to_json(value: Any, options: int = _OPTIONS) -> bytes:
    try:
        return orjson.dumps(value, _plain, options)
    except orjson.JSONEncodeError:
        return orjson.dumps(_encodable(value), _plain, options)


def _plain(value: Any) -> Any:
    """Metadata that JSON has no type for."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, tuple | set | frozenset):
        return list(value)
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return valid_unicode(str(value))


def _encodable(value: Any, depth: int = 0) -> Any:
    """The slow path, for what orjson refuses: lone surrogates, integers past 64 bits and very deep nesting."""
    if isinstance(value, str):
        return valid_unicode(value)
    if isinstance(value, int) and value.bit_length() > 63:
        return orjson.Fragment(str(Decimal(value)))  # Decimal has no limit on digits, as str(int) has
    if depth > 100:
        return orjson.Fragment(json.dumps(value, default=_plain))
    if isinstance(value, Mapping):
        return {valid_unicode(str(key)): _encodable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item, depth + 1) for item in value]
    return value
