"""Messages for the person at the terminal. They go to stderr, so that stdout holds only data."""

import os
import sys

from causemine.writers.terminal import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def close_stdout() -> None:
    """After a failed write. Python would otherwise try the write again on exit, and print a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
