"""The benchmark's structure and counts. No test looks at a measured time."""

import subprocess
import sys
from pathlib import Path

import pytest

import causemine
from benchmarks.paths.interfaces import Cost
from benchmarks.paths.material import FILING, FORMATS, LARGE, ONE, QUARTER, TINY, Material
from benchmarks.paths.tables import Tables

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")


def test_each_interface_gets_a_row_and_finds_what_the_library_finds(example):
    line = [sys.executable, "-m", "benchmarks.paths", example, "--scale", "0.001", "--only", "fast", "clients"]
    done = subprocess.run(line, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300)
    assert done.returncode == ("Missed:" in done.stdout), done.stderr
    features, load = (table.split("\n\n")[1].splitlines() for table in done.stdout.split("### ")[1:])
    assert [row.split(" | ")[1] for row in features[2:]] == ["library", "command", "HTTP", "corpus"]
    assert len({row.count("|") for row in features}) == 1
    assert [row.count("%") for row in features[2:]] == [0, 2, 2, 2]
    assert "50 clients at once, 1,000 requests, all answered" in load[2]


@pytest.mark.parametrize("extension", FORMATS)
def test_each_format_holds_what_the_tables_say(example, tmp_path, extension):
    inputs = Material([str(example)], None, tmp_path, 0.001).documents(extension, 40)
    assert inputs.keys() == {ONE, FILING, TINY, QUARTER, LARGE}
    assert len(list(causemine.read(inputs[TINY]))) == 8
    miner = causemine.load("fast", threads=1)
    counts = [
        len(list(miner.detect_many(causemine.read(inputs[size]), keep_all=True))) for size in (ONE, QUARTER, LARGE)
    ]
    assert counts == [1, 10, 40]


def costs(start_up, quarter, large, megabytes=(100, 100), records=7):
    seconds = {ONE: start_up, QUARTER: start_up + quarter, LARGE: start_up + large}
    peaks = dict(zip(seconds, (100, *megabytes), strict=True))
    return {size: Cost(seconds[size], 0, peaks[size], records) for size in seconds}


def test_misses_are_marked_and_start_up_hides_none():
    tables, library = Tables(cpu_time=False), costs(0, 1, 4)
    assert tables.cells("linear", costs(9, 1, 4, (120, 180)), 400)[3:] == ["100", "4.0x", "120 to 180"]
    assert tables.share("close", library, costs(9, 1, 4.4), LARGE) == "91%"
    assert not tables.misses
    assert tables.cells("square", costs(9, 1, 16, (120, 420)), 400)[4:] == ["**16.0x**", "**120 to 420**"]
    assert tables.share("slow", library, costs(9, 1, 5), LARGE) == "**80%**"
    assert tables.share("wrong", library, costs(9, 1, 4, records=6), LARGE) == "**6 records, not 7**"
    assert len(tables.misses) == 4


@pytest.mark.parametrize(
    ("library_times", "other_times", "share"),
    [([4], [4], "100%"), ([4, 6], [8, 4], "100%"), ([4, 2, 4], [8, 4, 4], "**50%**")],
    ids=["no miss", "one slow run", "a real gap"],
)
def test_a_miss_is_measured_again_on_both_sides(capsys, library_times, other_times, share):
    tables, runs = Tables(cpu_time=False), zip(library_times, other_times, strict=True)
    tables.settled(
        lambda: [costs(0, 1, seconds) for seconds in next(runs)],
        lambda library, other: [[tables.share("other", library, other, LARGE)]],
    )
    assert (capsys.readouterr().out, len(tables.misses)) == (f"| {share} |\n", share.count("**") // 2)
