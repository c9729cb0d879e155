import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causemine.graph import words as english
from causemine.graph.names import key_of
from causemine.graph.phrases import read_mentions


def key(text):
    [mention] = read_mentions(text)
    return key_of(mention.words)


@pytest.mark.parametrize(
    ("text", "concept", "direction", "amount"),
    [
        ("higher fuel prices", "fuel prices", "up", None),
        ("a 12% drop in the price of fuel", "price of fuel", "down", "12%"),
        ("a 9% rise in the market price per tonne of copper", "price of copper", "up", "9%"),
        ("freight expense increased $82 million compared to last year", "freight expense", "up", "$82 million"),
        ("Including our subsidiaries, payroll fell sharply in 2021", "payroll", "down", None),
        ("an increase of 50 basis points in interest rates", "interest rates", "up", "50 basis points"),
        ("demand was weak", "demand", "down", None),
        ("we cut jobs", "jobs", "down", None),
        ("the storm reduced attendance by 5%", "attendance", "down", "5%"),
        ("strong revenue growth", "revenue", "up", None),
        ("slower revenue growth", "revenue growth", "down", None),
        ("a smaller decline in sales", "decline in sales", "down", None),
        ("cheaper fuel", "price of fuel", "down", None),
        ("less expensive fuel", "price of fuel", "down", None),
        ("fuel was cheap", "price of fuel", "down", None),
        ("lack of sleep", "sleep", "down", None),
        ("hedge losses", "hedge losses", None, None),
        ("an increase or decrease in rainfall", "rainfall", "changed", None),
        ("operating margin was 12%", "operating margin", "changed", "12%"),
        ("improved margins", "margins", "up", None),
        ("improvement in asthma symptoms", "asthma symptoms", "down", None),
        ("improved reading speed", "reading speed", "up", None),
        ("better pain relief", "pain relief", "up", None),
        ("improved retention", "retention", "changed", None),
        ("better pain control", "pain control", "up", None),
        ("improved blood pressure", "blood pressure", "changed", None),
        ("less favorable pricing", "pricing", "down", None),
        ("the unfavorable impact of the drought", "drought", None, None),
        ("long-term treatment with warfarin", "warfarin", None, None),
        ("low doses of aspirin", "aspirin", None, None),
        ("the lower dose of aspirin", "aspirin", "changed", None),
        ("scrap sales, which are at cost, fell $4 million", "scrap sales", "down", "$4 million"),
        ("exports rose due to demand and lower tariffs", "exports", "up", None),
        ("a dose-related increase in heart rate in older patients", "heart rate", "up", None),
        ("we recorded an impairment charge of $4 million", "impairment charge", None, "$4 million"),
        ("patients had fewer seizures", "seizures", "down", None),
        ("lower back pain", "lower back pain", None, None),
        ("Greater China sales fell", "Greater China sales", "down", None),
        ("the Company's tax rate for the third quarter and first nine months", "tax rate", None, None),
        ("climate change", "climate change", None, None),
        ("economic growth", "economic growth", None, None),
        ("growth hormone", "growth hormone", None, None),
        ("vitamin A", "vitamin A", None, None),
        ("IT", "IT", None, None),
        ("sales did not rise", "sales did not rise", None, None),
        ("sales failed to grow", "sales failed to grow", None, None),
        ("profit fell less than expected", "profit", "changed", None),
        ("profit fell less than 1%", "profit", "down", "1%"),
        ("the deficit narrowed", "deficit", "down", None),
        ("a shortage of parts", "parts", "down", None),
        ("the port closed", "port closed", None, None),
    ],
)
def test_concept_direction_and_amount_come_apart(text, concept, direction, amount):
    assert read_mentions(text) == [(tuple(concept.split()), direction, amount)]


def test_two_changes_in_one_span_keep_their_own_directions():
    mentions = read_mentions("lower volume and higher prices")
    assert [(m.words, m.direction) for m in mentions] == [(("volume",), "down"), (("prices",), "up")]


@pytest.mark.parametrize(
    "text",
    [
        "This",
        "it",
        "We",
        "them",
        "which",
        "The increase",
        "these factors",
        "this drug",
        "this growth",
        "$4 million",
        "a 4% decrease compared to 2019",
        "increased 4% compared to the prior year",
        "all of this",
        "The decrease in 2019 compared to 2018",
        "a rise in the last quarter",
        "These negative impacts",
        "",
        "…",
    ],
)
def test_pronouns_and_pointers_are_no_concept(text):
    assert read_mentions(text) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Fuel Prices", "the price of fuel"),
        ("demand for air travel", "air-travel demand"),
        ("the refinery's output", "output of refineries"),
        ("wages and benefits", "benefits & wages"),
        ("non-operating costs", "nonoperating cost"),
        ("the U.S. dollar", "US dollars"),
        ("clonidine therapy", "clonidine"),
    ],
)
def test_wordings_that_merge(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("income tax", "tax income"),
        ("sales to China", "sales from China"),
        ("debt-to-equity ratio", "equity-to-debt ratio"),
        ("hedge gains", "hedge losses"),
        ("weight gain", "weight loss"),
        ("fuel costs", "non-fuel costs"),
        ("employment", "unemployment"),
        ("hypertension", "hypotension"),
        ("rain", "no rain"),
        ("we closed the plant", "we did not close the plant"),
        ("earnings", "earnings per share"),
        ("earnings", "earnings before taxes"),
        ("type 1 diabetes", "type 2 diabetes"),
        ("vitamin A", "vitamin D"),
        ("speech therapy", "speech"),
        ("side effects of aspirin", "aspirin"),
        ("costs related to the merger", "costs related to the fire"),
    ],
)
def test_wordings_that_stay_apart(one, other):
    assert key(one) != key(other)


RULE_WORDS = sorted(
    {
        word
        for group in vars(english).values()
        if isinstance(group, frozenset | dict)
        for word in group
        if isinstance(word, str)
    }
)
PHRASES = st.lists(
    st.sampled_from([*RULE_WORDS, "fuel", "4%", "(", "#", "US"]) | st.sampled_from(["of", "in", ",", "was", "fuel"]),
    max_size=7,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(PHRASES.map(" ".join) | st.text(max_size=30))
def test_any_text_gives_concepts_made_of_its_own_words(text):
    for mention in read_mentions(text):
        assert mention.words
        assert all(word in text.replace("’", "'") or word in ("price", "of") for word in mention.words)
