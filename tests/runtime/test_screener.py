import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.runtime.loading import BUNDLED, load_folder, load_model
from causemine.runtime.words import tokenise


@pytest.fixture(scope="module")
def screener():
    return load_model("fast")


@given(st.lists(st.text(st.characters(min_codepoint=32, max_codepoint=126)), min_size=1))
def test_tokens_are_words_and_single_marks(texts):
    tokens = tokenise(texts)
    counts = np.diff(tokens.firsts, append=len(tokens.keys)) - 1
    assert counts.tolist() == [len(re.findall(r"[a-zA-Z0-9]+|\S", text)) for text in texts]


def test_case_digits_and_typography_do_not_matter():
    assert tokenise(["It’s UP 12%"]).keys.tolist() == tokenise(["it's\nup\xa047%"]).keys.tolist()
    assert len(set(tokenise(["internationalise internationalism nationalise"]).keys.tolist())) == 4


@given(st.lists(st.text() | st.just("\0Sales fell because of \ud800"), min_size=1, max_size=6))
def test_batching_cannot_change_a_score(screener, texts):
    assert screener.logits(texts).tolist() == [screener.logits([text])[0].tolist() for text in texts]


def test_a_long_text_is_read_to_its_end(screener):
    neutral = "The board met on Monday. " * 400
    quiet, found = screener.scores([neutral, neutral + "Sales fell because the port closed."])["causal"]
    assert quiet < 0.5 < found


def test_the_gate_keeps_the_encoders_findings(prose):
    texts = [*prose, "Coffee had no effect on sleep.", "If we had left earlier, we would have caught the train."]
    alone, gated = (model.read(texts, 0.5) for model in (load_folder(BUNDLED / "default"), load_model("default")))
    kept = [one == other for one, other in zip(alone, gated, strict=True) if one.relations or one.counterfactual]
    assert np.mean(kept) >= 0.95
    assert (gated[-2].relations[0].status, gated[-1].counterfactual) == ("denied", True)
    assert gated != alone
