"""What `extract` and `detect` do around the miner: inputs, progress, output, summary and exit code."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from causemine.cli.messages import Faults, printing_results, say
from causemine.cli.summary import counts, summary_parts
from causemine.errors import UsageError
from causemine.files import protect_inputs
from causemine.miner import Tally
from causemine.readers import find_files, read, read_file
from causemine.records import Document, Sentence
from causemine.runtime.loading import NAMES
from causemine.writers import output_format, write
from causemine.writers.jsonl import write_lines

_STDIN = Path("-")


class Job:
    def __init__(self, inputs: list[str], output: Path | None, text_column: str | None) -> None:
        self.began = time.perf_counter()
        self.output = output
        self.text_column = text_column
        self.faults = Faults()
        self.tally = Tally()
        self.files_done = 0
        self.findings_kept = 0
        if output:
            output_format(output)
        self.files = find_files(inputs, self.faults.report, say)
        protect_inputs(self.files, output)

    def mine(self, method: Callable[..., Iterator[Sentence]], **options: object) -> Iterator[Sentence]:
        """The inputs through a miner's `extract_many` or `detect_many`."""
        return method(self.documents(), tally=self.tally, on_error=self.faults.report, **options)

    def documents(self) -> Iterator[Document]:
        for path in self.files:
            # `read` would search for each file again, which for small files takes as long as reading them.
            reader = read if path == _STDIN else read_file
            yield from reader(path, text_column=self.text_column, on_note=say, on_error=self.faults.report)
            self.files_done += 1

    def deliver(self, sentences: Iterable[Sentence]) -> None:
        """Run the job to its end."""
        sentences = self.counted(sentences)
        someone_is_typing = _STDIN in self.files and sys.stdin.isatty()
        if sys.stderr.isatty() and not someone_is_typing:
            from causemine.cli.progress import progress_bar

            with progress_bar(lambda: (self.files_done, counts(self.tally)), len(self.files)):
                self.emit(sentences)
        else:
            self.emit(sentences)
        say(self.summary())
        self.faults.exit_if_any()

    def emit(self, sentences: Iterable[Sentence]) -> None:
        if self.output:
            write(sentences, self.output)
            return
        with printing_results():
            if sys.stdout.isatty():
                from causemine.cli.progress import results_console
                from causemine.writers.terminal import show

                show(sentences, results_console())
            else:
                write_lines(sentences, sys.stdout.buffer)

    def counted(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            self.findings_kept += sentence.has_finding
            yield sentence
        if not self.tally.sentences:
            self.faults.exit_if_any()  # nothing could be read: leave any earlier output as it is

    def summary(self) -> str:
        parts = summary_parts(self.tally, time.perf_counter() - self.began, self.faults.count)
        if self.findings_kept != self.tally.findings:
            parts.insert(1, f"{self.findings_kept:,} kept by the filters")
        if self.output:
            parts.append(f"wrote {self.output}")
        return "; ".join(parts)


def chosen_model(model: str, fast: bool) -> str:
    if fast and model not in NAMES:
        raise UsageError("--fast is a bundled model of its own: give --fast or --model, not both")
    return "fast" if fast else model
