"""Runs a sentence classifier of any architecture that `causemine train` exports."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.folder import TOKENIZER, Manifest
from causemine.runtime.model import Model
from causemine.runtime.session import open_session
from causemine.runtime.views import View, Viewer

NETWORK = "classifier.onnx"
MARKERS = "markers.txt"


class Classifier(Model):
    """The network maps one view's `ids` and `segments`, each (1, tokens), to one logit."""

    def __init__(self, folder: Path, manifest: Manifest, device: str = "cpu") -> None:
        self.manifest = manifest
        markers = (folder / MARKERS).read_text(encoding="utf-8").splitlines()
        self.viewer = Viewer(folder / TOKENIZER, manifest.settings["max_tokens"], markers)
        self.session = open_session(folder / NETWORK, device)

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        highest = [max(map(self._logit, self.viewer.views(text))) for text in texts]
        return np.array(highest, dtype=np.float32).reshape(-1, 1)

    def _logit(self, view: View) -> float:
        inputs = {name: np.array([values], dtype=np.int64) for name, values in view._asdict().items()}
        return self.session.run(None, inputs)[0].item()
