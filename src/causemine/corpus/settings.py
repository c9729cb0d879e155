"""What to mine for, as plain values that can travel to a worker."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from causemine.miner import Miner, OnError, Tally, load
from causemine.records import Document, Sentence
from causemine.runtime.folder import MANIFEST
from causemine.runtime.loading import NAMES, find_folder


@dataclass(frozen=True, slots=True)
class Settings:
    """As the options of `extract` and `detect`. A task, or the model "fast", implies `detect`."""

    model: str = "default"
    detect: bool = False
    task: str | None = None
    threshold: float | None = None
    keep_all: bool = False
    split: bool = True
    text_column: str | None = None
    device: str = "cpu"

    def mine(
        self, documents: Iterable[Document], tally: Tally | None = None, on_error: OnError = None
    ) -> Iterator[Sentence]:
        miner = _miner(self, self.model_hash())
        scores_only = self.detect or self.task or self.model == "fast"
        method = partial(miner.detect_many, task=self.task) if scores_only else partial(miner.extract_many)
        return method(documents, keep_all=self.keep_all, split=self.split, tally=tally, on_error=on_error)

    def model_hash(self) -> str:
        """A manifest holds the hash of every file of its model. One bundled model gates the other, so both count."""
        folders = map(find_folder, NAMES if self.model in NAMES else [self.model])
        manifests = [(folder / MANIFEST).read_bytes() for folder in folders if (folder / MANIFEST).is_file()]
        return hashlib.sha256(b"".join(manifests)).hexdigest()


@lru_cache(maxsize=2)
def _miner(settings: Settings, model_hash: str) -> Miner:
    """Loaded once in each worker, and again if the folder's model changes. Workers are the parallelism: one thread."""
    return load(settings.model, threshold=settings.threshold, threads=1, device=settings.device)
