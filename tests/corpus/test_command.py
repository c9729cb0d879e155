import io
import os
import random
import signal
import subprocess
import sys
import time

import pytest

import causemine
from causemine.writers.jsonl import write_lines

COMMAND = [sys.executable, "-m", "causemine", "corpus"]


@pytest.fixture(scope="module")
def large_file(tmp_path_factory, write_rows):
    return write_rows(tmp_path_factory.mktemp("input") / "a.jsonl", 200, padding=9000)


def start(file, output):
    return subprocess.Popen([*COMMAND, file, "-o", output, "--workers", "2"], stderr=subprocess.PIPE, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def descendants(pid):
    """Each child, followed by its own descendants."""
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split()
    return [each for child in map(int, children) for each in (child, *descendants(child))]


def is_running(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout.strip()[:1] not in b"Z"


def test_run_killed_five_times_ends_with_nothing_lost_doubled_or_redone(large_file, tmp_path, shards):
    written = {}
    for count in sorted(random.Random(0).sample(range(1, 25), 5)):
        with start(large_file, tmp_path) as process:
            wait_until(lambda: len(list(tmp_path.glob("*.gz"))) >= count)  # noqa: B023
            helpers = descendants(process.pid)
            process.kill()
        wait_until(lambda: not any(map(is_running, helpers)))  # noqa: B023
        written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.gz")} | written
        if count < 10:
            assert not (tmp_path / "stats.json").exists()

    with start(large_file, tmp_path) as process:
        assert "from 200 documents" in process.stderr.read()
    expected = io.BytesIO()
    write_lines(causemine.load().extract_many(causemine.read(large_file)), expected)
    assert process.returncode == 0
    assert b"".join(shards(tmp_path).values()) == expected.getvalue()
    assert {path: path.stat().st_mtime_ns for path in written} == written
    assert not list(tmp_path.rglob("*.partial"))


def test_killed_worker_stops_the_run_with_a_message(large_file, tmp_path):
    with start(large_file, tmp_path) as process:
        wait_until(lambda: any(tmp_path.glob("*.gz")))
        os.kill(descendants(process.pid)[-1], signal.SIGKILL)
        _, messages = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "a worker died" in messages


def test_missing_input_is_named_and_the_rest_is_written(tmp_path, write_rows, shards):
    inputs = [tmp_path / "gone.jsonl", write_rows(tmp_path / "a.jsonl", 1)]
    done = subprocess.run([*COMMAND, *inputs, "-o", tmp_path / "out"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "gone.jsonl" in done.stderr
    assert b"the port closed" in b"".join(shards(tmp_path / "out").values())


@pytest.mark.parametrize("options", [["--task", "rhyme"], ["--sbatch", "time=1"], ["-o", "memory://out"]])
def test_wrong_usage_creates_nothing(tmp_path, write_rows, options):
    file = write_rows(tmp_path / "a.jsonl", 1)
    done = subprocess.run([*COMMAND, file, "-o", "out", *options], capture_output=True, cwd=tmp_path)
    assert done.returncode == 2
    assert list(tmp_path.iterdir()) == [file]


def test_a_folder_that_cannot_be_made_is_named(command, example, tmp_path):
    (tmp_path / "file").touch()
    result = command("corpus", example, "-o", "file/run")
    assert (result.returncode, f"cannot write in {tmp_path / 'file/run'}" in result.stderr) == (1, True)


def test_a_temporary_folder_too_long_for_a_socket(command, example, tmp_path):
    (folder := tmp_path / ("long" * 30)).mkdir()
    result = command("corpus", example, "-o", "run", "--fast", env=os.environ | {"TMPDIR": str(folder)})
    assert (result.returncode, "1 shard in run" in result.stderr) == (0, True)
