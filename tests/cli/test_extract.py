import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

CAUSAL = "Sales fell because the port closed."
COMMAND = [sys.executable, "-m", "causemine"]


def records(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def many_rows(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text((json.dumps({"text": CAUSAL}) + "\n") * 100_000)
    return path


def test_a_pipe_gets_json_lines_and_stderr_the_summary(command):
    result = command("extract", "-", input=f"We met on Monday. {CAUSAL}")
    [record] = records(result.stdout)
    fields = "source document page heading start end text score causal counterfactual relations metadata"
    assert list(record) == fields.split()
    assert record["relations"][0]["causes"] == [{"start": 37, "end": 52, "text": "the port closed"}]
    assert (result.returncode, result.stderr[:24]) == (0, "1 finding in 2 sentences")


@pytest.mark.parametrize("options", [[], ["--fast"]])
def test_detect_gives_one_record_a_row(command, tmp_path, options):
    (tmp_path / "a.csv").write_text(f"id;abstract\n007;We met on Monday. {CAUSAL}\n008;\n009;We met on Monday.\n")
    rows = records(command("detect", "a.csv", "--all", "--no-split", *options).stdout)
    assert [(row["metadata"]["id"], row["causal"]) for row in rows] == [("007", True), ("008", False), ("009", False)]
    assert (rows[1]["score"], rows[1]["skipped"]) == (None, "empty")
    assert "relations" not in rows[0]


def test_filters(command, example):
    rows = records(command("extract", example, "--effect", "REVENUE", "--status", "hedged").stdout)
    assert [row["text"][:12] for row in rows] == ["A new bridge"]


def test_good_files_are_done_around_a_bad_one(command, tmp_path):
    for name, content in {"a.txt": CAUSAL, "b.pdf": "%PDF-1.4 cut", "c.txt": CAUSAL}.items():
        (tmp_path / name).write_text(content)
    result = command("extract", "a.txt", "b.pdf", "c.txt", "-o", "out.jsonl")
    assert [row["source"] for row in records((tmp_path / "out.jsonl").read_text())] == ["a.txt", "c.txt"]
    assert result.returncode == 1
    assert "b.pdf" in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such"), (b"", "empty"), (bytes(range(256)) * 9, "binary"), (b"on and on " * 40_000, "limit")],
    ids=["missing", "empty", "binary", "endless"],
)
def test_a_failed_run_explains_itself_and_keeps_the_old_output(command, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "in.txt").write_bytes(content)
    (tmp_path / "out.csv").write_text("earlier results")
    result = command("extract", "in.txt", "-o", "out.csv")
    [message] = result.stderr.splitlines()
    assert (result.returncode, "in.txt" in message, cause in message.lower()) == (1, True, True)
    assert (tmp_path / "out.csv").read_text() == "earlier results"


@pytest.mark.parametrize("options", [["-o", "a.csv"], ["-o", "a.doc"], ["--threshold", "7"], ["--cause", "("]])
def test_wrong_usage_exits_2(command, tmp_path, options):
    (tmp_path / "a.csv").write_text(f"text\n{CAUSAL}\n")
    result = command("extract", "a.csv", *options)
    assert (result.returncode, result.stdout, result.stderr[:11]) == (2, "", "causemine: ")
    assert (tmp_path / "a.csv").read_text() == f"text\n{CAUSAL}\n"


def test_a_closed_pipe_ends_the_run_quietly(many_rows):
    with subprocess.Popen([*COMMAND, "extract", many_rows], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(60) == 0
        assert b"Error" not in process.stderr.read()


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_nothing_behind(many_rows, tmp_path, interruption):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier results")
    with subprocess.Popen([*COMMAND, "extract", many_rows, "-o", output], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(path.stat().st_size for path in tmp_path.glob(".*")):
            time.sleep(0.05)
        process.send_signal(interruption)
        assert process.wait(60) == 128 + interruption
        assert b"Traceback" not in process.stderr.read()
    assert (output.read_text(), set(tmp_path.iterdir())) == ("earlier results", {output, many_rows})


def test_a_terminal_gets_colour_and_no_control_codes_from_the_text(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "Sales fell because the [red]port\x1b]0;x\x07 closed."}))
    screen, terminal = pty.openpty()
    environment = {"TERM": "xterm-256color", "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    subprocess.run(
        [*COMMAND, "extract", tmp_path / "a.jsonl"], stdout=terminal, stderr=terminal, env=environment, check=True
    )
    shown = os.read(screen, 1 << 16).decode()
    assert "\x1b[" in shown
    assert "[red]" in shown
    assert "\x1b]0" not in shown


def test_mining_needs_no_torch_and_keeps_telemetry_off():
    program = (
        "import os, sys, causemine, causemine.cli.app; assert 'numpy' not in sys.modules;"
        f"import causemine.evaluation.judge; causemine.extract({CAUSAL!r});"
        "print('torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).split() == [b"False", b"1"]


def test_a_report_learns_abbreviations_from_sentences_that_it_does_not_show(command, tmp_path):
    text = f"We studied methotrexate (MTX) in May. MTX causes nausea. Methotrexate causes nausea. {CAUSAL}"
    result = command("extract", "-", "--effect", "nausea", "-o", "page.html", input=text)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    content = json.loads(page.partition('id="content">')[2].partition("</script>")[0])
    assert (len(content["relations"]), len(content["edges"])) == (2, 1)
    assert "We studied" not in page
    assert "3 findings in 4 sentences" in result.stderr
    assert "2 kept by the filters" in result.stderr
