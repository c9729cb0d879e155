"""What to mine for, as plain values that can travel to a worker."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from causemine.miner import Miner, Tally, load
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

    def mine(self, documents: Iterable[Document], tally: Tally) -> Iterator[Sentence]:
        miner = _miner(self, self.model_hash())
        if self.detect or self.task or self.model == "fast":
            return miner.detect_many(documents, task=self.task, keep_all=self.keep_all, split=self.split, tally=tally)
        return miner.extract_many(documents, keep_all=self.keep_all, split=self.split, tally=tally)

    def model_hash(self) -> str:
        """A manifest holds the hash of every file of its model. One bundled model gates the other, so both count."""
        folders = map(find_folder, NAMES if self.model in NAMES else [self.model])
        manifests = [(folder / MANIFEST).read_bytes() for folder in folders if (folder / MANIFEST).is_file()]
        return hashlib.sha256(b"".join(manifests)).hexdigest()


@lru_cache(maxsize=2)
def _miner(settings: Settings, model_hash: str) -> Miner:
    """Loaded once in each worker, and again if the folder's model changes. Workers are the parallelism: one thread."""
    return load(settings.model, threshold=settings.threshold, threads=1, device=settings.device)
