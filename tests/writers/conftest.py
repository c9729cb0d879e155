from dataclasses import replace

import pytest

from causemine.records import Relation, Sentence, Span

TEXT = "Costs rose due to\nwages and fuel, partly offset by lower rent."


def span(words):
    start = TEXT.index(words)
    return Span(100 + start, 100 + start + len(words), words)


@pytest.fixture
def result():
    """Makes a result with three cause-effect pairs, with any fields changed."""
    relations = (
        Relation(span("due to"), (span("wages"), span("fuel")), (span("Costs rose"),), score=0.98),
        Relation(span("offset by"), (span("lower rent"),), (span("Costs rose"),), "hedged", "inhibits", 0.9),
    )
    sentence = Sentence("q3.pdf", "q3.pdf", 4, "Costs", 100, 100 + len(TEXT), TEXT, 0.99, True, False, relations)
    return lambda **changes: replace(sentence, **changes)
