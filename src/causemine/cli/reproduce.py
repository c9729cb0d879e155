from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

TABLES = "mcdn-2 to mcdn-9, mcdn-figure-4, mcdn-figure-5, fincausal-1, fincausal-2, fincausal-casing, or all"


def reproduce(
    tables: Annotated[list[str], Argument(metavar="TABLE...", help=f"{TABLES}.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="For results, tables and plots. Finished runs are skipped.")
    ] = Path("results"),
    seeds: Annotated[int, Option(min=1, help="Runs of each experiment. The MCDN paper has 5.")] = 1,
    protocol: Annotated[
        Literal["short", "paper"], Option(help="Shorter schedules that were chosen on dev, or the papers' own.")
    ] = "short",
    only: Annotated[
        list[str] | None, Option(metavar="PATTERN", help="Run only experiments with such a name, as in '*.mcdn'.")
    ] = None,
    no_run: Annotated[bool, Option("--no-run", help="Only show what is finished.")] = False,
) -> None:
    """Run the experiments behind the two papers' tables, and set our figures beside theirs."""
    from causemine.cli.messages import say
    from causemine.errors import needs_extra
    from causemine.training.papers.published import find_tables
    from causemine.training.papers.results import Results

    chosen = find_tables(tables)
    results = Results(output, protocol)
    with needs_extra("train"):
        from causemine.training.papers.report import write_table

        failures = 0
        if not no_run:
            from causemine.training.papers.run import run_missing

            experiments = [row.experiment for table in chosen for row in table.rows if row.experiment]
            failures = run_missing(experiments, results, seeds, only or ["*"], say)
    for table in chosen:
        print(write_table(table, results))
    say(f"Wrote the tables and plots to {results.folder}")
    if failures:
        raise Exit(1)
