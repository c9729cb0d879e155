import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from causemine.runtime.views import BEFORE, Viewer

MARKERS = ["as", "as a result", "led to"]


@pytest.fixture(scope="module")
def viewer(tmp_path_factory):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "last": 1}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    path = tmp_path_factory.mktemp("views") / "tokenizer.json"
    tokenizer.save(str(path))
    return Viewer(path, 8, MARKERS)


def segments(viewer, text, marker=None):
    return ["".join(map(str, view.segments)) for view in viewer.views(text, marker)]


def test_each_marker_gives_a_view_and_the_longest_wins(viewer):
    assert segments(viewer, "As a result fog led to delays") == ["2223333", "1111223"]


def test_a_given_marker_stands_in_for_the_search(viewer):
    assert segments(viewer, "fog led to delays", (11, 17)) == ["1112"]


def test_a_text_with_no_marker_or_no_words_still_has_a_view(viewer):
    assert segments(viewer, "gas has mass") == ["111"]
    assert segments(viewer, "") == [str(BEFORE)]


@given(st.lists(st.sampled_from(["fog", "as", "led", "to", "\ud800", "İ"]), max_size=40))
def test_a_long_text_is_read_to_its_end(viewer, words):
    views = list(viewer.views(" ".join([*words, "last"])))
    assert views[-1].ids[-1] == 1
    assert all(len(view.ids) == len(view.segments) <= 8 for view in views)
    assert all(view.segments == sorted(view.segments) for view in views)
