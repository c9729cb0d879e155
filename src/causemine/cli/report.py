from pathlib import Path
from typing import Annotated

from typer import Option

from causemine.cli.graph import describe, load_graph
from causemine.cli.messages import Faults, say
from causemine.cli.options import Aliases, Results
from causemine.errors import UsageError


def report(
    results: Results,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT.html", help="The page to write.")],
    aliases: Aliases = None,
) -> None:
    """Turn results into one page that works offline."""
    from causemine.report import write_graph_report

    if output.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"a report is a web page: end the name {output} in .html")
    faults = Faults()
    graph = load_graph(results, aliases, output, faults)
    write_graph_report(graph, output)
    say(f"{describe(graph)}; wrote {output}")
    faults.exit_if_any()
