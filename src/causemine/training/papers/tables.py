"""Results as Markdown tables. The paper's figure stands in brackets after ours."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby, zip_longest
from operator import getitem
from statistics import mean, stdev
from typing import Any

from causemine.datasets import load_dataset
from causemine.training.papers.published import SHARES, STATISTICS, Column, Row, Table
from causemine.training.papers.results import Result, Results

NOT_RUN = "not run"


def markdown(table: Table, results: Results) -> str:
    match table.name:
        case "mcdn-2":
            heading, *rows = _statistics()
        case "mcdn-figure-4":
            heading, *rows = _by_share(table, results)
        case "mcdn-figure-5":
            heading, *rows = _by_marker(table, results)
        case _:
            heading, *rows = _scores(table, results)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (heading, ["---"] * len(heading), *rows))


def runs_of(row: Row, results: Results) -> list[Result]:
    return results.of(row.experiment) if row.experiment else []


def values(column: Column, runs: Iterable[Result]) -> list[float]:
    figures: list[Any] = [reduce(getitem, column.path, run) for run in runs]  # type: ignore[arg-type]
    return [column.scale * figure for figure in figures]


def _scores(table: Table, results: Results) -> Iterable[Sequence[str]]:
    with_interval = [column for column in table.columns if column.interval]
    yield ["System", *(c.heading for c in table.columns), *(f"95% of {c.heading}" for c in with_interval), "Seeds"]
    for row in table.rows:
        runs = runs_of(row, results)
        columns = zip_longest(table.columns, row.published)
        cells = [_cell(column, runs, published) for column, published in columns]
        intervals = [_interval(runs[0][str(column.interval)]) if runs else "" for column in with_interval]
        yield [row.label, *cells, *intervals, _runs(runs) or (NOT_RUN if row.experiment else "only quoted")]


def _runs(runs: Sequence[Result]) -> str:
    """How many seeds, and on what."""
    on_gpu = any(run.get("device", "cpu") != "cpu" for run in runs)
    return f"{len(runs)}, {'GPU' if on_gpu else 'CPU'}" if runs else ""


def _cell(column: Column, runs: Sequence[Result], published: float | None = None) -> str:
    parts = []
    if figures := values(column, runs):
        parts.append(f"{mean(figures):.{column.digits}f}")
    if len(figures) > 1:
        parts.append(f"± {stdev(figures):.{column.digits}f}")
    if published is not None:
        parts.append(f"({published:.{column.digits}f})")
    return " ".join(parts)


def _interval(bounds: Sequence[float]) -> str:
    return " to ".join(f"{100 * bound:.1f}" for bound in bounds)


def _by_share(table: Table, results: Results) -> Iterable[Sequence[str]]:
    yield ["System", *(f"{share:.0%}" for share in SHARES)]
    for label, rows in groupby(table.rows, key=lambda row: row.label):
        yield [label, *(_cell(table.columns[0], runs_of(row, results)) or NOT_RUN for row in rows)]


def _by_marker(table: Table, results: Results) -> Iterable[Sequence[str]]:
    yield ["Among", "Commonest markers"]
    runs = runs_of(table.rows[0], results)
    if not runs:
        yield ["errors", NOT_RUN]
    for group, counts in runs[0]["markers"].items() if runs else ():
        yield [group, ", ".join(f"{marker} {count:,}" for marker, count in counts.items())]


def _statistics() -> Iterable[Sequence[str]]:
    yield ["Data", "Causal", "Non-causal", "Mean words"]
    datasets = {name: load_dataset(name) for name in {name for _, name, _ in STATISTICS}}
    for (label, name, parts), published in STATISTICS.items():
        examples = [example for part in parts for example in getattr(datasets[name], part)]
        causal = sum(example.label for example in examples)
        ours = causal, len(examples) - causal, round(mean(len(example.text.split()) for example in examples))
        yield [label, *(f"{our:,} ({their:,})" for our, their in zip(ours, published, strict=True))]
