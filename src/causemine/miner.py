"""Documents to Sentences: the one pipeline that every front end calls."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from causemine.errors import ReadError, UsageError
from causemine.records import Document, Sentence
from causemine.runtime.batching import run_in_order
from causemine.runtime.loading import load_model
from causemine.runtime.model import Model, Reading
from causemine.text.context import link_context
from causemine.text.language import skip_reason
from causemine.text.sentences import split_sentences

Reader = Callable[[Sequence[str]], list[Reading]]
OnError = Callable[[ReadError], None] | None

LONGEST_SENTENCE = 300_000  # characters; the model takes from ten seconds to a minute over one so long
TOO_LONG = "too long"


@dataclass(slots=True)
class Tally:
    """Running counts of a stream, including what it does not emit. `skipped` counts by reason."""

    documents: int = 0
    sentences: int = 0
    findings: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


class Passage(NamedTuple):
    """A stretch of a document that becomes one record."""

    number: int  # of the document in the stream: the same Document may come twice
    document: Document
    start: int
    end: int
    page: int | None
    heading: str | None
    skipped: str | None


class Miner:
    """A loaded model, made by `causemine.load`. One miner can serve several threads."""

    def __init__(self, model: Model, *, threshold: float | None = None, threads: int | None = None) -> None:
        if threshold is not None and not 0 < threshold <= 1:
            raise UsageError(f"the threshold is a probability above 0 and at most 1, not {threshold}")
        if threads is not None and threads < 1:
            raise UsageError(f"threads must be at least 1, not {threads}")
        self.model = model
        self.threshold = threshold
        self.threads = threads or usable_cores()

    @property
    def tasks(self) -> tuple[str, ...]:
        """What `detect` can score with this model. The first is its default."""
        return tuple(self.model.manifest.tasks)

    def extract(self, text: str | Document, *, keep_all: bool = False, split: bool = True) -> list[Sentence]:
        """The sentences of one text that hold a relation, with their causes and effects."""
        return list(self.extract_many([text], keep_all=keep_all, split=split))

    def detect(
        self, text: str | Document, *, task: str | None = None, keep_all: bool = False, split: bool = True
    ) -> list[Sentence]:
        """The sentences of one text that score over the threshold, without spans."""
        return list(self.detect_many([text], task=task, keep_all=keep_all, split=split))

    def extract_many(
        self,
        texts: Iterable[str | Document],
        *,
        keep_all: bool = False,
        split: bool = True,
        tally: Tally | None = None,
        on_error: OnError = None,
    ) -> Iterator[Sentence]:
        """`extract` over a stream, lazily and in order.

        A sentence that is too long to score raises a ReadError, unless `on_error` takes it or `keep_all` shows it.
        """
        threshold = self.threshold_for(self.tasks[0])
        read = partial(self.model.read, threshold=threshold)
        read([])  # a model that finds no spans says so now, before any work
        tally = tally or Tally()
        stream = passages(texts, split, tally, on_error or (None if keep_all else fail))
        results = self.run(read, stream, Reading(0.0, False, ()), tally)
        return findings(in_context(results, read, threshold), keep_all, tally)

    def detect_many(
        self,
        texts: Iterable[str | Document],
        *,
        task: str | None = None,
        keep_all: bool = False,
        split: bool = True,
        tally: Tally | None = None,
        on_error: OnError = None,
    ) -> Iterator[Sentence]:
        """`detect` over a stream, lazily and in order."""
        task = task or self.tasks[0]
        threshold = self.threshold_for(task)
        read = partial(self.model.detect, task=task, threshold=threshold)
        tally = tally or Tally()
        stream = passages(texts, split, tally, on_error or (None if keep_all else fail))
        results = self.run(read, stream, Reading(0.0, False, None), tally)
        sentences = (
            to_sentence(passage, reading, threshold)
            for passage, reading in results
            if keep_all or reading.score >= threshold
        )
        return findings(sentences, keep_all, tally)

    def threshold_for(self, task: str) -> float:
        if task not in self.tasks:
            raise UsageError(f"this model has no task {task!r}; it has {', '.join(self.tasks)}")
        return self.threshold or self.model.manifest.tasks[task].threshold

    def run(
        self, read: Reader, stream: Iterator[Passage], unread: Reading, tally: Tally
    ) -> Iterator[tuple[Passage, Reading]]:
        """Each passage with its reading. One that is skipped gets `unread`."""

        def read_batch(batch: list[Passage]) -> list[Reading]:
            texts = [item.document.text[item.start : item.end] for item in batch if not item.skipped]
            return read(texts) if texts else []

        for batch, readings in run_in_order(read_batch, stream, self.model.batch_size, self.threads):
            tally.sentences += len(readings)
            if len(readings) < len(batch):
                made = iter(readings)
                readings = [unread if passage.skipped else next(made) for passage in batch]
            yield from zip(batch, readings, strict=True)


def load(
    model: str | Path = "default", *, threshold: float | None = None, threads: int | None = None, device: str = "cpu"
) -> Miner:
    """Load a bundled model ("default" or "fast") or a model folder. By default every usable core works."""
    return Miner(load_model(model, device), threshold=threshold, threads=threads)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def passages(texts: Iterable[str | Document], split: bool, tally: Tally, on_error: OnError) -> Iterator[Passage]:
    if isinstance(texts, str | Document | Path):
        raise UsageError("expected many texts: put one text in a list, and open files with causemine.read")
    for number, text in enumerate(texts):
        document = text if isinstance(text, Document) else as_document(text, number)
        tally.documents += 1
        skipped = skip_reason(document.text)
        bounds = split_sentences(document.text) if split and not skipped else [(0, len(document.text))]
        if not bounds:
            skipped, bounds = "no prose", [(0, len(document.text))]
        if skipped:
            tally.skipped[skipped] += 1
        marks, page, heading, passed = document.marks, None, None, 0
        for start, end in bounds:
            while passed < len(marks) and marks[passed].start <= start:
                _, page, heading = marks[passed]
                passed += 1
            too_long = end - start > LONGEST_SENTENCE and not skipped
            if too_long:
                tally.skipped[TOO_LONG] += 1
                if on_error:
                    on_error(refusal(document, start))
            yield Passage(number, document, start, end, page, heading, TOO_LONG if too_long else skipped)


def refusal(document: Document, start: int) -> ReadError:
    reason = f"the text at character {start:,} is one sentence, past the limit of {LONGEST_SENTENCE:,} characters"
    return ReadError(document.name or document.source, f"{reason}; split it into parts")


def fail(error: ReadError) -> None:
    raise error


def as_document(text: object, number: int) -> Document:
    if text is None or (isinstance(text, float) and text != text) or type(text).__name__ == "NAType":
        text = ""  # a missing value in a pandas column
    if not isinstance(text, str):
        raise UsageError(
            f"text {number} is of type {type(text).__name__}; pass strings, or use causemine.read for files"
        )
    return Document(text, name=str(number))


def to_sentence(passage: Passage, reading: Reading, threshold: float) -> Sentence:
    _, document, start, end, page, heading, skipped = passage
    score, counterfactual, relations = reading
    if relations:
        relations = tuple(relation.shifted(start) for relation in relations)
    return Sentence(
        document.source,
        document.name,
        page,
        heading,
        start,
        end,
        document.text[start:end],
        None if skipped else score,
        score >= threshold,
        counterfactual,
        relations,
        document.metadata,
        skipped,
    )


def in_context(results: Iterator[tuple[Passage, Reading]], read: Reader, threshold: float) -> Iterator[Sentence]:
    for (_, document), group in groupby(results, key=lambda result: result[0][:2]):
        yield from link_context(
            document, (to_sentence(passage, reading, threshold) for passage, reading in group), read
        )


def findings(sentences: Iterator[Sentence], keep_all: bool, tally: Tally) -> Iterator[Sentence]:
    for sentence in sentences:
        if sentence.has_finding:
            tally.findings += 1
        elif not keep_all:
            continue
        yield sentence
