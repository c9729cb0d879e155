import json
import shutil

import pytest

import causemine
from causemine.errors import ModelError
from causemine.runtime.loading import BUNDLED
from causemine.runtime.session import onnxruntime


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "fast", tmp_path / "model")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "head.onnx").write_bytes(b"cut"), "head.onnx does not match"),
        (lambda folder: (folder / "head.onnx").unlink(), "head.onnx is missing"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "manifest.json cannot be read"),
        (lambda folder: (folder / "manifest.json").unlink(), "not a model folder"),
        (lambda folder: edit_manifest(folder, settings={}), "lacks a valid setting"),
        (lambda folder: edit_manifest(folder, format_version=99), "format version 99.*Upgrade"),
        (shutil.rmtree, "no model folder"),
    ],
)
def test_a_bad_folder_is_explained(folder, damage, message):
    damage(folder)
    with pytest.raises(ModelError, match=message):
        causemine.load(folder)


def test_the_card_may_be_edited(folder):
    (folder / "README.md").write_text("Our notes.")
    assert causemine.load(folder).detect("Sales fell because the port closed.")


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="CUDA is here")
def test_cuda_is_never_silently_replaced_by_the_cpu():
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        causemine.load(device="cuda")
