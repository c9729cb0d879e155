"""From one cue's tag scores to spans of whole words."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.tidying import Bounds, trim, upheld, whole_cue

TAGS = ("outside", "cause_begin", "cause", "effect_begin", "effect", "cue")
OUTSIDE, CAUSE_BEGIN, CAUSE, EFFECT_BEGIN, EFFECT, CUE = range(len(TAGS))

# "$4.5", "year-over-year" and "Delta's" are several tokens each, but no span may end inside them.
# The stop in "rose.Our" and "rose.12" ends a sentence that has lost its space.
WORD = re.compile(r"[$€£¥]?\w+(?:(?:[-‐‑'’/&]|\.(?!(?<=[a-z]{2}\.)[A-Z\d]|(?<=\d\.)[A-Z])|(?<=\d)[,:](?=\d))\w+)*%?")
HYPHENS = "-‐‑"

# The log-odds that a span must earn, chosen on dev: high, to keep fragments out, unless its role has no other span.
SPAN_COST = 2.0
ONLY_SPAN_COST = -2.0


class Arguments(NamedTuple):
    cue: Bounds | None
    causes: list[Bounds]
    effects: list[Bounds]


@dataclass(frozen=True, slots=True)
class Words:
    """A window's tokens, grouped into words. Token 0 and the last token are special and belong to no word."""

    text: str
    offsets: Sequence[Bounds]
    first_tokens: list[int]
    after_hyphen: frozenset[int]

    @classmethod
    def group(cls, text: str, offsets: Sequence[Bounds]) -> "Words":
        first_tokens, after_hyphen, word_end = [], [], 0
        for token in range(1, len(offsets) - 1):
            start, end = offsets[token]
            if start >= word_end:
                first_tokens.append(token)
                word = WORD.match(text, start, offsets[-2][1])
                word_end = word.end() if word else end
            elif text[start - 1] in HYPHENS:
                after_hyphen.append(token)
        return cls(text, offsets, first_tokens, frozenset(after_hyphen))

    def opens_word(self, token: int) -> int:
        """The token at which a cue that holds this token starts."""
        if token == 0 or token in self.after_hyphen:
            return token
        return self.first_tokens[bisect_right(self.first_tokens, token) - 1]


def decode(words: Words, cue_token: int, tag_logits: NDArray[np.float32]) -> Arguments:
    """The best spans around a cue that starts at `cue_token`; token 0 stands for a relation with no cue."""
    firsts = words.first_tokens
    if cue_token in words.after_hyphen:  # "drug-induced": the cue is the second half of a word
        firsts = sorted({*firsts, cue_token - 1, cue_token})
    lasts = [*firsts[1:], len(words.offsets) - 1]
    units = [(words.offsets[first][0], words.offsets[last - 1][1]) for first, last in zip(firsts, lasts, strict=True)]
    scores, cue_word = word_scores(tag_logits, firsts, lasts), firsts.index(cue_token) if cue_token else None
    tags = best_tags(scores, cue_word)
    for begin in (CAUSE_BEGIN, EFFECT_BEGIN):
        if begin not in tags:
            add_only_span(tags, scores, begin)
    close_brackets(tags, [words.text[start:end] for start, end in units])

    runs: dict[int, list[list[Bounds]]] = {CAUSE: [], EFFECT: [], CUE: [[]]}
    for unit, tag in zip(units, tags, strict=True):
        if tag in (CAUSE_BEGIN, EFFECT_BEGIN):
            runs[tag + 1].append([unit])
        elif tag != OUTSIDE:
            runs[tag][-1].append(unit)
    cue = runs[CUE][0]
    causes, effects = ([bounds for run in runs[role] if (bounds := trim(words.text, run))] for role in (CAUSE, EFFECT))
    cue_bounds = whole_cue(words.text, (cue[0][0], cue[-1][1]), causes + effects) if cue else None
    return Arguments(cue_bounds, upheld(words.text, causes), upheld(words.text, effects))


def word_scores(tag_logits: NDArray[np.float32], firsts: list[int], lasts: list[int]) -> list[list[float]]:
    """Each word's log-probability of each tag, up to a constant: the mean over its tokens.

    Only a word's first token can tell "begins a span" from "continues one", so the others vote on the role alone.
    """
    scores = tag_logits[: lasts[-1]].copy()
    for begin in (CAUSE_BEGIN, EFFECT_BEGIN):
        scores[:, begin : begin + 2] = np.logaddexp(scores[:, begin], scores[:, begin + 1])[:, None]
    scores[firsts] = tag_logits[firsts]
    return (np.add.reduceat(scores, firsts) / np.subtract(lasts, firsts)[:, None]).tolist()


def best_tags(scores: list[list[float]], cue_word: int | None) -> list[int]:
    """Viterbi. The one cue starts at `cue_word`, and two spans of one role never touch."""
    never = -np.inf
    totals = [0.0, never, never, never, never, never]
    steps = []
    for word, score in enumerate(scores):
        best = totals.index(max(totals))
        cause = CAUSE if totals[CAUSE] > totals[CAUSE_BEGIN] else CAUSE_BEGIN
        effect = EFFECT if totals[EFFECT] > totals[EFFECT_BEGIN] else EFFECT_BEGIN
        free = OUTSIDE if totals[OUTSIDE] > totals[CUE] else CUE
        before_cause = effect if totals[effect] > totals[free] else free
        before_effect = cause if totals[cause] > totals[free] else free
        if word == cue_word:
            steps.append([best] * len(TAGS))
            totals = [never, never, never, never, never, totals[best]]
            continue
        steps.append([best, before_cause, cause, before_effect, effect, CUE])
        totals = [totals[before] + value for before, value in zip(steps[-1], score, strict=True)]
        totals[CAUSE_BEGIN] -= SPAN_COST
        totals[EFFECT_BEGIN] -= SPAN_COST
    tags = [totals.index(max(totals))]
    for step in steps[:0:-1]:
        tags.append(step[tags[-1]])
    return tags[::-1]


def add_only_span(tags: list[int], scores: list[list[float]], begin: int) -> None:
    """Tag the untagged stretch that gains most from this role, if it is worth its cost."""
    best, bounds, gain, first = ONLY_SPAN_COST, None, -np.inf, 0
    for word, (tag, score) in enumerate(zip(tags, scores, strict=True)):
        opened, continued = score[begin] - score[OUTSIDE], gain + score[begin + 1] - score[OUTSIDE]
        gain, first = (opened, word) if opened > continued else (continued, first)
        if tag != OUTSIDE:
            gain = -np.inf
        elif gain > best:
            best, bounds = gain, (first, word)
    if bounds:
        tags[bounds[0] : bounds[1] + 1] = [begin] + [begin + 1] * (bounds[1] - bounds[0])


def close_brackets(tags: list[int], words: list[str]) -> None:
    """A span that opens a bracket takes the closing one, if that comes next."""
    depth = 0
    for index, word in enumerate(words):
        if word == ")" and depth > 0 and tags[index] == OUTSIDE:
            tags[index] = CAUSE if tags[index - 1] in (CAUSE_BEGIN, CAUSE) else EFFECT
        if tags[index] not in (CAUSE, EFFECT):
            depth = 0
        if tags[index] not in (OUTSIDE, CUE):
            depth += (word == "(") - (word == ")")
