"""What goes wrong around a command that writes. Each fault is explained, and an earlier output stays as it was."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

import causemine

EARLIER = "earlier results"
WRITERS = [
    *(f"extract in.txt -o out/r.{kind}" for kind in ("jsonl", "jsonl.gz", "json", "csv", "xlsx", "parquet", "html")),
    "detect in.txt --fast -o out/r.tsv",
    *(f"graph in.jsonl -o out/r.{kind}" for kind in ("graphml", "json", "csv")),
    "report in.jsonl -o out/r.html",
]
every_writer = pytest.mark.parametrize("line", WRITERS)
some_writers = pytest.mark.parametrize("line", [line for line in WRITERS if line.endswith(("xlsx", "parquet", "ml"))])


@pytest.fixture(scope="module")
def results(miner):
    return miner.extract("Sales at the café fell because the port closed. Heavy rain caused floods in Łódź.")


@pytest.fixture
def output(line, results, tmp_path):
    (tmp_path / "in.txt").write_text(" ".join(sentence.text for sentence in results), encoding="utf-8")
    causemine.write(results, tmp_path / "in.jsonl")
    path = tmp_path / line.split()[-1]
    path.parent.mkdir()
    path.write_text(EARLIER)
    return path


def assert_refused(result, output, cause):
    [message] = result.stderr.splitlines()
    assert (result.returncode, output.name in message, cause in message) == (1, True, True), message
    assert (output.read_text(), list(output.parent.iterdir())) == (EARLIER, [output])


@every_writer
def test_a_full_disk(command, line, output):
    # A limit on a file's size fails the same writes as a full disk, and needs no mount.
    result = command(*line.split(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)))
    assert_refused(result, output, "File too large")


@some_writers
def test_a_read_only_folder(line, output, tmp_path):
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere")
    output.parent.chmod(0o555)
    arguments = [*as_a_user, sys.executable, "-m", "causemine", *line.split()]
    assert_refused(subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True), output, "Permission denied")


@every_writer
def test_spaces_and_accents_under_a_locale_that_is_not_utf8(command, line, output, tmp_path):
    folder = tmp_path / "mes données"
    shutil.copytree(tmp_path, folder, ignore=lambda *_: [folder.name, output.name])
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    arguments = [f"{folder.name}/{word}" if "." in word else word for word in line.split()]
    result = command(*arguments, env=ascii_only)
    assert result.returncode == 0, result.stderr
    assert (folder / "out" / output.name).stat().st_size > 100


@pytest.mark.parametrize("line", ["detect in.jsonl -o", "graph in.jsonl -o", "report in.jsonl -o"])
def test_an_output_that_is_an_input(command, line, results, tmp_path):
    causemine.write(results, tmp_path / "in.jsonl")
    link = tmp_path / ("same.html" if "report" in line else "same.json")
    link.symlink_to("in.jsonl")
    result = command(*line.split(), link)
    assert (result.returncode, "would be overwritten" in result.stderr) == (2, True)
    assert list(causemine.read_results(tmp_path / "in.jsonl")) == results


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
@some_writers
def test_an_interruption(line, output, results, tmp_path, interruption):
    name, _, *options = line.split()
    arguments = [sys.executable, "-m", "causemine", name, "-", *options]
    with subprocess.Popen(arguments, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        # More than a pipe holds, so the command is at work once this returns.
        process.stdin.write((json.dumps(results[0].to_dict()) + "\n").encode() * 400)
        process.stdin.flush()
        time.sleep(0.1)
        process.send_signal(interruption)
        assert process.wait(60) in (128 + interruption, -interruption)
        assert b"Traceback" not in process.stderr.read()
    assert output.read_text() == EARLIER
    left = [path.name for path in output.parent.iterdir() if path != output]
    assert all(interruption == signal.SIGKILL and name.startswith(".") for name in left)


def test_an_output_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    (tmp_path / "file").touch()
    for name in ("r.jsonl", "r.xlsx", "r.html"):
        with pytest.raises(causemine.CausemineError, match="cannot write"):
            causemine.write(map(pytest.fail, ["mined in vain"]), tmp_path / "file" / name)
