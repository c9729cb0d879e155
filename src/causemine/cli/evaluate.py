from typing import Annotated

from typer import Argument, Option

from causemine.cli import options


def evaluate(
    data: Annotated[str, Argument(metavar="DATA", help="A benchmark's name, or a file of labelled texts.")],
    model: options.ModelName = "default",
    task: Annotated[str | None, Option(metavar="NAME", help="The output to judge. By default, the data's own.")] = None,
    dev: Annotated[bool, Option("--dev", help="Score a benchmark's dev part instead of its test set.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON, as fractions.")] = False,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    threshold: options.Threshold = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Measure a model on a public benchmark or your own labels."""
    import json
    from dataclasses import asdict

    from causemine.cli.messages import say
    from causemine.datasets import load_dataset
    from causemine.errors import UsageError
    from causemine.evaluation.judge import figures, judge
    from causemine.miner import load

    miner = load(model, threshold=threshold, threads=threads, device=device)
    dataset = load_dataset(data, text_column=text_column, label_column=label_column, split=False, on_note=say)
    examples = dataset.dev if dev else dataset.test
    if not examples:
        raise UsageError(f"{data} has no dev part: a file is scored whole. Leave out --dev")
    verdict = judge(miner, examples, task or (dataset.task if len(miner.tasks) > 1 else miner.tasks[0]))
    if as_json:
        print(json.dumps(asdict(verdict)))
    else:
        print(*(f"{name:<18} {value}" for name, value in figures(verdict).items()), sep="\n")
