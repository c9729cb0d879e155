"""Writes a table as Markdown and, once one of its runs is finished, as a plot."""

from itertools import groupby
from statistics import mean

from matplotlib.figure import Figure

from causemine.files import replacing
from causemine.training.papers.published import SETS, Table
from causemine.training.papers.results import Results
from causemine.training.papers.tables import markdown, runs_of, values


def write_table(table: Table, results: Results) -> str:
    text = f"## {table.name}: {table.title}\n\n{markdown(table, results)}"
    with replacing(results.folder / f"{table.name}.md") as draft:
        draft.write_text(text, encoding="utf-8")
    if any(runs_of(row, results) for row in table.rows):
        figure = Figure(layout="constrained")
        figure.suptitle(f"{table.name}: {table.title}")
        {"mcdn-figure-4": _plot_shares, "mcdn-figure-5": _plot_markers}.get(table.name, _plot_beside_paper)(
            figure, table, results
        )
        with replacing(results.folder / f"{table.name}.png") as draft:
            figure.savefig(draft, format="png")
    return text


def _plot_beside_paper(figure: Figure, table: Table, results: Results) -> None:
    shown = [column for column in table.columns if column.interval] or table.columns
    figure.set_size_inches(4 + 3 * len(shown), 1.6 + 0.3 * len(table.rows))
    for axes, column in zip(figure.subplots(1, len(shown), sharey=True, squeeze=False)[0], shown, strict=True):
        index = table.columns.index(column)
        marks = {}
        for place, row in enumerate(table.rows):
            if runs := runs_of(row, results):
                [marks["ours"]] = axes.plot(mean(values(column, runs)), place, "o", color="C0")
                if column.interval:
                    axes.hlines(place, *(100 * bound for bound in runs[0][column.interval]), color="C0")
            if index < len(row.published) and (published := row.published[index]) is not None:
                [marks["paper"]] = axes.plot(published, place, "x", color="C1")
        axes.set(xlabel=column.heading, ylim=(len(table.rows) - 0.5, -0.5))
        axes.set_yticks(range(len(table.rows)), [row.label for row in table.rows])
        axes.grid(alpha=0.3)
    figure.legend(list(marks.values()), list(marks), loc="outside lower center", ncols=2)


def _plot_shares(figure: Figure, table: Table, results: Results) -> None:
    figure.set_size_inches(10, 4)
    for axes, (dataset, title) in zip(figure.subplots(1, len(SETS), sharey=True), SETS.items(), strict=True):
        axes.set(title=title, xlabel="Share of the training data", ylabel="F1", xlim=(0.15, 1.05))
        for label, rows in groupby(table.rows, key=lambda row: row.label):
            points = {
                row.experiment.share: mean(values(table.columns[0], runs))
                for row in rows
                if row.experiment and row.experiment.dataset == dataset and (runs := runs_of(row, results))
            }
            if points:
                axes.plot(list(points), list(points.values()), "o-", label=label.removeprefix(f"{title}: "))
                axes.legend()


def _plot_markers(figure: Figure, table: Table, results: Results) -> None:
    groups = runs_of(table.rows[0], results)[0]["markers"]
    figure.set_size_inches(12, 3.5)
    for axes, (group, counts) in zip(figure.subplots(1, len(groups)), groups.items(), strict=True):
        axes.barh(list(counts)[::-1], list(counts.values())[::-1])
        axes.set(title=group, xlabel="Sentences")
