"""The public benchmarks, read from the files that their authors publish."""

import ast
import csv
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial

from causemine.datasets.download import fetch
from causemine.datasets.examples import Dataset, Example, split_off
from causemine.datasets.fincausal import fincausal, fincausal_spans
from causemine.records import Relation, Span

DEV_SHARE = 0.1
NEWS_TAG = re.compile(r"<(/?)(ARG0|ARG1|SIG\d)>")


def altlex(name: str, training_file: str) -> Dataset:
    # A training row holds a sentence of English Wikipedia and its Simple English twin, under one label.
    train = [
        _marked(*segments, label=row[0], group=str(number))
        for number, row in enumerate(_altlex_rows(training_file))
        for segments in (row[1:4], row[4:7])
    ]
    dev, test = (
        [_marked(*row[:3], label=row[3]) for row in _altlex_rows(file)[1:]]
        for file in ("altlex_dev.tsv.zip", "altlex_gold.tsv.zip")
    )
    licence = "none stated; the text is from Wikipedia (CC BY-SA)"
    return Dataset(name, "causal", train, dev, test, licence, "AltLex, Hidey and McKeown (2016)")


def _altlex_rows(file: str) -> list[list[str]]:
    with zipfile.ZipFile(fetch(file)) as archive:
        lines = archive.read(file.removesuffix(".zip")).decode().split("\r\n")
    return [line.split("\t") for line in lines if line]  # its quotes are text, not CSV quoting


def _marked(*segments: str, label: str, group: str | None = None) -> Example:
    before, marker, _ = segments
    start = len(before) + 1 if before else 0
    return Example(" ".join(filter(None, segments)), label != "0", (start, start + len(marker)), group)


def semeval2020() -> Dataset:
    labelled, test = (
        [Example(row["sentence"], row["gold_label"] == "1") for row in _csv_rows(file)]
        for file in ("subtask1_train.csv", "subtask1_test.csv")
    )
    train, dev = split_off(labelled, DEV_SHARE)
    licence = "none stated; research use with citation"
    credit = "SemEval-2020 Task 5, Yang et al. (2020)"
    return Dataset("semeval2020", "counterfactual", train, dev, test, licence, credit)


def semeval2010() -> Dataset:
    labelled, test = (list(_semeval2010_examples(file)) for file in ("TRAIN_FILE.TXT", "TEST_FILE_FULL.TXT"))
    train, dev = split_off(labelled, DEV_SHARE)
    credit = "SemEval-2010 Task 8, Hendrickx et al. (2010)"
    return Dataset("semeval2010", "causal", train, dev, test, "CC BY 3.0", credit)


def _semeval2010_examples(file: str) -> Iterator[Example]:
    for tagged, relation in re.findall(r'^\d+\t"(.*)"\n(.*)', fetch(file).read_text(encoding="utf-8"), re.MULTILINE):
        yield Example(re.sub(r"</?e[12]>", "", tagged), relation.startswith("Cause-Effect"))


def causal_news() -> Dataset:
    """The official test labels are not public, so the official dev set is the test set here."""
    labelled, test = (
        [_news_example(row) for row in _csv_rows(file)]
        for file in ("train_subtask2_grouped.csv", "dev_subtask2_grouped.csv")
    )
    train, dev = split_off(labelled, DEV_SHARE)
    return Dataset("causal-news", "causal", train, dev, test, "CC0", "Causal News Corpus V2, Tan et al. (2023)")


def _news_example(row: dict[str, str]) -> Example:
    tagged = ast.literal_eval(row["causal_text_w_pairs"])
    text = NEWS_TAG.sub("", tagged[0]) if tagged else row["text"]
    return Example(text, bool(tagged), relations=tuple(map(_news_relation, tagged)))


def _news_relation(tagged: str) -> Relation:
    text = NEWS_TAG.sub("", tagged)
    starts: dict[str, int] = {}
    spans: dict[str, Span] = {}
    for tag in NEWS_TAG.finditer(tagged):
        offset = len(NEWS_TAG.sub("", tagged[: tag.start()]))
        if tag[1]:
            spans[tag[2]] = Span(starts[tag[2]], offset, text[starts[tag[2]] : offset])
        else:
            starts[tag[2]] = offset
    return Relation(spans.get("SIG0"), (spans["ARG0"],), (spans["ARG1"],))


def _csv_rows(file: str) -> list[dict[str, str]]:
    with fetch(file).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


BENCHMARKS: dict[str, Callable[[], Dataset]] = {
    "altlex": partial(altlex, "altlex", "altlex_train.tsv.zip"),
    "altlex-bootstrapped": partial(altlex, "altlex-bootstrapped", "altlex_train_bootstrapped.tsv.zip"),
    "fincausal": fincausal,
    "fincausal-spans": fincausal_spans,
    "semeval2020": semeval2020,
    "semeval2010": semeval2010,
    "causal-news": causal_news,
}
