from functools import partial
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import causemine
from causemine.records import Document, Mark, Relation, Sentence, Span
from causemine.text.context import link_context
from causemine.text.sentences import split_sentences


@pytest.fixture(scope="module")
def miner():
    return causemine.load(threads=1)


def arguments(sentences):
    """The causes and the effects of the last relation found."""
    relation = [relation for sentence in sentences for relation in sentence.relations][-1]
    return [span.text for span in relation.causes], [span.text for span in relation.effects]


def marked(text, cause, cue, effect):
    """The text's sentences, with one relation in the last that holds the cue, as a model would give it."""
    sentences = []
    bounds = split_sentences(text)
    chosen = max(start for start, end in bounds if cue in text[start:end])
    for start, end in bounds:
        relations = ()
        if start == chosen:
            spans = [(Span(at := text.index(w, start), at + len(w), w),) if w else () for w in (cue, cause, effect)]
            relations = (Relation(spans[0][0], spans[1], spans[2]),)
        sentences.append(
            Sentence("", "", None, None, start, end, text[start:end], 0.5, bool(relations), False, relations)
        )
    return sentences


@pytest.mark.parametrize(
    ("text", "causes", "effects"),
    [
        ("Demand collapsed. As a result, we closed two plants.", ["Demand collapsed"], ["we closed two plants"]),
        (
            "Cargo revenue grew 8%. The increase was driven by higher yields.",
            ["higher yields"],
            ["Cargo revenue grew 8%"],
        ),
        (
            "Margins fell due to the following:\n• higher wages\n• port delays",
            ["higher wages", "port delays"],
            ["Margins fell"],
        ),
        ("The strike resulted in the following:•lost sales•port delays", ["The strike"], ["lost sales", "port delays"]),
        (
            "Sales rose due to prices and volume. The increase was partly offset by returns.",
            ["returns"],
            ["Sales rose"],
        ),
        ("The dam broke. This caused floods. This also led to power cuts.", ["The dam broke"], ["power cuts"]),
        ("Costs rose due to wages and fuel. These factors also reduced profit.", ["wages", "fuel"], ["profit"]),
    ],
)
def test_with_the_model(miner, text, causes, effects):
    assert arguments(miner.extract(text)) == (causes, effects)


@pytest.mark.parametrize(
    ("lead_in", "items_are_causes", "other"),
    [
        ("Margins fell due to:", True, "Margins fell"),
        ("Margins fell for the following reasons:", True, "Margins fell"),
        ("Our business could be harmed by:", True, "Our business"),
        ("The strike led to:", False, "The strike"),
    ],
)
def test_lead_in_that_says_nothing_alone_is_read_with_its_first_item(miner, lead_in, items_are_causes, other):
    document = Document(f"{lead_in}\n1. higher wages; and\n2. port delays.")
    sentences = miner.extract(document, keep_all=True)
    linked = list(link_context(document, sentences, partial(miner.model.read, threshold=0.5)))
    items = ["higher wages", "port delays"]
    assert arguments(linked) == ((items, [other]) if items_are_causes else ([other], items))
    assert linked[0].causal
    assert linked[0].score >= 0.5


def test_list_that_explains_nothing_stays_so(miner):
    document = Document("The kit contains:\n• a torch\n• two batteries")
    sentences = miner.extract(document, keep_all=True)
    assert not any(
        each.has_finding for each in link_context(document, sentences, partial(miner.model.read, threshold=0.5))
    )


def test_pointer_is_kept_as_via(miner):
    [sentence] = miner.extract("Cargo revenue grew 8%. The increase was driven by higher yields.")
    assert sentence.relations[0].effects == (Span(0, 21, "Cargo revenue grew 8%", Span(23, 35, "The increase")),)


def test_nothing_is_linked_across_documents_or_headings(miner):
    first, second = "Demand collapsed. ", "This caused job losses."
    assert arguments(miner.extract_many([first, second]))[0] == ["This"]
    marks = (Mark(0, 1, "Demand"), Mark(len(first), 1, "Staff"))
    assert arguments(miner.extract(Document(first + second, marks=marks)))[0] == ["This"]


