import random
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import causemine
from causemine import Document
from causemine.errors import ReadError, UsageError
from causemine.miner import Tally
from causemine.records import Mark, Sentence

CAUSAL = "Sales fell because the port closed."
NEUTRAL = "The board met on Monday."
PIECES = [CAUSAL, "It rained, so ", " due to ", "As a result, ", "• ", ":\n", "\n\n", "[SEP]", "é", "😀", "\ud800"]


def spans(sentence):
    for relation in sentence.relations:
        for span in filter(None, (relation.cue, *relation.causes, *relation.effects)):
            yield from filter(None, (span, span.via))


def results(sentences):
    return {sentence.text: (sentence.score, sentence.counterfactual, sentence.relations) for sentence in sentences}


def test_the_one_line_interface():
    [sentence] = causemine.extract(f"{NEUTRAL} {CAUSAL}")
    [relation] = sentence.relations
    assert (sentence.start, sentence.text, sentence.causal) == (len(NEUTRAL) + 1, CAUSAL, True)
    assert [span.text for span in spans(sentence)] == ["because", "the port closed", "Sales fell"]
    assert (relation.status, relation.sign) == ("asserted", "promotes")
    assert Sentence.from_dict(sentence.to_dict()) == sentence


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=10).map("".join))
def test_offsets_hold_on_any_text(miner, text):
    for sentence in miner.extract(text, keep_all=True):
        for span in (sentence, *spans(sentence)):
            assert text[span.start : span.end] == span.text


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.95])
def test_verdict_score_and_relations_agree(prose, threshold):
    sentences = list(causemine.load(threshold=threshold).extract_many(prose, keep_all=True, split=False))
    assert {sentence.causal for sentence in sentences} == {True, False}
    for sentence in sentences:
        holding = [relation.score for relation in sentence.relations if relation.status != "denied"]
        assert sentence.causal == bool(holding) == (sentence.score >= threshold)
        assert all(threshold <= score <= sentence.score for score in holding)


def test_a_result_does_not_depend_on_its_company_order_or_threads(miner, prose):
    texts = prose[::2]
    alone = results(sentence for text in texts for sentence in miner.extract(text, keep_all=True))
    shuffled = random.Random(0).sample(texts, len(texts))
    together = list(causemine.load(threads=3).extract_many(shuffled, keep_all=True, split=False))
    assert [sentence.text for sentence in together] == shuffled
    assert results(causemine.load(threads=3).extract_many(shuffled, keep_all=True)) == alone


def test_each_task_has_its_own_score(miner):
    texts = {
        "causal": CAUSAL,
        "fincausal": "Profit fell 12% to $40 million because steel prices rose.",
        "counterfactual": "If the port had stayed open, we would have sold more.",
    }
    for task, text in texts.items():
        [sentence] = miner.detect(f"{NEUTRAL} {text}", task=task)
        assert (sentence.text, sentence.relations) == (text, None)
        assert sentence.counterfactual == (task == "counterfactual")
    assert not miner.detect(CAUSAL, task="counterfactual")


def test_the_stream_is_lazy(miner):
    endless = (f"Sales fell {number}% because the port closed." for number in count())
    assert len(list(islice(miner.extract_many(endless), 3))) == 3


def test_results_before_a_failure_are_delivered():
    def documents():
        yield from [CAUSAL] * 40
        raise ReadError("b.pdf", "damaged")

    delivered = []
    with pytest.raises(ReadError):
        delivered.extend(causemine.load(threads=2).extract_many(documents()))
    assert len(delivered) == 40


def test_rows_that_cannot_be_scored_say_why(miner):
    german = "Die Preise sind im letzten Jahr gestiegen, weil die Ernte wegen der Dürre sehr schlecht ausgefallen ist."
    tally = Tally()
    rows = list(miner.extract_many([" ", float("nan"), german, CAUSAL], keep_all=True, split=False, tally=tally))
    assert [row.skipped for row in rows] == ["empty", "empty", "not English", None]
    assert [row.score is None for row in rows] == [True, True, True, False]
    assert (tally.documents, tally.sentences, tally.findings, tally.skipped.total()) == (4, 1, 1, 3)


def test_context_never_crosses_documents(miner):
    [sentence] = miner.extract_many(["Demand collapsed.", "As a result, we closed two plants."])
    assert sentence.relations[0].causes == ()


def test_sentences_carry_their_place(miner):
    marks = (Mark(0, 1, None), Mark(len(NEUTRAL) + 1, 2, "Sales"))
    first, second = miner.extract(
        Document(f"{NEUTRAL} {CAUSAL}", "a.pdf", "a.pdf", {"id": "007"}, marks), keep_all=True
    )
    assert (first.page, first.heading, second.page, second.heading) == (1, None, 2, "Sales")
    assert (second.source, second.metadata) == ("a.pdf", {"id": "007"})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda miner: list(miner.extract_many(CAUSAL)), "put one text in a list"),
        (lambda miner: miner.extract(b"bytes"), "pass strings"),
        (lambda miner: miner.detect(CAUSAL, task="sarcasm"), "no task 'sarcasm'"),
        (lambda miner: causemine.load(threshold=50), "probability"),
        (lambda miner: causemine.load("fast").extract(CAUSAL), "finds no spans"),
    ],
)
def test_wrong_use_is_explained(miner, call, message):
    with pytest.raises(UsageError, match=message):
        call(miner)


def test_a_sentence_past_the_limit_is_never_skipped_silently(miner):
    text = "costs rose because of the rain and " * 10_000 + f"wind. {CAUSAL}"
    assert [sentence.skipped for sentence in miner.extract(text, keep_all=True)] == ["too long", None]
    with pytest.raises(ReadError, match="past the limit"):
        miner.extract(text)
    errors = []
    assert [sentence.text for sentence in miner.extract_many([text], on_error=errors.append)] == [CAUSAL]
    assert "past the limit" in str(*errors)
    with pytest.raises(ReadError, match="past the limit"):
        list(miner.detect_many([text], tally=Tally()))


def test_skipped_texts_never_reach_the_model(miner, monkeypatch):
    seen = []
    read = miner.model.read
    monkeypatch.setattr(miner.model, "read", lambda texts, threshold: seen.extend(texts) or read(texts, threshold))
    rows = list(miner.extract_many(["", CAUSAL, " "], keep_all=True))
    assert (seen, [len(row.relations) for row in rows]) == ([CAUSAL], [0, 1, 0])
