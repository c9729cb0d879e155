"""The parts that time each feature on one core."""

from collections.abc import Callable
from functools import partial

from benchmarks.paths import programs
from benchmarks.paths.interfaces import Way, command, corpus, http, library
from benchmarks.paths.material import FILING, FORMATS, LARGE, ONE, TINY, Inputs, Material
from benchmarks.paths.tables import COST_COLUMNS, Costs, Tables, measured
from causemine.writers import EXTENSIONS

# The large inputs. Each takes several seconds, and all of them together some minutes.
ENCODER_SENTENCES = 3_000
FAST_SENTENCES = 80_000
FORMAT_SENTENCES = 16_000
RUN_ON_CHARACTERS = 20_000
GRAPH_RELATIONS = 100_000
REPORT_RELATIONS = 20_000
TRAINING_ROWS = 160


def _compare(tables: Tables, feature: str, inputs: Inputs, large: tuple[int, str], ways: dict[str, Way]) -> None:
    """A row for each interface. The library is the first."""
    tables.head("Features", ("Feature", "Through"), (*COST_COLUMNS, "Share, tiny", "Share, large"))
    count, unit = large

    def rows(first: Costs, *others: Costs) -> list[list[str]]:
        made = []
        for interface, costs in zip(ways, (first, *others), strict=True):
            what = f"{feature} through {interface}"
            shares = [tables.share(what, first, costs, size) if made else "" for size in (TINY, LARGE)]
            title = "" if made else f"{feature}, {count:,} {unit}"
            made.append([title, interface, *tables.cells(what, costs, count), *shares])
        return made

    tables.settled(lambda: [measured(way, inputs) for way in ways.values()], rows)


def _mining(material: Material, tables: Tables, line: str, count: int, model: str, options: str) -> None:
    method, count = line.split()[0], material.scaled(count)
    inputs = material.documents("txt", count) | {FILING: material.filing}
    ways = {
        "library": library(partial(programs.mine, method=method, model=model), warm_up=inputs[ONE]),
        "command": command(line),
        "HTTP": http(f"/{method}", model, warm_up=inputs[ONE]),
        "corpus": corpus(options),
    }
    _compare(tables, f"`{line}`", inputs, (count, "sentences"), ways)


def _to_report(tables: Tables, feature: str, inputs: Inputs, large: tuple[int, str]) -> None:
    ways = {
        "library": library(partial(programs.mine, method="extract", keep_all=True), "out.html", warm_up=inputs[ONE]),
        "command": command("extract", "out.html"),
        "HTTP": http("/report", warm_up=inputs[ONE]),
    }
    _compare(tables, feature, inputs, large, ways)


def page(material: Material, tables: Tables) -> None:
    count = material.scaled(ENCODER_SENTENCES // 2)
    inputs = material.documents("txt", count) | {FILING: material.filing}
    del inputs[TINY]  # the service takes 200 files
    _to_report(tables, "`extract` to a report", inputs, (count, "sentences"))


def run_on(material: Material, tables: Tables) -> None:
    count = material.scaled(RUN_ON_CHARACTERS, least=100)
    _to_report(tables, "The same on one run-on sentence", material.run_on(count), (count, "characters"))


def _from_results(material: Material, tables: Tables, name: str, output: str, count: int) -> None:
    count = material.scaled(count)
    inputs = material.results(count)
    ways = {"library": library(getattr(programs, name), output, warm_up=inputs[ONE]), "command": command(name, output)}
    _compare(tables, f"`{name}`", inputs, (count, "relations"), ways)


def train(material: Material, tables: Tables) -> None:
    count = material.scaled(TRAINING_ROWS, least=40)
    ways = {"library": library(programs.train, "model"), "command": command("train", "model")}
    _compare(tables, "`train`", material.labels(count), (count, "rows"), ways)


def _format_row(
    tables: Tables, what: str, count: int, alone: tuple[Way, Inputs], documents: Inputs, ways: dict[str, Way]
) -> None:
    """A reader or a writer alone, then its shares when `ways` mine `documents`. The library is the first."""

    def rows(own: Costs, first: Costs, *others: Costs) -> list[list[str]]:
        interfaces = zip(list(ways)[1:], others, strict=True)
        shares = [tables.share(f"{what} through {interface}", first, costs, LARGE) for interface, costs in interfaces]
        return [[f"`{what.split()[-1]}`", *tables.cells(what, own, count), *shares]]

    tables.settled(lambda: [measured(*alone), *(measured(way, documents, (ONE, LARGE)) for way in ways.values())], rows)


def readers(material: Material, tables: Tables) -> None:
    count = material.scaled(FORMAT_SENTENCES)
    tables.head(f"Readers, {count:,} sentences", ["Format"], (*COST_COLUMNS, "Share, command", "Share, corpus"))
    for extension in FORMATS:
        inputs = material.documents(extension, count)
        ways = {
            "library": library(partial(programs.mine, method="detect", model="fast"), warm_up=inputs[ONE]),
            "command": command("detect --fast"),
            "corpus": corpus("--fast"),
        }
        alone = library(programs.read, "nothing", warm_up=inputs[ONE])
        _format_row(tables, f"reading .{extension}", count, (alone, inputs), inputs, ways)


def writers(material: Material, tables: Tables) -> None:
    count = material.scaled(FORMAT_SENTENCES)
    tables.head(f"Writers, {count:,} results", ["Format"], (*COST_COLUMNS, "Share, command"))
    results, documents = material.results(count), material.documents("txt", count)
    scoring = partial(programs.mine, method="detect", model="fast", keep_all=True)
    for extension in (extension for extension in EXTENSIONS if extension != ".html"):  # that is the report
        output = f"out{extension}"
        ways = {
            "library": library(scoring, output, warm_up=documents[ONE]),
            "command": command("detect --fast --all", output),
        }
        alone = library(programs.write, output, warm_up=results[ONE])
        _format_row(tables, f"writing {extension}", count, (alone, results), documents, ways)


PARTS: dict[str, Callable[[Material, Tables], None]] = {
    "extract": partial(_mining, line="extract", count=ENCODER_SENTENCES, model="default", options=""),
    "detect": partial(_mining, line="detect", count=ENCODER_SENTENCES, model="default", options="--detect"),
    "fast": partial(_mining, line="detect --fast", count=FAST_SENTENCES, model="fast", options="--fast"),
    "page": page,
    "run-on": run_on,
    "graph": partial(_from_results, name="graph", output="graph.csv", count=GRAPH_RELATIONS),
    "report": partial(_from_results, name="report", output="report.html", count=REPORT_RELATIONS),
    "train": train,
    "readers": readers,
    "writers": writers,
}
