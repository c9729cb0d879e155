"""The `train` command. It runs in this process, which has already paid for importing torch."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from causemine.cli.app import app
from causemine.errors import DataError, ModelError, UsageError
from causemine.runtime.folder import read_manifest
from causemine.runtime.loading import BUNDLED
from causemine.training import loop
from causemine.training.progress import Progress


@pytest.fixture
def train(dataset, glove, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{example.text},{'yes' if example.label else 'no'}\n" for example in dataset.train]
    (tmp_path / "labels.csv").write_text("text,label\n" + "".join(rows))

    def run(folder, *options, architecture="textcnn"):
        chosen = ["--architecture", architecture, "--vectors", glove, "--learning-rate", 0.01] if architecture else []
        line = ["train", "labels.csv", "-o", folder, *chosen, *options]
        return CliRunner().invoke(app, list(map(str, line)), catch_exceptions=False)

    return run


def test_a_trained_model_detects_without_torch(train, tmp_path):
    result = train("model", "--epochs", 4, architecture="MCDN")
    assert "before (default)" in result.stdout
    assert "dev score" in result.stderr
    names = {path.name for path in (tmp_path / "model").iterdir()}
    assert names == {"README.md", "classifier.onnx", "manifest.json", "markers.txt", "tokenizer.json"}
    assert "| training | 6" in (tmp_path / "model/README.md").read_text()
    (tmp_path / "new.txt").write_text("Frost caused the delay. Frost resembled the delay.")
    without_torch = "import sys; sys.modules['torch'] = None; from causemine.cli.app import main; main()"
    line = [sys.executable, "-c", without_torch, "detect", "new.txt", "--all", "--model", "model"]
    output = subprocess.run(line, capture_output=True, check=True).stdout
    assert [json.loads(row)["causal"] for row in output.splitlines()] == [True, False]


def test_a_killed_run_resumes_to_the_same_model_and_spares_the_old_one(train, tmp_path, monkeypatch):
    train("unbroken", "--epochs", 2)
    train("model", "--epochs", 2, "--seed", 1)
    old = read_manifest(tmp_path / "model")
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(Progress, "evaluated", lambda *_: sys.exit(143))
        assert train("model", "--epochs", 2).exit_code == 143
    assert read_manifest(tmp_path / "model") == old
    with pytest.raises(DataError, match="other data or settings"):
        train("model", "--epochs", 3)
    assert "resuming at step" in train("model", "--epochs", 2).stderr
    assert read_manifest(tmp_path / "model") == read_manifest(tmp_path / "unbroken") != old
    assert not (tmp_path / "model/.unfinished").exists()


def test_only_a_model_folder_is_replaced(train, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/README.md").write_text("mine")
    for folder, message in (("notes", "not a model's"), ("labels.csv", "is a file"), (BUNDLED / "new", "bundled")):
        with pytest.raises(UsageError, match=message):
            train(folder)
    assert (tmp_path / "notes/README.md").read_text() == "mine"


def test_an_option_that_would_be_ignored_is_refused(train):
    with pytest.raises(UsageError, match="--alpha cannot be used with the architecture textcnn"):
        train("model", "--alpha", 2)
    with pytest.raises(UsageError, match="--pooling can only be used with --architecture"):
        train("model", "--pooling", "mean", architecture=None)


def test_an_encoder_that_cannot_be_loaded_leaves_nothing(train, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(ModelError, match="cannot load the Hugging Face encoder"):
        train("model", "--architecture", "./empty", architecture=None)
    assert not (tmp_path / "model").exists()
