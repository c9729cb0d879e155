"""Runs with the real model and readers. Tasks run in this process; test_command.py covers the executor."""

import gzip
import io
import json
import shutil
import zipfile
from dataclasses import dataclass

import fsspec
import pytest

import causemine
from causemine.corpus import plan as plans
from causemine.corpus.folder import RunFolder
from causemine.corpus.inputs import find_inputs
from causemine.corpus.run import run
from causemine.corpus.settings import Settings
from causemine.corpus.worker import ShardWriter
from causemine.errors import CausemineError, ReadError, UsageError
from causemine.runtime.loading import find_folder
from causemine.writers.jsonl import write_lines

DEFAULTS = Settings()


@dataclass
class InProcess:
    workers: int
    before: object = None

    def execute(self, attempt, tasks, tick):
        if self.before:
            self.before()
        for rank in range(tasks):
            ShardWriter(attempt).run(rank=rank)


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setattr(plans, "_SHARD_CHARS", (300, 300))

    def start(*inputs, workers=1, settings=DEFAULTS, output="out", before=None):
        files = find_inputs(map(str, inputs), tmp_path / output, pytest.fail, print)
        return run(
            plans.Plan.make(files, settings), RunFolder(tmp_path / output), InProcess(workers, before), print, int
        )

    return start


def records(shards):
    return [json.loads(line) for lines in shards.values() for line in lines.splitlines()]


def test_shards_in_order_are_what_extract_gives_with_any_number_of_workers(mine, tmp_path, write_rows, shards):
    files = [write_rows(tmp_path / f"{name}.jsonl", count) for name, count in zip("abcd", (1, 2, 20, 3), strict=True)]
    stats = mine(*files)
    assert mine(*files, workers=3, output="three") == stats
    expected = io.BytesIO()
    write_lines(causemine.load().extract_many(causemine.read(*files)), expected)
    assert b"".join(shards(tmp_path / "out").values()) == expected.getvalue()
    assert shards(tmp_path / "three") == shards(tmp_path / "out")
    assert (stats["files"], stats["documents"], stats["findings"]) == (4, 26, expected.getvalue().count(b"\n"))
    assert stats["shards"] == len(shards(tmp_path / "out")) > 4
    assert json.loads((tmp_path / "out/stats.json").read_text()) == stats
    assert len(list(causemine.read_results(tmp_path / "out"))) == stats["findings"]


def test_one_large_file_is_shared_out_but_many_files_are_each_read_once(tmp_path, write_rows):
    [file] = find_inputs([str(write_rows(tmp_path / "a.jsonl", 1))], tmp_path / "out", pytest.fail, print)
    large = file._replace(size=10**8)
    assert plans.Plan.make([large], DEFAULTS).tasks([0], 2) == [(0, 0, 2), (0, 1, 2)]
    assert plans.Plan.make([large] * 8, DEFAULTS).tasks(list(range(8)), 2) == [(group, 0, 1) for group in range(8)]


def test_resume_redoes_only_missing_and_damaged_shards(mine, tmp_path, write_rows, shards):
    file = write_rows(tmp_path / "a.jsonl", 20)
    stats, whole = mine(file), shards(tmp_path / "out")
    missing, damaged, *finished = sorted((tmp_path / "out").glob("*.gz"))
    missing.unlink()
    damaged.write_bytes(b"")
    file.touch()
    written = [path.stat().st_mtime_ns for path in finished]
    assert mine(file, workers=2) == stats
    assert shards(tmp_path / "out") == whole
    assert [path.stat().st_mtime_ns for path in finished] == written


def test_resume_refuses_changed_inputs_and_settings(mine, tmp_path, write_rows, shards):
    first, second = (write_rows(tmp_path / name, 2) for name in ("a.jsonl", "b.jsonl"))
    mine(first)
    before = shards(tmp_path / "out")
    with pytest.raises(CausemineError, match=r"a\.jsonl is no longer an input; .*b\.jsonl is a new input"):
        mine(second)
    with pytest.raises(CausemineError, match=r"threshold was None and is now 0\.9"):
        mine(first, settings=Settings(threshold=0.9))
    first.write_text(first.read_text().replace("fell", "rose"))
    with pytest.raises(CausemineError, match=r"a\.jsonl has changed"):
        mine(first)
    assert shards(tmp_path / "out") == before


def test_resume_refuses_a_changed_model(mine, tmp_path, write_rows):
    file = write_rows(tmp_path / "a.jsonl", 1)
    model = shutil.copytree(find_folder("default"), tmp_path / "model")
    mine(file, settings=Settings(str(model)))
    manifest = json.loads((model / "manifest.json").read_text())
    manifest["tasks"]["causal"]["threshold"] = 0.123
    (model / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(CausemineError, match="the model has changed"):
        mine(file, settings=Settings(str(model)))


def test_input_that_changes_during_the_run_stops_it(mine, tmp_path, write_rows):
    file = write_rows(tmp_path / "a.jsonl", 1)
    with pytest.raises(CausemineError, match="has changed since the run began"):
        mine(file, before=lambda: write_rows(file, 2))
    assert not (tmp_path / "out/stats.json").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.jsonl.gz", "", "neither an empty folder"),
        ("run.json", '{"format_version": 99}', "format version 99"),
        ("run.json", "[1]", "not a corpus run's record"),
    ],
)
def test_foreign_folder_is_left_alone(mine, tmp_path, write_rows, name, content, message):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text(content)
    with pytest.raises(CausemineError, match=message):
        mine(write_rows(tmp_path / "a.jsonl", 1))
    assert [path.read_text() for path in (tmp_path / "out").glob("[!.]*")] == [content]


