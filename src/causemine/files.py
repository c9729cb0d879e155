"""Paths, and output that appears whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from causemine.errors import UsageError, WriteError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` only if the block succeeds."""
    target = path.resolve()  # write through a symbolic link instead of replacing it
    if target.exists() and not target.is_file():
        raise WriteError(f"cannot write {path}: it is not a regular file")
    draft = target.with_name(f".{os.urandom(6).hex()}.partial")
    with write_errors(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror or error}") from error


def protect_inputs(inputs: Iterable[Path], output: Path | None) -> None:
    """Refuse an output that is one of the inputs, under any name."""
    if not output or not output.exists():
        return
    existing = output.stat()
    for path in inputs:
        with suppress(OSError):  # its reader will say what is wrong
            if os.path.samestat(path.stat(), existing):
                raise UsageError(f"{output} is one of the inputs, and would be overwritten. Write the output elsewhere")


def has_utf8_name(path: Path) -> bool:
    """Whether a library that takes paths as UTF-8, whatever the locale, will find this one."""
    return os.fsencode(path.resolve()) == str(path.resolve()).encode(errors="replace")
