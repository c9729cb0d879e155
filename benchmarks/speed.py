"""The commands' end-to-end speed beside BERT-base, on the same sentences and cores, in one run. Linux only."""

import argparse
import json
import os
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import causemine
from benchmarks import baseline
from benchmarks.paths.interfaces import run_command
from causemine.runtime.loading import BUNDLED
from causemine.text.sentences import split_sentences

# Each command, and how many times over it reads the sample, so that start-up weighs as it does in a real job.
COMMANDS = {
    "extract": (["extract"], 20),
    "extract, no gates": (["extract", "--model", str(BUNDLED / "default")], 10),
    "detect": (["detect"], 30),
    "detect --fast": (["detect", "--fast"], 300),
}


def sample(inputs: list[str], count: int) -> list[str]:
    """An equal number of sentences from each input."""
    chosen = []
    for name in inputs:
        texts = [document.text for document in causemine.read(name)]
        sentences = [" ".join(text[start:end].split()) for text in texts for start, end in split_sentences(text)]
        chosen += random.Random(0).sample(sentences, min(len(sentences), count // len(inputs)))
    random.Random(0).shuffle(chosen)
    return chosen


def write_rows(path: Path, sentences: list[str], count: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for row in range(count):
            print(json.dumps({"id": row, "text": sentences[row % len(sentences)]}), file=file)
    return path


def throughput(sentences: list[str], scratch: Path) -> None:
    cores = sorted(os.sched_getaffinity(0))
    print("| Cores | What | Sentences/s | Against the baseline |\n|---|---|---|---|")
    for threads in (1, 2)[: len(cores)]:
        os.sched_setaffinity(0, cores[:threads])
        peer = baseline.int8_rate(sentences, threads)
        rates = {"BERT-base, PyTorch": baseline.pytorch_rate(sentences, threads), "BERT-base, int8": peer}
        for name, (command, repeats) in COMMANDS.items():
            rows = write_rows(scratch / "rows.jsonl", sentences, repeats * len(sentences))
            rates[name] = repeats * len(sentences) / run_command(*command, rows, "-o", scratch / "out.jsonl").seconds
        for name, rate in rates.items():
            print(f"| {threads} | {name} | {rate:,.0f} | {rate / peer:.1f}x |", flush=True)


def start_up(sentences: list[str], scratch: Path) -> None:
    (scratch / "one.txt").write_text("Sales fell because the port closed.")
    for arguments in (["--help"], ["extract", scratch / "one.txt"]):
        print(
            f"{arguments[0]}: {sorted(run_command(*arguments).seconds for _ in range(5))[2]:.2f} s, the median of five"
        )


def memory(sentences: list[str], scratch: Path) -> None:
    for count in (10_000, 100_000):
        cost = run_command("extract", write_rows(scratch / "rows.jsonl", sentences, count), "-o", scratch / "out.jsonl")
        print(f"extract on {count:,} sentences: {cost.seconds:.0f} s, peak {cost.megabytes:.0f} MB", flush=True)


PARTS = {"throughput": throughput, "start-up": start_up, "memory": memory}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", help="documents to draw sentences from")
    parser.add_argument("--sentences", type=int, default=600)
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    drawn = sample(options.inputs, options.sentences)
    print(f"{len(drawn)} sentences of {sum(len(text.split()) for text in drawn) / len(drawn):.1f} words on average")
    with TemporaryDirectory() as folder:
        for part in [options.only] if options.only else PARTS:
            PARTS[part](drawn, Path(folder))
