from functools import partial
from typing import Annotated

from typer import Option

from causemine.cli import options


def extract(
    inputs: options.Inputs,
    output: options.Output = None,
    status: Annotated[
        list[str] | None, Option(metavar="asserted|hedged|denied", help="Keep only this status. May be repeated.")
    ] = None,
    cause: Annotated[
        str | None, Option(metavar="PATTERN", help="Keep causes that match this regular expression.")
    ] = None,
    effect: Annotated[str | None, Option(metavar="PATTERN", help="Keep effects that match, likewise.")] = None,
    unique: options.Unique = False,
    keep_all: options.KeepAll = False,
    no_split: options.NoSplit = False,
    text_column: options.TextColumn = None,
    model: options.ModelName = "default",
    threshold: options.Threshold = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Find causal sentences, with their cues, causes and effects."""
    from causemine.cli.job import Job
    from causemine.filters import select, with_background
    from causemine.miner import load
    from causemine.writers import output_format

    miner = load(model, threshold=threshold, threads=threads, device=device)
    job = Job(inputs, output, text_column)
    is_report = output is not None and output_format(output) == ".html"
    sentences = job.mine(miner.extract_many, keep_all=keep_all or is_report, split=not no_split)
    statuses = [name.strip().lower() for names in status or () for name in names.split(",")]
    choose = partial(select, statuses=statuses, cause=cause, effect=effect, unique=unique)
    job.deliver(with_background(sentences, choose) if is_report else choose(sentences))
