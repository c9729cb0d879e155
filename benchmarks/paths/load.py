"""The parts that use every core, and so need an idle machine: corpus workers, many clients, and a browser."""

import shutil
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import orjson

import causemine
from benchmarks.paths.features import FAST_SENTENCES, REPORT_RELATIONS
from benchmarks.paths.interfaces import Server, corpus, megabytes, post, serving
from benchmarks.paths.material import SENTENCE, Material, made_up, write_as
from benchmarks.paths.tables import Tables, duration, less_start_up

_CLIENTS, _ROUNDS = 50, 5
_QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


def _figure(tables: Tables, what: str, figure: str) -> None:
    tables.head("Under load", ["What"], ["Figure"])
    tables.row(what, figure)


def workers(material: Material, tables: Tables) -> None:
    count = material.scaled(FAST_SENTENCES, least=2)
    rows = material.drawn(count)
    start_up = corpus("--fast")(write_as([SENTENCE], material.new("one.jsonl"))).seconds
    for files, where in ((1, "one file"), (8, "eight files")):
        folder = material.new("rows").parent
        for number in range(files):
            write_as(rows[number::files], folder / f"{number}.jsonl")
        runs = [corpus(f"--fast --workers {number}")(folder) for number in (1, 2)]
        one, two = (count / less_start_up(run.seconds, start_up) for run in runs)
        figure = f"{one:,.0f} and {two:,.0f} ({two / one:.2f}x)"
        _figure(tables, f"`corpus --fast` on {count:,} rows in {where}: rows a second, one worker and two", figure)
    _figure(tables, "Core-hours for a billion such rows", f"{1e9 / one / 3600:,.0f}")


def clients(material: Material, tables: Tables) -> None:
    texts = material.drawn(material.scaled(8))
    answered, memory = 0, []
    with serving() as server, ThreadPoolExecutor(_CLIENTS) as pool:
        began = time.perf_counter()
        for _ in range(_ROUNDS):
            answered += sum(pool.map(partial(_ask, server), [texts] * _CLIENTS))
            memory.append(megabytes(server.pid, "VmRSS"))
        rate = answered / (time.perf_counter() - began)
    _figure(
        tables, f"{_CLIENTS} clients at once, {answered:,} requests, all answered: requests a second", f"{rate:,.0f}"
    )
    _figure(tables, "The server's MB after a fifth of them, and after all", f"{memory[0]:.0f} and {memory[-1]:.0f}")


def _ask(server: Server, texts: list[str]) -> int:
    with server.connect() as connection:
        return len([post(connection, "/extract", orjson.dumps({"texts": [text]})) for text in texts])


def browser(material: Material, tables: Tables) -> None:
    count = material.scaled(REPORT_RELATIONS)
    what = f"A report of {count:,} relations in Chromium: opening it, and the first search"
    if not shutil.which("chromium"):
        _figure(tables, what, "not run")
        return
    causemine.write(made_up(count, 200), path := material.new("report.html"))
    _figure(tables, what, " and ".join(duration(statistics.median(times)) for times in _open_and_search(path)))


def _open_and_search(path: Path) -> tuple[list[float], list[float]]:
    from playwright.sync_api import sync_playwright

    opening, searching = [], []
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET.split())
        for _ in range(3):
            page = chromium.new_page()
            began = time.perf_counter()
            page.goto(path.as_uri())
            page.locator("#rows tr").first.wait_for()
            page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
            opening.append(time.perf_counter() - began)
            began = time.perf_counter()
            page.fill("#search", "lower increase")
            searching.append(time.perf_counter() - began)
            page.close()
    return opening, searching


PARTS: dict[str, Callable[[Material, Tables], None]] = {"workers": workers, "clients": clients, "browser": browser}
