"""A run's input files, local or behind an fsspec URL, each with a stamp that shows whether it has changed."""

import errno
import glob
import hashlib
import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from causemine.errors import CausemineError, ReadError, UsageError
from causemine.readers import find_files, read_file
from causemine.records import Document

_URL = re.compile(r"[A-Za-z][\w+.-]+(?:://|::)")
_HASHED_BYTES = 64 * 1024 * 1024  # hashing a whole crawl on one machine would take longer than mining it on many
_VERSION_KEYS = ("ETag", "etag", "Last-Modified", "LastModified", "last_modified", "mtime", "blob_id", "CRC")
_PASSING_FAULTS = {errno.EIO, errno.ESTALE, errno.ENOSPC, errno.ENOMEM, errno.ENOENT, errno.EACCES, errno.ETIMEDOUT}


class Input(NamedTuple):
    source: str  # as results name it
    location: str  # an absolute path or a URL
    size: int
    stamp: str

    @property
    def has_secret(self) -> bool:
        return is_url(self.location) and self.location != _without_secrets(self.location)

    def documents(
        self, text_column: str | None, on_error: Callable[[ReadError], None], on_note: Callable[[str], None]
    ) -> Iterator[Document]:
        """The same documents every time, or a failure: shards are cut by counting them."""

        def on_lasting_error(error: ReadError) -> None:
            if getattr(error.__cause__, "errno", None) in _PASSING_FAULTS:
                raise CausemineError(str(error)) from error
            on_error(error)

        with self._on_disk() as path:
            yield from read_file(
                path, source=self.source, text_column=text_column, on_note=on_note, on_error=on_lasting_error
            )

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        if not is_url(self.location):
            file = Path(self.location)
            self._expect(*_measured(file))
            yield file
            return
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, _file_name(self.location))
            with _remote(self.location, self.source) as (system, path):
                found = _described(self.location, system.info(path))
                self._expect(found.size, found.stamp)
                system.get_file(path, str(copy))
            yield copy

    def _expect(self, size: int, stamp: str) -> None:
        if (size, stamp) != (self.size, self.stamp):
            raise CausemineError(f"{self.source} has changed since the run began")


def is_url(name: str) -> bool:
    return bool(_URL.match(name))


def find_inputs(
    names: Iterable[str], output: Path, on_error: Callable[[ReadError], None], on_note: Callable[[str], None]
) -> list[Input]:
    """Each file once, in the order given. Whatever lies in the run's own folder is no input."""
    found: dict[str, Input] = {}
    for name in names:
        if name == "-":
            raise UsageError(
                "a corpus run must be able to read its input again, so save standard input to a file first"
            )
        for file in _remote_files(name) if is_url(name) else _local_files(name, output, on_error, on_note):
            found.setdefault(file.location, file)
    return list(found.values())


def _local_files(
    name: str, output: Path, on_error: Callable[[ReadError], None], on_note: Callable[[str], None]
) -> Iterator[Input]:
    # Paths are strings here, and each folder is resolved once, because pathlib would outweigh mining a small file.
    real_folder = cache(os.path.realpath)
    inside_output = os.path.join(output, "")  # noqa: PTH118
    for path in find_files([name], on_error, on_note):
        folder, file = os.path.split(path)
        # The name is kept as it is, because a link's target may lack the extension that tells the format.
        location = os.path.join(real_folder(folder), file)  # noqa: PTH118
        try:
            if not (os.path.realpath(location) if path.is_symlink() else location).startswith(inside_output):
                yield Input(str(path), location, *_measured(path))
        except OSError as error:
            on_error(ReadError(str(path), error.strerror or str(error)))


def _measured(path: Path) -> tuple[int, str]:
    """A local file's size and stamp."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UsageError(f"a corpus run must be able to read its input again, and {path} is not a regular file")
    if status.st_size > _HASHED_BYTES:
        return status.st_size, f"modified at {status.st_mtime_ns}"
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while data := file.read(1 << 16):  # hashlib.file_digest takes twice as long over a small file
            digest.update(data)
    return status.st_size, digest.hexdigest()


def _remote_files(url: str) -> list[Input]:
    _, chain, rest = url.partition("::")
    with _remote(url, url) as (system, path):
        if glob.has_magic(path.partition("?")[0]):
            listing = system.glob(path, detail=True)
        elif (details := system.info(path))["type"] == "file":
            return [_described(url, details)]
        else:
            listing = system.find(path, detail=True)
        # Not every listing holds what `info` does, which is what a worker will compare.
        names = [name for name in sorted(listing) if listing[name]["type"] == "file" and not _is_hidden(name)]
        files = [_described(system.unstrip_protocol(name) + chain + rest, system.info(name)) for name in names]
    if not files:
        raise ReadError(_without_secrets(url), "no file is there")
    return files


def _described(url: str, details: dict[str, Any]) -> Input:
    stamp = " ".join(str(details[key]) for key in _VERSION_KEYS if details.get(key))
    return Input(_without_secrets(url), url, details.get("size") or 0, stamp)


@contextmanager
def _remote(url: str, source: str) -> Iterator[tuple[Any, str]]:
    import fsspec

    try:
        yield fsspec.url_to_fs(url)
    except CausemineError:
        raise
    except Exception as error:  # every store's client has errors of its own
        reason = "no such file" if isinstance(error, FileNotFoundError) else _without_secrets(str(error))
        raise ReadError(_without_secrets(source), reason) from error


def _without_secrets(url: str) -> str:
    """Results are passed around, and a URL may hold a password or a signature."""
    return re.sub(r"(?<=://)[^/\s]*@|\?[^\s:]*=[^\s:]*", "", url)


def _file_name(url: str) -> str:
    return _without_secrets(url).partition("::")[0].rstrip("/").rpartition("/")[2]


def _is_hidden(path: str) -> bool:
    return path.rpartition("/")[2].startswith((".", "_"))  # as _SUCCESS and .crc files beside a table's parts
