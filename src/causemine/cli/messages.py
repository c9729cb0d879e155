"""Messages for the person at the terminal. They go to stderr, so that stdout holds only data."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper

from typer import Exit

from causemine.errors import ReadError, WriteError
from causemine.writers.terminal import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


class Faults:
    """Names each input that is not fully read, as it comes. The command does the rest, and then exits with 1."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: ReadError) -> None:
        self.count += 1
        say(f"causemine: {error}")

    def exit_if_any(self) -> None:
        if self.count:
            raise Exit(1)


@contextmanager
def printing_results() -> Iterator[None]:
    """Standard output may lack some characters, and may close early."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has all that it wants
        close_stdout()
        raise Exit from None
    except OSError as error:
        close_stdout()
        raise WriteError(f"cannot write to standard output: {error.strerror or error}") from error


def close_stdout() -> None:
    """After a failed write. Python would otherwise try the write again on exit, and print a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
