"""A progress bar that stays below whatever else the terminal shows."""

import sys
from collections.abc import Callable
from functools import cache

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table


@cache
def message_console() -> Console:
    return Console(stderr=True)


def results_console() -> Console:
    """On one terminal, results go through the bar's console, which alone can keep the two apart."""
    return message_console() if sys.stderr.isatty() else Console()


def progress_bar(state: Callable[[], tuple[int, str]], files: int) -> Live:
    """`state` gives the number of files done and a line of counts. It is polled, so the work pays nothing."""

    def render() -> RenderableType:
        done, counts = state()
        row = Table.grid(padding=(0, 2))
        if files > 1:
            row.add_row(ProgressBar(files, done, width=24), f"{done:,} of {files:,} files", counts)
        else:
            row.add_row(ProgressBar(None, width=24), counts)
        return row

    return Live(get_renderable=render, console=message_console(), transient=True, redirect_stdout=False)
