"""The card in a trained model's folder, written from the run itself."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from causemine.datasets import Dataset
from causemine.evaluation.judge import Verdict, figures
from causemine.training.loop import Outcome


def comparison(before: Verdict, after: Verdict) -> list[tuple[str, str, str]]:
    """Each held-out figure's name, and its value before and after."""
    old, new = figures(before), figures(after)
    return [(name, old.get(name, "-"), value) for name, value in new.items()]


def card(dataset: Dataset, settings: Mapping[str, Any], outcome: Outcome, before: Verdict, after: Verdict) -> str:
    parts = {"training": dataset.train, "dev": dataset.dev, "held out": dataset.test}
    lines = [
        "# A causemine model",
        "",
        f"Trained by causemine {version('causemine')} for the task `{dataset.task}`. "
        "Run it with `causemine detect --model FOLDER INPUT`.",
        "",
        "## Data",
        "",
        f"{_code(dataset.name)}: {dataset.credit}. Licence: {dataset.licence}.",
        "The licence of any pretrained model or word vectors named below also applies.",
        "",
        "| Part | Rows | Positive |",
        "|---|---|---|",
        *(f"| {name} | {len(rows):,} | {sum(row.label for row in rows):,} |" for name, rows in parts.items()),
        "",
        "## Settings",
        "",
        *(f"- {name}: {_code(value)}" for name, value in settings.items()),
        "",
        f"Training ran for {outcome.steps:,} steps ({outcome.epochs:.1f} epochs, {outcome.seconds:.0f} "
        f"seconds). The weights are those of step {outcome.best_step:,}, the best on the dev part.",
        "",
        "## Held-out scores",
        "",
        "In percent, with 95% bootstrap intervals. These rows played no part in training, stopping or calibration.",
        "",
        "| | Before (the base model) | After |",
        "|---|---|---|",
        *(f"| {' | '.join(row)} |" for row in comparison(before, after)),
    ]
    return "\n".join(lines) + "\n"


def _code(value: Any) -> str:
    return "`" + " ".join(str(value).replace("`", "'").split()) + "`"