@pytest.mark.parametrize(
    ("before", "pointer", "referent"),
    [
        ("Sales rose 5% while costs fell 3%.", "The decrease", "costs fell 3%"),
        ("Sales rose 5%, but costs fell 3%.", "This growth", "Sales rose 5%"),
        ("Sales and profit rose.", "These increases", "Sales and profit rose"),
        ("However, rent declined. Most leases are short. Wages rose.", "The decline", "rent declined"),
        ("Rent was $5 million, compared to $4 million.", "The increase", "Rent was $5 million, compared to $4 million"),
        ("Costs fell.", "This improvement", "Costs fell"),
        ("The bridge closed.[4]", "That", "The bridge closed"),
        ("Trustees must file reports. 28 U.S.C. § 586(e)(2).", "This", "Trustees must file reports"),
        ("The bridge collapsed on Monday.", "It", "The bridge collapsed on Monday"),
        ("Scurvy is a rare disease.", "It", "Scurvy"),
        # Nothing fits:
        ("Sales rose 5%.", "The decrease", None),
        ("The board met twice.", "The increase", None),
        ("Sales rose 5%.", "The increase in costs", None),
        ("Sales rose 5%.\n\nOther Income\n\n", "The increase", None),
        ("Sales 5,120 4,980 140 3 %\nCosts 3,020 2,900 120 4 %\n\n", "The increase", None),
        ("Why did the bridge close?", "This", None),
        ("We sell:\n• red bicycles\n• spare tyres\n", "This", None),
        ("Many people like bridges.", "It", None),
        ("The bridge closed.", "This report", None),
    ],
)
def test_what_a_pointer_refers_to(before, pointer, referent):
    text = f"{before} {pointer} was due to the weather."
    linked = link_context(Document(text), marked(text, "the weather", "due to", pointer))
    assert arguments(linked)[1] == [referent or pointer]


@pytest.mark.parametrize(
    ("sentence", "cause", "cue", "effect", "expected"),
    [
        ("We therefore left.", "", "therefore", "left", (["The port closed"], ["left"])),
        ("Because of this, we left.", "this", "Because of", "we left", (["The port closed"], ["we left"])),
        ("The reason was a strike.", "a strike", "reason", "", (["a strike"], ["The port closed"])),
        ("Partly due to a strike.", "a strike", "due to", "", (["a strike"], ["The port closed"])),
        ("It rained and this caused delays.", "this", "caused", "delays", (["this"], ["delays"])),
        ("It rained, so we left.", "", "so", "we left", ([], ["we left"])),
        ("We need tools that enable repairs.", "", "enable", "repairs", ([], ["repairs"])),
        ("This caused that.", "This", "caused", "that", (["This"], ["that"])),
    ],
)
def test_only_an_opening_points_back(sentence, cause, cue, effect, expected):
    text = f"The port closed. {sentence}"
    assert arguments(link_context(Document(text), marked(text, cause, cue, effect))) == expected


@pytest.mark.parametrize(
    ("rest", "causes"),
    [
        ("\n- rent;\n- wages; and\n- fuel.\n\nWe sell these:\n- tyres", ["rent", "wages", "fuel"]),
        ("\n(a) Rent rose. It is paid monthly.\n(b) Wages rose.", ["Rent rose", "Wages rose"]),
        ("\n• rent\n  - in town\n  - at the port\n• wages", ["rent", "wages"]),
        ("\n\n• rent\n\n• wages\n\nWe expect more.\n\n• a new list", ["rent", "wages"]),
        ("\nRent 5,120 4,980 140 3 %\nFuel 3,020 2,900 120 4 %\n(1) Figures are rounded.", []),
        ("", []),
    ],
)
def test_where_a_list_ends(rest, causes):
    text = f"Margins fell due to:{rest}"
    assert arguments(link_context(Document(text), marked(text, "", "due to", "Margins fell")))[0] == causes


def test_list_is_no_argument_of_a_complete_relation():
    text = "Due to the storm, we closed these ports:\n• Dover\n• Hull"
    sentences = marked(text, "the storm", "Due to", "we closed these ports")
    assert list(link_context(Document(text), sentences)) == sentences


def test_lazy():
    endless = (Sentence("", "", None, None, 0, 2, "A:", 0.1, False, False, ()) for _ in count())
    assert len(list(islice(link_context(Document("A:"), endless), 3))) == 3


PIECES = [
    *("Sales rose 5% while costs fell.", "The increase was due to fares.", "This caused delays.", "It led to that."),
    *("As a result, we left.", "Costs fell due to:", "The following factors cut profit:", "Because of 😀.", "and."),
    *("\n• ", "\n", "\n\n", "\n1. ", "rent; and", ":", ";", "İ "),
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(pieces=st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=10))
def test_every_sentence_comes_out_with_exact_offsets(miner, pieces):
    document = Document(" ".join(pieces))
    sentences = miner.extract(document, keep_all=True)
    linked = list(link_context(document, sentences, partial(miner.model.read, threshold=0.5)))
    assert [sentence.text for sentence in linked] == [sentence.text for sentence in sentences]
    for relation in (relation for sentence in linked for relation in sentence.relations):
        for span in relation.causes + relation.effects:
            assert span.text
            assert all(document.text[part.start : part.end] == part.text for part in (span, span.via) if part)
