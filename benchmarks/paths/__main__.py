"""Time every feature through every interface. Prints Markdown, and exits with 1 if a target is missed."""

import argparse
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.paths import features, load
from benchmarks.paths.material import Material
from benchmarks.paths.tables import Tables

PARTS = features.PARTS | load.PARTS


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.paths", description=__doc__)
    parser.add_argument("documents", nargs="+", help="files or folders to draw sentences from")
    parser.add_argument("--filing", metavar="FILE", help="by default, the document with the most pages")
    parser.add_argument("--only", nargs="+", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the inputs' sizes")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine: CPU time, not the clock's")
    options = parser.parse_args()

    began, cores, tables = time.perf_counter(), os.sched_getaffinity(0), Tables(options.cpu_time)
    with TemporaryDirectory() as folder:
        material = Material(options.documents, options.filing, Path(folder), options.scale)
        print(
            f"The filing is {material.filing.name}, with {len(material.filing_sentences):,} sentences. "
            f"There are {material.tiny_count:,} tiny documents. Times are {'CPU' if options.cpu_time else 'wall'} time."
        )
        for name, part in PARTS.items():
            if name in (options.only or PARTS):
                os.sched_setaffinity(0, cores if name in load.PARTS else {max(cores)})
                part(material, tables)
                print(f"{name}: done at {time.perf_counter() - began:.0f} s", file=sys.stderr)
    print(
        "\nMissed:\n" if tables.misses else "\nNo target was missed.",
        *(f"- {miss}" for miss in tables.misses),
        sep="\n",
    )
    sys.exit(bool(tables.misses))


main()
