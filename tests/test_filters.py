import pytest

from causemine.errors import UsageError
from causemine.filters import select
from causemine.records import Relation, Sentence, Span


def relation(causes, effects, status="asserted"):
    causes, effects = (tuple(Span(0, len(text), text) for text in texts) for texts in (causes, effects))
    return Relation(None, causes, effects, status, score=0.9)


def sentence(*relations, text="A sentence.", source="a.txt"):
    causal = any(each.status != "denied" for each in relations)
    return Sentence(source, source, None, None, 0, len(text), text, 0.95 if causal else 0.1, causal, False, relations)


def test_patterns_keep_only_the_matching_pairs():
    mixed = sentence(relation(["Fuel\nprices", "wages"], ["revenue", "costs"]), relation(["fuel prices"], ["delays"]))
    assert list(select([mixed, sentence()], cause="fuel price", effect="^REV")) == [
        sentence(relation(["Fuel\nprices"], ["revenue"]))
    ]


def test_missing_argument_survives_a_pattern_on_the_other_side_only():
    open_ended = sentence(relation([], ["revenue"]))
    assert list(select([open_ended], effect="revenue")) == [open_ended]
    assert not list(select([open_ended], cause=".*"))


def test_sentence_left_with_only_a_denial_is_not_causal():
    denial = relation(["diet"], ["the gap"], "denied")
    assert list(select([sentence(relation(["age"], ["the gap"]), denial)], statuses=["Denied"])) == [sentence(denial)]


def test_no_filter_keeps_everything():
    assert list(select([sentence(), sentence()])) == [sentence(), sentence()]


def test_unique_ignores_case_and_line_breaks_but_not_what_a_pointer_refers_to():
    first = sentence(relation(["fares"], ["sales rose"]), text="The rise was due to fares.")
    repeat = sentence(relation(["fares"], ["Sales rose"]), text="The rise was\ndue to fares.", source="b.txt")
    other = sentence(relation(["fares"], ["profit rose"]), text="The rise was due to fares.", source="b.txt")
    assert list(select([first, repeat, other], unique=True)) == [first, other]


@pytest.mark.parametrize("options", [{"cause": "(a"}, {"effect": "a{99999999999}"}, {"statuses": ["sure"]}])
def test_wrong_arguments_are_refused_at_once(options):
    with pytest.raises(UsageError):
        select(iter(()), **options)
