from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.runtime.decoding import CAUSE, CAUSE_BEGIN, CUE, EFFECT, EFFECT_BEGIN, OUTSIDE, TAGS, WORD, Words, decode
from causemine.runtime.folder import TOKENIZER
from causemine.runtime.loading import BUNDLED
from causemine.runtime.tidying import is_negated
from causemine.runtime.tokens import Windower

WINDOWER = Windower(BUNDLED / "default" / TOKENIZER, 256)
LETTERS = {".": OUTSIDE, "C": CAUSE_BEGIN, "c": CAUSE, "E": EFFECT_BEGIN, "e": EFFECT, "!": CUE}


def decoded(text, letters):
    """Decodes confident tags, given as one letter a token."""
    [window] = WINDOWER.windows(text)
    assert len(letters) == len(window.ids) - 2, window.tokens
    logits = 10 * np.eye(len(TAGS), dtype=np.float32)[[LETTERS[letter] for letter in f".{letters}."]]
    cue, causes, effects = decode(Words.group(text, window.offsets), letters.find("!") + 1, logits)
    return cue and text[slice(*cue)], *([text[slice(*span)] for span in spans] for spans in (causes, effects))


@pytest.mark.parametrize(
    ("text", "letters", "expected"),
    [
        ("costs rose due to wages and fuel", "Ee!!C.C", ("due to", ["wages", "fuel"], ["costs rose"])),
        ("it fell due mainly to rain", "Ee!..C", ("due mainly to", ["rain"], ["it fell"])),
        ("it rained; we left", "Cc.Ee", (None, ["it rained"], ["we left"])),
        ("heat cost $4.5 million", "C!.Eeee", ("cost", ["heat"], ["$4.5 million"])),
        ("heat cut sales.Our costs", "C!E...", ("cut", ["heat"], ["sales"])),
        ("drug-induced fever", "C.!E", ("induced", ["drug"], ["fever"])),
        ("heat caused cracks, the", "C!Eee", ("caused", ["heat"], ["cracks"])),
        ("heat caused cracks (two)", "C!Eee.", ("caused", ["heat"], ["cracks (two)"])),
        ("heat (dry) caused it", "C.Cc!E", ("caused", ["heat", "dry"], ["it"])),
        ("ice rather than speed caused it", "C..C!E", ("caused", ["ice"], ["it"])),
        ("not only ice but speed caused it", "..C.C!E", ("caused", ["ice", "speed"], ["it"])),
    ],
)
def test_spans(text, letters, expected):
    assert decoded(text, letters) == expected


@given(
    st.lists(st.sampled_from(["zygotes", "$1,200.50", "a", "(", ")", ",", "don't", "rose", "—"]), min_size=1),
    st.randoms(),
)
def test_any_scores_give_whole_words_that_never_overlap(pieces, generator):
    text = " ".join(pieces)
    offsets = WINDOWER.windows(text)[0].offsets
    words = Words.group(text, offsets)
    logits = np.random.default_rng(generator.getrandbits(32)).normal(0, 5, (len(offsets), len(TAGS)))
    cue, causes, effects = decode(words, words.opens_word(generator.randrange(len(offsets) - 1)), logits)
    edges = [edge for span in sorted([*causes, *effects, *([cue] if cue else [])]) for edge in span]
    assert edges == sorted(edges)
    assert not any(word.start() < edge < word.end() for word in WORD.finditer(text) for edge in edges)


def test_windows_overlap_and_cover_a_long_text():
    text = " ".join(f"word{number}" for number in range(900))
    bounds = [(window.offsets[1][0], window.offsets[-2][1]) for window in WINDOWER.windows(text)]
    assert len(bounds) > 3
    assert (bounds[0][0], bounds[-1][1]) == (0, len(text))
    assert all(later[0] < earlier[1] for earlier, later in pairwise(bounds))


@pytest.mark.parametrize(
    ("between", "negated"),
    [("did not in any way", True), ("doesn’t", True), ("did not only", False), ("was not cheap, and did", False)],
)
def test_negation_between_an_argument_and_its_cue(between, negated):
    text = f"heat {between} cause cracks"
    cue = text.index("cause")
    assert is_negated(text, (cue, cue + 5), [(0, 4), (cue + 6, len(text))]) == negated
