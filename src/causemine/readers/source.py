"""One open input, as every format's reader receives it."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from sys import version_info
from typing import IO, Any

from causemine.errors import ReadError
from causemine.readers import limits

OnError = Callable[[ReadError], None] | None
OnNote = Callable[[str], None] | None

CHUNK = 64 * 1024
OLE = b"\xd0\xcf\x11\xe0"  # begins Office's old formats, and its new ones when they are encrypted
_ZSTD = "compression.zstd" if version_info >= (3, 14) else "backports.zstd"
_DECOMPRESSORS = {
    b"\x1f\x8b": "gzip",
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _ZSTD,  # pzstd begins with a skippable frame
    b"\xfd7zXZ\x00": "lzma",
    rb"BZh[1-9](?:1AY|\x17rE)": "bz2",  # with a first block, or empty
}


def report(error: ReadError, on_error: OnError) -> None:
    if on_error is None:
        raise error
    on_error(error)


@dataclass(slots=True)
class Source:
    """A stream of decompressed bytes. `path` is set while those are exactly the bytes of a regular file."""

    name: str
    stream: IO[bytes]
    path: Path | None = None
    text_column: str | None = None
    on_note: OnNote = None
    on_error: OnError = None
    ahead: bytes = b""  # peeked at, not yet read
    position: int = 0
    cut_off: str | None = None  # why the stream ended before it should have

    def error(self, reason: str) -> ReadError:
        return ReadError(self.name, reason)

    def report(self, reason: str) -> None:
        """Name a part that could not be read. The reader goes on if the caller takes errors."""
        report(self.error(reason), self.on_error)

    def note(self, message: str) -> None:
        if self.on_note:
            self.on_note(f"{self.name}: {message}")

    def decompress(self) -> None:
        name = next((name for magic, name in _DECOMPRESSORS.items() if re.match(magic, self.peek(8))), None)
        if name:
            module, packed = import_module(name), Source(self.name, self.stream, ahead=self.ahead)
            # Large dumps are packed with `zstd --long=31`, a window that the library refuses unless asked.
            settings = {"options": {module.DecompressionParameter.window_log_max: 31}} if name == _ZSTD else {}
            self.stream, self.path, self.ahead = module.open(io.BufferedReader(_Raw(packed)), **settings), None, b""

    def peek(self, size: int) -> bytes:
        """Return at least `size` bytes, if the stream has them, without consuming them."""
        while len(self.ahead) < size and (data := self._next_bytes(CHUNK)):
            self.ahead += data
        return self.ahead

    def read(self, size: int = CHUNK) -> bytes:
        """Return what is ready, so that a pipe's lines are mined as they arrive."""
        if self.ahead:
            data, self.ahead = self.ahead[:size], self.ahead[size:]
        else:
            data = self._next_bytes(size)
        self.position += len(data)
        return data

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """For formats that are read from the end, or by a library that wants a path."""
        if self.path:
            yield self.path
            return
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="causemine-") as folder:
            path = Path(folder, "input")
            with path.open("wb") as file:
                for data in iter(self.read, b""):
                    if self.position > limits.UNPACKED_BYTES:
                        raise self.error(limits.too_large("the unpacked file", limits.UNPACKED_BYTES))
                    file.write(data)
            yield path

    def _next_bytes(self, size: int) -> bytes:
        if self.cut_off:
            return b""
        try:
            data: bytes = getattr(self.stream, "read1", self.stream.read)(size)
        except Exception as error:  # each decompressor and each remote file system has errors of its own
            self.cut_off = "the file is cut off" if isinstance(error, EOFError) else f"the file is damaged ({error})"
            return b""
        return data


class _Raw(io.RawIOBase):
    """Hands a decompressor the bytes that were peeked at, and then the rest."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.source.read(len(buffer))
        if self.source.cut_off:
            raise OSError(self.source.cut_off)
        buffer[: len(data)] = data
        return len(data)
