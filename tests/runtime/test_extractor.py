import numpy as np
import onnx
import pytest

from causemine.runtime.extractor import Extractor
from causemine.runtime.folder import read_manifest
from causemine.runtime.loading import BUNDLED

FOLDER = BUNDLED / "default"


@pytest.fixture(scope="module")
def extractor():
    return Extractor(FOLDER, read_manifest(FOLDER))


def test_int8_agrees_with_floating_point(extractor, prose):
    exact = Extractor(FOLDER, read_manifest(FOLDER), int8=False)
    gaps = np.abs(extractor.scores(prose[::3])["causal"] - exact.scores(prose[::3])["causal"])
    assert 0 < gaps.mean() < 0.02


def test_no_matrix_can_saturate_a_cpu_without_vnni(extractor):
    tensors = [tensor for path in extractor.files for tensor in onnx.load(path).graph.initializer]
    matrices = [onnx.numpy_helper.to_array(tensor) for tensor in tensors if tensor.name.endswith(".weight.T")]
    largest = max(int(np.abs(matrix).max()) for matrix in matrices if matrix.dtype == np.int8)
    assert 2 * 255 * largest < 2**15


def test_a_relation_in_the_overlap_of_two_windows_is_found_once(extractor):
    filler = "The board met on Monday. "
    text = filler * 35 + "Sales fell because the port closed. " + filler * 30
    cue = text.index("because")
    assert sum(window.offsets[1][0] < cue < window.offsets[-2][1] for window in extractor.windows(text)) == 2
    assert [relation.cue.start for relation in extractor.read([text], 0.5)[0].relations] == [cue]
