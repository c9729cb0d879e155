"""`causemine corpus`: two workers against one, and peak memory as the input grows. Needs two idle cores, and Linux.

python -m benchmarks.corpus INPUT... [--fast]
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import Cost, run, sample, write_rows


def measure(sentences: list[str], rows: int, files: int, workers: int, options: list[str]) -> tuple[int, Cost]:
    """The sentences mined, and the whole command's cost. Its memory is that of its largest process."""
    with TemporaryDirectory() as folder:
        inputs = [write_rows(Path(folder, f"{number}.jsonl"), sentences, rows // files) for number in range(files)]
        cost = run("corpus", *inputs, "-o", Path(folder, "out"), "--workers", str(workers), *options)
        return json.loads(Path(folder, "out", "stats.json").read_text())["sentences"], cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", help="documents to draw sentences from")
    parser.add_argument("--fast", action="store_true", help="the screening model alone")
    parser.add_argument("--scaling", type=int, help="rows for the workers' race: 40,000, or a million with --fast")
    parser.add_argument("--memory", type=int, nargs="*", default=[100_000, 1_000_000], help="rows for each memory run")
    arguments = parser.parse_args()
    sentences = sample(arguments.inputs, 2000)
    options = ["--fast"] if arguments.fast else []
    rows = arguments.scaling or (1_000_000 if arguments.fast else 40_000)

    print("| Input | One worker, sentences/s | Two workers | Ratio | Core-hours for a billion |\n|---|---|---|---|---|")
    for files in (1, 8):
        runs = [measure(sentences, rows, files, workers, options) for workers in (1, 2)]
        one, two = (count / cost.seconds for count, cost in runs)
        print(
            f"| {rows:,} rows, {files} file(s) | {one:,.0f} | {two:,.0f} | {two / one:.2f} | {1e9 / one / 3600:,.0f} |"
        )

    print("\n| Sentences | Peak memory of a worker, MB |\n|---|---|")
    for rows in arguments.memory:
        count, cost = measure(sentences, rows, 1, 2, options)
        print(f"| {count:,} | {cost.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
