"""Results as one HTML page that works offline."""

from collections.abc import Iterable
from pathlib import Path

from causemine.files import replacing
from causemine.graph import CausalGraph
from causemine.records import Sentence
from causemine.report.content import report_content
from causemine.report.page import report_page


def write_report(sentences: Iterable[Sentence], path: str | Path) -> None:
    """Sentences with no finding are not shown, but abbreviations that they define are used."""
    with replacing(Path(path)) as draft:  # first, so that an output that cannot be written costs no mining
        draft.write_text(report_page(report_content(CausalGraph(sentences))), encoding="utf-8")


def write_graph_report(graph: CausalGraph, path: str | Path) -> None:
    with replacing(Path(path)) as draft:
        draft.write_text(report_page(report_content(graph)), encoding="utf-8")
