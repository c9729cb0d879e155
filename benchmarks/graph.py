"""Time and memory to build a large graph, and time to open a large report in Chromium. Linux only.

The results are made up, with nearly every phrase distinct, so that no cache helps and few concepts merge.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import causemine
from causemine import Relation, Sentence, Span

CAUSES = ["a {n}% increase in the {a} of {b}", "lower {a} {b}", "the impact of {a} on {b} in 2019", "improved {a} {b}"]
EFFECTS = ["{a} {b} decreased ${n} million compared to the prior year", "The increase in {a} {b}", "{a} was {n}%"]
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


def made_up(count: int) -> Iterator[Sentence]:
    """Sentences of one relation each, with two causes and one effect. Words follow Zipf's law."""
    draw = random.Random(0)
    words = ["".join(draw.choices("bcdfgklmnprtaeiou", k=draw.randint(4, 9))) for _ in range(5000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def phrase(templates: list[str]) -> str:
        a, b = draw.choices(words, cum_weights=weights, k=2)
        return draw.choice(templates).format(a=a, b=b, n=draw.randint(1, 99))

    for number in range(count):
        parts = [phrase(EFFECTS), ", primarily ", "due to", " ", phrase(CAUSES), " as well as ", phrase(CAUSES), "."]
        starts = [0, *accumulate(map(len, parts))]
        effect, cue, first, second = (Span(starts[at], starts[at + 1], parts[at]) for at in (0, 2, 4, 6))
        relation = Relation(cue, (first, second), (effect,), draw.choice(["asserted"] * 5 + ["hedged"]), score=0.9)
        name = f"filing-{number // 200}.pdf"
        yield Sentence(name, name, 1 + number % 50, None, 0, starts[-1], "".join(parts), 0.9, True, False, (relation,))


def measure_graph(relations: int, folder: Path, extension: str) -> None:
    causemine.write(made_up(relations), folder / "results.jsonl")
    began = time.perf_counter()
    command = ["-m", "causemine", "graph", folder / "results.jsonl", "-o", folder / f"graph.{extension}"]
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, *command]).pid, 0)
    if status:
        sys.exit("the graph command failed")
    print(
        f"graph of {relations:,} relations, read, built and written as {extension}: "
        f"{time.perf_counter() - began:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), "
        f"peak {usage.ru_maxrss / 1024:.0f} MB"
    )


def measure_report(relations: int, folder: Path) -> None:
    path = folder / "report.html"
    causemine.write(made_up(relations), path)
    opening, searching = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET.split())
        for _ in range(3):
            page = browser.new_page()
            began = time.perf_counter()
            page.goto(path.as_uri())
            page.locator("#rows tr").first.wait_for()
            page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
            opening.append(time.perf_counter() - began)
            began = time.perf_counter()
            page.fill("#search", "lower increase")
            searching.append(time.perf_counter() - began)
            page.close()
    print(
        f"report of {relations:,} relations ({path.stat().st_size / 1e6:.1f} MB), median of 3: "
        f"opens in {statistics.median(opening):.2f} s, first search takes {statistics.median(searching):.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph", type=int, default=100_000, metavar="RELATIONS")
    parser.add_argument("--report", type=int, default=20_000, metavar="RELATIONS")
    parser.add_argument("--format", choices=["csv", "json", "graphml"], default="csv")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        measure_graph(arguments.graph, Path(folder), arguments.format)
        measure_report(arguments.report, Path(folder))


if __name__ == "__main__":
    main()
