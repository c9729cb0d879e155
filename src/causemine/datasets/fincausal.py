"""FinCausal 2020. A text is up to three sentences, and is causal only if its effect is a quantified fact."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from python_calamine import CalamineWorkbook

from causemine.datasets.download import fetch
from causemine.datasets.examples import Dataset, Example, split_off
from causemine.records import Relation, Span

CREDIT = "FinCausal 2020, Mariko et al. (2020)"
DEV_SHARE = 0.1
TRAINING_FILES = {"trial": "fnp2020-fincausal-task{}.csv", "practice": "fnp2020-fincausal2-task{}.csv"}


def fincausal() -> Dataset:
    """Task 1: trained on trial and practice, with dev taken by document, and tested on the official test set."""
    labelled = [
        Example(row["Text"].strip(), row["Gold"].strip() == "1", group=_document(part, row))
        for part, file in TRAINING_FILES.items()
        for row in _rows(file.format(1))
    ]
    gold = {_section(row): int(row["Gold"]) == 1 for row in _answers()}
    test = [Example(row["Text"].strip(), gold[row["Index"]]) for row in _rows("task1_blind.csv")]
    return Dataset("fincausal", "fincausal", *split_off(labelled, DEV_SHARE), test, "CC0", CREDIT)


def fincausal_spans() -> Dataset:
    """Task 2: causal texts only, each with its cause-effect pairs."""
    labelled = [
        example for part, file in TRAINING_FILES.items() for example in _with_spans(part, _rows(file.format(2)))
    ]
    answers = {row["Index"]: row for row in _answers()}
    test = _with_spans("evaluation", (answers[row["Index"]] for row in _rows("task2_blind.csv")))
    return Dataset("fincausal-spans", "fincausal", *split_off(labelled, DEV_SHARE), test, "CC0", CREDIT)


def _with_spans(part: str, rows: Iterable[dict[str, Any]]) -> list[Example]:
    relations: dict[tuple[str, str, str], list[Relation]] = defaultdict(list)
    for row in rows:
        text = row["Text"].strip()
        # The published offsets are often out by one, so spans are found by their text.
        relation = Relation(None, (_span(text, row["Cause"]),), (_span(text, row["Effect"]),))
        relations[_document(part, row), _section(row), text].append(relation)
    return [Example(text, True, group=group, relations=tuple(found)) for (group, _, text), found in relations.items()]


def _span(text: str, words: str) -> Span:
    words = words.strip()
    start = text.index(words)
    return Span(start, start + len(words), words)


def _document(part: str, row: dict[str, Any]) -> str:
    return f"{part} {row['Index'].split('.')[0]}"


def _section(row: dict[str, Any]) -> str:
    """An index is document.section, followed by .pair where a section has several."""
    return ".".join(row["Index"].split(".")[:2])


def _rows(file: str) -> list[dict[str, str]]:
    with fetch(file).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines, delimiter=";", skipinitialspace=True))


def _answers() -> list[dict[str, Any]]:
    """The test labels, which the organisers released in a workbook a year later."""
    workbook = CalamineWorkbook.from_path(fetch("fnp2020-annotation-details.xlsx"))
    header, *rows = workbook.get_sheet_by_name("Data sets", load_merged_cells=False).to_python()
    return [dict(zip(map(str, header), row, strict=True)) for row in rows]
