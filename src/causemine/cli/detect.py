from typing import Annotated

from typer import Option

from causemine.cli import options


def detect(
    inputs: options.Inputs,
    output: options.Output = None,
    task: options.TaskName = None,
    fast: Annotated[bool, Option("--fast", help="Use the screening model alone: far quicker, less accurate.")] = False,
    unique: options.Unique = False,
    keep_all: options.KeepAll = False,
    no_split: options.NoSplit = False,
    text_column: options.TextColumn = None,
    model: options.ModelName = "default",
    threshold: options.Threshold = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Score sentences, without finding spans."""
    from causemine.cli.job import Job, chosen_model
    from causemine.filters import select
    from causemine.miner import load

    miner = load(chosen_model(model, fast), threshold=threshold, threads=threads, device=device)
    job = Job(inputs, output, text_column)
    sentences = job.mine(miner.detect_many, task=task, keep_all=keep_all, split=not no_split)
    job.deliver(select(sentences, unique=unique))
