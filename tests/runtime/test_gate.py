import numpy as np
import pytest

from causemine.runtime.loading import load_model

DENIED, COUNTERFACTUAL = "Coffee had no effect on sleep.", "If we had left earlier, we would have caught the train."


@pytest.fixture(scope="module")
def gated():
    return load_model("default")


def test_the_gates_keep_the_encoders_findings(gated, prose):
    texts = [*prose, DENIED, COUNTERFACTUAL]
    alone, sifted = gated.encoder.read(texts, 0.5), gated.read(texts, 0.5)
    kept = [one == other for one, other in zip(alone, sifted, strict=True) if one.relations]
    assert np.mean(kept) >= 0.95
    assert (sifted[-2].relations[0].status, sifted[-1].counterfactual) == ("denied", True)
    assert sifted != alone


@pytest.mark.parametrize("task", ["causal", "fincausal", "counterfactual"])
@pytest.mark.parametrize("threshold", [0.05, 0.5, 0.95])
def test_detect_gives_the_encoders_verdicts_at_any_threshold(gated, prose, task, threshold):
    texts = [*prose[::3], COUNTERFACTUAL]
    alone, sifted = (
        [found.score >= threshold for found in model.detect(texts, task, threshold)] for model in (gated.encoder, gated)
    )
    assert np.equal(alone, sifted).mean() >= 0.95


def test_detect_stops_early_on_both_sides_and_extract_only_on_one(gated, prose):
    for spans, verdicts in ((False, {True, False}), (True, {False})):
        sure, unsure = gated.sift(prose, "causal", 0.5, spans=spans)
        assert {reading.score >= 0.5 for reading in sure.values()} == verdicts
        assert sorted([*sure, *unsure]) == list(range(len(prose)))


def test_a_result_does_not_depend_on_the_texts_beside_it(gated, prose):
    texts = [*prose[::9], "", "The board met on Monday. " * 60 + "Sales fell because the port closed."]
    assert gated.read(texts, 0.5) == [gated.read([text], 0.5)[0] for text in texts]
    assert gated.detect(texts, "causal", 0.5) == [gated.detect([text], "causal", 0.5)[0] for text in texts]
    assert gated.read(texts[-1:], 0.5)[0].relations
    assert gated.detect([], "causal", 0.5) == []
