"""The datatrove step that does a corpus run's work: from input files to finished shards."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from datatrove.pipeline.base import PipelineStep

from causemine.corpus.folder import RunFolder
from causemine.corpus.plan import Plan
from causemine.errors import CausemineError, ReadError
from causemine.miner import Tally
from causemine.records import Document

_ERRORS_KEPT = 10  # for each file; all are counted
_DOCUMENT_CHARS = 20  # what a document costs beyond its text, so that empty rows fill a shard too


class ShardWriter(PipelineStep):
    """Holds only a path, because executors send the whole step with every task."""

    type = "causemine"
    name = "shards"

    def __init__(self, attempt: Path) -> None:
        super().__init__()
        self.attempt = attempt

    def run(self, data: None = None, rank: int = 0, world_size: int = 1) -> None:
        try:
            folder, plan, tasks = _assignment(self.attempt)
            with self.track_time("task"):
                _mine_lane(folder, plan, *tasks[rank])
        except Exception as error:
            reason = str(error) if isinstance(error, CausemineError | OSError) else repr(error)
            with suppress(OSError):  # the disk may be what failed
                (self.attempt / "error.txt").write_text(reason, encoding="utf-8", errors="replace")
            raise


@cache
def _assignment(attempt: Path) -> tuple[RunFolder, Plan, list[list[int]]]:
    fields = json.loads((attempt / "tasks.json").read_bytes())
    folder = RunFolder(Path(fields["folder"]))
    return folder, folder.plan(), fields["tasks"]


def _mine_lane(folder: RunFolder, plan: Plan, group: int, lane: int, lanes: int) -> None:
    error_counts: Counter[str] = Counter()
    errors: list[str] = []
    notes: list[str] = []

    def on_error(error: ReadError) -> None:
        error_counts[error.source] += 1
        if error_counts[error.source] <= _ERRORS_KEPT:
            errors.append(str(error))

    column = plan.settings.text_column
    documents = (document for file in plan.groups[group] for document in file.documents(column, on_error, notes.append))
    shard = -1
    for shard, numbered in groupby(_with_shard_numbers(documents, plan.shard_chars), itemgetter(0)):
        if shard % lanes == lane and not folder.has_shard(group, shard):
            if plan.settings.model_hash() != plan.model_hash:
                raise CausemineError("the model has changed since the run began")
            tally, refusals = Tally(), list[ReadError]()
            sentences = plan.settings.mine(map(itemgetter(1), numbered), tally, refusals.append)
            folder.write_shard(group, shard, sentences, tally, refusals)
    folder.end_group(group, shard + 1, error_counts.total(), errors, notes)


def _with_shard_numbers(documents: Iterable[Document], shard_chars: int) -> Iterator[tuple[int, Document]]:
    shard, filled = 0, 0
    for document in documents:
        yield shard, document
        filled += len(document.text) + _DOCUMENT_CHARS
        if filled >= shard_chars:
            shard, filled = shard + 1, 0
