"""Every cell of every table, on a few made-up sentences, tiny vectors and tiny encoders."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from causemine.cli.app import app
from causemine.datasets import BENCHMARKS
from causemine.errors import UsageError, WriteError
from causemine.evaluation import metrics
from causemine.training import loop
from causemine.training.features import systems
from causemine.training.papers import probes, protocols, run
from causemine.training.papers.experiments import ENCODERS, VECTORS
from causemine.training.papers.published import TABLES
from causemine.training.papers.results import Results
from causemine.training.papers.tables import NOT_RUN, markdown
from causemine.training.progress import Progress

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def reproduce(make_dataset, glove, encoders, tmp_path, monkeypatch):
    small = make_dataset(12, 4, 4)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))  # vectors of made-up benchmarks must not be kept
    for name in BENCHMARKS:
        monkeypatch.setitem(BENCHMARKS, name, lambda: small)
    for system in ENCODERS:
        monkeypatch.setitem(ENCODERS, system, encoders.get(system, encoders["bert"]))
    for name, source in VECTORS.items():
        monkeypatch.setitem(VECTORS, name, source if source == "train" else str(glove))
    monkeypatch.setattr(protocols, "PRETRAINED_VECTORS", str(glove))
    monkeypatch.setattr(probes, "CASE_ROWS", range(4))
    monkeypatch.setattr(metrics, "RESAMPLES", 5)
    monkeypatch.setattr(systems, "HASHED_FEATURES", 256)
    monkeypatch.setattr(systems, "lexical_features", lambda rows: [{"before head x": 1, "after head y": 1}] * len(rows))
    return lambda *line: CliRunner().invoke(app, ["reproduce", *line, "-o", str(tmp_path)], catch_exceptions=False)


def test_every_cell_runs_and_is_not_run_twice(reproduce, tmp_path, monkeypatch):
    result = reproduce("all")
    assert result.exit_code == 0
    assert NOT_RUN not in result.stdout
    assert result.stdout.count("## ") == len(TABLES)
    assert {path.stem for path in tmp_path.glob("short/*.png")} == {table.name for table in TABLES if table.rows}
    monkeypatch.delattr(run, "run")
    assert reproduce("mcdn-4").stdout in result.stdout


def test_the_papers_own_protocol_with_several_seeds(reproduce, tmp_path):
    result = reproduce("mcdn-4", "fincausal-2", "--protocol=paper", "--seeds=2", "--only=*.drnn", "--only=*.xlnet")
    [drnn] = (line for line in result.stdout.splitlines() if line.startswith("| DRNN"))
    assert "±" in drnn
    assert "(69.8)" in drnn
    assert result.stdout.count(NOT_RUN) == 6
    saved = json.loads((tmp_path / "paper/semeval2020.drnn.seed1.json").read_text())
    assert (saved["training"]["epochs"], saved["settings"]["dropout"]) == (20, 0.5)


def test_an_experiment_that_cannot_run_is_named_and_the_rest_go_on(reproduce, monkeypatch):
    monkeypatch.setitem(VECTORS, "fasttext", "absent.vec")
    result = reproduce("mcdn-8", "--only=*.fasttext", "--only=*.glove-6b")
    assert result.exit_code == 1
    assert "fasttext was not run: there is no vector file" in result.stderr
    assert result.stdout.count(NOT_RUN) == 7


@pytest.mark.parametrize(("stop", "code"), [(KeyboardInterrupt, 130), (SystemExit(143), 143)], ids=["ctrl-c", "kill"])
def test_an_interrupted_run_resumes_to_the_same_result(reproduce, tmp_path, monkeypatch, stop, code):
    def interrupt(*_):
        raise stop

    line, result = ("mcdn-4", "--only=*.drnn"), tmp_path / "short/semeval2020.drnn.seed0.json"
    reproduce(*line)
    unbroken = json.loads(result.read_text())
    result.unlink()
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(Progress, "evaluated", interrupt)
        assert (reproduce(*line).exit_code, result.exists()) == (code, False)
    assert "resuming at step" in reproduce(*line).stderr
    resumed = json.loads(result.read_text())
    assert (resumed["test"], resumed["training"]["history"]) == (unbroken["test"], unbroken["training"]["history"])
    assert not list(tmp_path.glob("short/*.unfinished"))


def test_a_folder_that_cannot_be_written_is_refused_before_any_run(reproduce, tmp_path, monkeypatch):
    (tmp_path / "short").touch()
    monkeypatch.delattr(run, "run")
    with pytest.raises(WriteError, match="cannot write"):
        reproduce("mcdn-4")


def test_unknown_names_are_refused(reproduce):
    with pytest.raises(UsageError, match="mcdn-figure-4"):
        reproduce("table-99")
    with pytest.raises(UsageError, match=r"semeval2020\.mcdn"):
        reproduce("mcdn-4", "--only=mcdn")


def test_errors_are_counted_by_the_markers_lemma(dataset):
    forms = [replace(dataset.test[0], text=text, marker=(0, len(text))) for text in ("Led to", "leading to", "as")]
    counts = probes.errors_by_marker(replace(dataset, train=forms, test=forms), [False, False, True])
    assert (counts["false negatives"], counts["false positives"]) == ({"led to": 2}, {})


@pytest.mark.parametrize("table", [table for table in TABLES if table.rows], ids=lambda table: table.name)
def test_the_manual_shows_the_stored_results(table):
    assert markdown(table, Results(DOCS / "results", "short")) in (DOCS / "papers.md").read_text(encoding="utf-8")
