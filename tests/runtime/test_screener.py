import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.runtime.loading import load_model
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