def test_folder_takes_one_command_at_a_time(mine, tmp_path, write_rows):
    with RunFolder(tmp_path / "out").claimed(), pytest.raises(CausemineError, match="another command"):
        mine(write_rows(tmp_path / "a.jsonl", 1))


def test_output_inside_the_input_folder_is_not_read_back(mine, tmp_path, write_rows):
    write_rows(tmp_path / "a.jsonl", 2)
    assert mine(tmp_path) == mine(tmp_path)


def test_standard_input_is_refused(mine):
    with pytest.raises(UsageError, match="save standard input"):
        mine("-")


def test_detect_with_all_keeps_skipped_rows(mine, tmp_path, shards):
    texts = [
        "If it had rained, we would have left.",
        "",
        "Die Preise sind gestiegen, weil die Ernte sehr schlecht war.",
    ]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    stats = mine(tmp_path / "a.jsonl", settings=Settings(task="counterfactual", keep_all=True))
    found = records(shards(tmp_path / "out"))
    assert [(record["causal"], "relations" in record) for record in found] == [(True, False), *[(False, False)] * 2]
    assert stats["skipped"] == {"empty": 1, "not English": 1}


def wet_record(number):
    body = f"Sales in region {number} fell because the port closed.\n"
    return (
        f"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: http://example.org/{number}\r\n"
        f"WARC-Date: 2024-01-01T00:00:00Z\r\nWARC-Record-ID: <urn:uuid:{number}>\r\nContent-Type: text/plain\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}\r\n\r\n"
    ).encode()


def test_bad_record_and_cut_off_archive_are_named_and_the_rest_is_kept(mine, tmp_path, write_rows, shards):
    lines = write_rows(tmp_path / "a.jsonl", 4).read_text().splitlines(keepends=True)
    (tmp_path / "a.jsonl").write_text("".join([*lines[:2], '{"text": "cut\n', *lines[2:]]))
    (tmp_path / "b.warc.wet.gz").write_bytes(b"".join(gzip.compress(wet_record(n)) for n in range(3))[:-40])
    stats = mine(tmp_path / "a.jsonl", tmp_path / "b.warc.wet.gz", workers=2)
    assert (stats["documents"], stats["error_count"]) == (6, 2)
    assert ["a.jsonl" in stats["errors"][0], "b.warc.wet.gz" in stats["errors"][1]] == [True, True]
    last = json.dumps(records(shards(tmp_path / "out"))[-1])
    assert "http://example.org/1" in last
    assert "urn:uuid:1" in last


def test_inputs_through_fsspec(mine, tmp_path, write_rows, shards):
    rows = write_rows(tmp_path / "a.jsonl", 1).read_bytes()
    fsspec.filesystem("memory").pipe({"/crawl/a.jsonl.gz": gzip.compress(rows), "/crawl/_SUCCESS": b""})
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("b.jsonl", rows)
    mine("memory://crawl", f"zip://*.jsonl::{tmp_path}/b.zip")
    sources = [record["source"] for record in records(shards(tmp_path / "out"))]
    assert sources == ["memory:///crawl/a.jsonl.gz", f"zip://b.jsonl::{tmp_path}/b.zip"]
    with pytest.raises(ReadError, match="no such file"):
        mine("memory://crawl/missing.jsonl")


def test_secrets_in_a_url_stay_out_of_results(mine, tmp_path, write_rows, shards):
    url = "memory://user:secret@store/a.jsonl?signature=secret"
    fsspec.filesystem("memory").pipe_file(url, write_rows(tmp_path / "a.jsonl", 1).read_bytes())
    mine(url)
    [record] = records(shards(tmp_path / "out"))
    assert record["source"] == "memory://store/a.jsonl"
    assert "secret" not in json.dumps(record["document"])
    assert (tmp_path / "out/run.json").stat().st_mode & 0o077 == 0


def test_a_sentence_past_the_limit_is_named_as_extract_names_it(mine, tmp_path):
    (tmp_path / "a.txt").write_text("costs rose because of the rain and " * 10_000 + "wind. Rain caused floods.")
    stats = mine(tmp_path / "a.txt")
    assert (stats["findings"], stats["skipped"], stats["error_count"]) == (1, {"too long": 1}, 1)
    assert "a.txt: the text at character 0 is one sentence" in stats["errors"][0]


def test_a_link_into_the_runs_own_folder_is_no_input(mine, tmp_path, write_rows):
    file = write_rows(tmp_path / "a.jsonl", 1)
    mine(file)
    (tmp_path / "link.jsonl.gz").symlink_to(next(tmp_path.glob("out/*.gz")))
    assert mine(file, tmp_path / "link.jsonl.gz")["files"] == 1
