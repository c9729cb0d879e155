from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from causemine.graph import CausalGraph
from causemine.highlight import pieces
from causemine.records import Relation, Span


def test_a_span_from_another_sentence_comes_before_its_pointer(claim):
    sentence = claim("[This] <caused> {delays}.")
    relation = sentence.relations[0]
    relation = replace(relation, causes=(Span(-12, -2, "Snow fell", via=relation.causes[0]),))
    assert [piece for piece in pieces(sentence, relation) if piece[1]] == [
        ("Snow fell", "cause"),
        ("This", "cause"),
        ("caused", "cue"),
        ("delays", "effect"),
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(1, 6)), max_size=4))
def test_pieces_spell_the_sentence_even_if_spans_overlap(claim, bounds):
    sentence = claim("😀 heat warps rails")
    spans = [Span(start, start + size, sentence.text[start : start + size]) for start, size in bounds]
    relation = Relation(None, tuple(spans[::2]), tuple(spans[1::2]))
    assert "".join(text for text, _ in pieces(sentence, relation)) == sentence.text


def test_notebooks_get_highlights_and_no_markup_of_the_users(claim):
    sentence = claim("[Heat] <warps> {rails}.", document="<b>")
    sentence = replace(sentence, text=sentence.text + " <img src=x> $4 to $5")
    for html in (sentence._repr_html_(), CausalGraph([sentence])._repr_html_()):
        assert ">Heat</mark>" in html
        assert "&lt;img" in html
        assert "<img" not in html
        assert "$4 to $" not in html
