"""Fine-tune the bundled model on 500 SemEval-2010 rows: the time it takes, what it gains, and what it keeps."""

import argparse
import csv
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import causemine
from causemine.datasets import load_dataset, read_labels
from causemine.evaluation.judge import figures, judge

ROWS = 500

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", type=Path, help="labelled sentences with spans, to see what is kept")
    with_spans = read_labels(parser.parse_args().dev)
    semeval = load_dataset("semeval2010")
    checks = {
        "SemEval-2010 test F1": (semeval.test, "causal", "F1"),
        "SemEval-2020 dev F1": (load_dataset("semeval2020").dev, "counterfactual", "F1"),
    }
    with TemporaryDirectory() as scratch:
        with Path(scratch, "labels.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [(row.text, int(row.label)) for row in random.Random(0).sample(list(semeval.train), ROWS)]
            csv.writer(file).writerows([("text", "label"), *rows])
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "causemine", "train", "labels.csv", "-o", "model"], cwd=scratch, check=True
        )
        print(f"training took {time.perf_counter() - began:.0f} s")
        for name, model in {"before": "default", "after": Path(scratch, "model")}.items():
            miner = causemine.load(model)
            for check, (examples, task, figure) in checks.items():
                print(f"{name}: {check} {figures(judge(miner, examples, task))[figure]}")
            pairs = judge(miner, with_spans, "causal").pairs
            print(f"{name}: dev pair precision {pairs.precision:.1%}, recall {pairs.recall:.1%}")
