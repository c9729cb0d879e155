"""Kinds of fault that users of similar tools report, through the whole pipeline with the bundled model."""

import pytest

import causemine


def pairs(text):
    rows = causemine.pairs(causemine.extract(text))
    return [(row["cause"], row["effect"], row["status"], row["sign"]) for row in rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Overgrazing is likely to lead to erosion.", [("Overgrazing", "erosion", "hedged", "promotes")]),
        (
            "Bus use has fallen due to the increased price of tickets.",
            [("the increased price of tickets", "Bus use has fallen", "asserted", "promotes")],
        ),
        ("Rice exports increased by 40 percent.", []),
        ("The flood impact survey team met on Monday.", []),
        ("Amounts due to suppliers were $4 million.", []),
        ("Fences prevent grazing by deer.", [("Fences", "grazing by deer", "asserted", "inhibits")]),
        ("Salt does not cause acne.", [("Salt", "acne", "denied", "promotes")]),
        (
            "Costs rose due to wages and fuel, partially offset by lower rent.",
            [
                ("wages", "Costs rose", "asserted", "promotes"),
                ("fuel", "Costs rose", "asserted", "promotes"),
                ("lower rent", "Costs rose", "asserted", "inhibits"),
            ],
        ),
        (
            "Demand collapsed. As a result, we closed two plants.",
            [("Demand collapsed", "we closed two plants", "asserted", "promotes")],
        ),
        (
            "Cargo revenue grew 8%. The increase was driven by higher yields.",
            [("higher yields", "Cargo revenue grew 8%", "asserted", "promotes")],
        ),
        (
            "Margins fell due to the following:\n• higher wages\n• port delays",
            [
                ("higher wages", "Margins fell", "asserted", "promotes"),
                ("port delays", "Margins fell", "asserted", "promotes"),
            ],
        ),
    ],
)
def test_pairs(text, expected):
    assert pairs(text) == expected


def test_a_rejected_alternative_is_never_an_asserted_cause():
    assert [cause for cause, _, status, _ in pairs("Age, not diet, explains the gap.") if status == "asserted"] == [
        "Age"
    ]


def test_the_end_of_a_very_long_sentence_is_read():
    neutral = "the committee members reviewed the agenda and the minutes today " * 50
    [sentence] = causemine.extract(neutral + "costs fell due to cheaper fuel.")
    [relation] = sentence.relations
    assert [cause.text for cause in relation.causes] == ["cheaper fuel"]
    assert relation.effects[-1].text.endswith("costs fell")


def test_a_distant_negation_denies_the_link():
    text = "The firm closed some offices last year that did not alone or together have a material impact on its profit."
    assert {status for _, _, status, _ in pairs(text)} == {"denied"}


def test_the_gate_passes_a_short_sentence_with_a_rare_verb():
    assert pairs("Inflation erodes savings.") == [("Inflation", "savings", "asserted", "inhibits")]
