"""The `causemine` command: its subcommands, and how failures become messages and exit codes."""

import signal
import sys
from typing import Annotated

import typer

from causemine.cli.corpus import corpus
from causemine.cli.detect import detect
from causemine.cli.evaluate import evaluate
from causemine.cli.extract import extract
from causemine.cli.graph import graph
from causemine.cli.messages import close_stdout, say
from causemine.cli.report import report
from causemine.cli.reproduce import reproduce
from causemine.cli.serve import serve
from causemine.cli.train import train
from causemine.errors import CausemineError, UsageError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help appears three times sooner
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (extract, detect, graph, report, serve, corpus, train, evaluate, reproduce):
    app.command()(command)


def print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"causemine {version('causemine')}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[bool, typer.Option("--version", callback=print_version, help="Show the version.")] = False,
) -> None:
    """Find what causes what in English text."""


def main() -> None:
    # A polite kill unwinds like Ctrl-C, so that no half-written file is left behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="causemine")
    except CausemineError as error:
        say(f"causemine: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"causemine: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        close_stdout()
        sys.exit(1)
