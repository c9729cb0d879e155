"""A small convolutional network that scores sentences without finding spans."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.folder import Manifest
from causemine.runtime.model import Model
from causemine.runtime.session import open_session
from causemine.runtime.words import embedding_rows, neighbours, tokenise

CONVOLUTIONS = "convolutions.onnx"
HEAD = "head.onnx"
VOCABULARY = "vocabulary.npy"
WINDOW = 2000  # characters; a longer text scores as its highest window
OVERLAP = 400
WINDOWS_AT_ONCE = 256


class Screener(Model):
    """Its int8 scales are fixed and its arithmetic is in integers, so batching cannot change a score.

    It always runs on the CPU: copying a batch to a GPU would take longer than scoring it.
    """

    batch_size = WINDOWS_AT_ONCE

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self.dilations = manifest.settings["dilations"]
        self.vocabulary = np.load(folder / VOCABULARY)
        self.convolutions = open_session(folder / CONVOLUTIONS)
        self.head = open_session(folder / HEAD)

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        windows: list[str] = []
        firsts = []
        for text in texts:
            firsts.append(len(windows))
            if len(text) <= WINDOW:
                windows.append(text)
            else:
                windows += [text[start : start + WINDOW] for start in range(0, len(text) - OVERLAP, WINDOW - OVERLAP)]
        parts = (windows[start : start + WINDOWS_AT_ONCE] for start in range(0, len(windows), WINDOWS_AT_ONCE))
        logits = np.concatenate([self.window_logits(part) for part in parts])
        return logits if len(windows) == len(texts) else np.maximum.reduceat(logits, firsts)

    def window_logits(self, windows: list[str]) -> NDArray[np.float32]:
        tokens = tokenise(windows)
        rows = embedding_rows(tokens, self.vocabulary)
        inputs = {"rows": rows, "neighbours": neighbours(tokens.firsts, len(rows), self.dilations)}
        [features] = self.convolutions.run(None, inputs)
        bounds = pairwise([*tokens.firsts.tolist(), len(rows)])
        pooled = np.array([np.maximum.reduce(features[start:end]) for start, end in bounds])
        return self.head.run(None, {"pooled": pooled})[0]
