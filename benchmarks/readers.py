"""What reading and splitting cost in each format, beside the whole of `extract`, at one size and ten times that.

    python benchmarks/readers.py [--sentences 3000]

Every figure is CPU time on one thread. Each is measured in a process of its own, so that peak memory is its own.
"""

import argparse
import json
import os
import resource
import runpy
import subprocess
import sys
import tempfile
import time
from html import escape
from itertools import cycle, islice
from pathlib import Path
from types import SimpleNamespace

import causemine
from causemine.text.language import skip_reason
from causemine.text.sentences import split_sentences

ROOT = Path(__file__).parent.parent
SENTENCES_IN_PARAGRAPH = 5


def write_files(folder, count):
    make = SimpleNamespace(**runpy.run_path(str(ROOT / "tests/readers/samples.py")))
    documents = causemine.read(ROOT / "recipes/labels/written-dev.jsonl", text_column="text")
    sentences = list(islice(cycle([document.text for document in documents]), count))
    texts = [
        " ".join(sentences[start : start + SENTENCES_IN_PARAGRAPH]) for start in range(0, count, SENTENCES_IN_PARAGRAPH)
    ]
    rows = [["id", "text"], *enumerate(texts)]
    html = [f"<p>{escape(text)}</p>" for text in texts]
    contents = {
        "prose.txt": "\n\n".join(texts),
        "prose.md": "\n\n".join(texts),
        "prose.html": "\n".join(html),
        "prose.pdf": make.typeset(texts),
        "prose.docx": make.docx("".join(map(make.paragraph, texts))),
        "sentences.jsonl": make.jsonl({"id": number, "text": text} for number, text in enumerate(sentences)),
        "paragraphs.jsonl": make.jsonl({"id": number, "text": text} for number, text in enumerate(texts)),
        "paragraphs.csv": make.delimited(rows),
        "paragraphs.xlsx": make.xlsx(Sheet=rows),
        "pages.warc": b"".join(make.response("".join(html[at : at + 10]).encode()) for at in range(0, len(html), 10)),
        "paragraphs.wet": make.wet(texts),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    make.parquet(folder / "paragraphs.parquet", f"FROM '{folder}/paragraphs.jsonl'")
    return [*contents, "paragraphs.parquet"]


def measure(path, warm_up):
    """Seconds and peak megabytes. The small file is read first, so that importing a library is not counted."""
    list(causemine.read(warm_up))
    start = time.process_time()
    for document in causemine.read(path):
        if not skip_reason(document.text):
            split_sentences(document.text)
    seconds = time.process_time() - start
    status = Path("/proc/self/status")  # getrusage would count the parent's peak, which a child inherits on Linux
    if status.exists():
        return seconds, int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def measured_apart(path, warm_up):
    command = [sys.executable, __file__, "--measure", os.fspath(path), os.fspath(warm_up)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=3000)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(*options.measure)))
        return
    with tempfile.TemporaryDirectory() as temporary:
        counts = (10, options.sentences, 10 * options.sentences)
        tiny, usual, large = folders = [Path(temporary, str(count)) for count in counts]
        for folder, count in zip(folders, counts, strict=True):
            folder.mkdir()
            names = write_files(folder, count)
        miner = causemine.load(threads=1)
        texts = [document.text for document in causemine.read(usual / "sentences.jsonl")]
        start = time.process_time()
        list(miner.extract_many(texts, split=False))
        model_seconds = time.process_time() - start
        print(f"The model alone: {options.sentences / model_seconds:,.0f} sentences/s\n")
        print("| File | µs a sentence | Share of `extract` | Time at 10x | Peak MB | Peak MB at 10x |")
        print("|---|--:|--:|--:|--:|--:|")
        for name in names:
            (seconds, peak), (more, larger) = (measured_apart(folder / name, tiny / name) for folder in (usual, large))
            share = seconds / (seconds + model_seconds)
            cost = 1e6 * seconds / options.sentences
            print(f"| {name} | {cost:.0f} | {share:.1%} | {more / seconds:.1f}x | {peak:.0f} | {larger:.0f} |")


if __name__ == "__main__":
    main()
