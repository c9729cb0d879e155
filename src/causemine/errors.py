"""Failures that a user can put right. Each message says what went wrong and what to do next."""

from collections.abc import Iterator
from contextlib import contextmanager


class CausemineError(Exception):
    """Base of every error that causemine raises on purpose."""


class UsageError(CausemineError, ValueError):
    """The request itself is wrong: an unknown task, output format or setting."""


class ReadError(CausemineError):
    """A file, or part of one, could not be read."""

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(source, reason)
        self.source = source
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


class WriteError(CausemineError):
    """The output could not be written."""


class ModelError(CausemineError):
    """A model folder is missing, damaged, or cannot run here."""


class DataError(CausemineError):
    """Labelled data cannot be used for training or evaluation."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise CausemineError(
            f"this needs the '{extra}' extra ({error.name} is not installed). "
            f'In the causemine checkout, run: pip install ".[{extra}]"'
        ) from error
