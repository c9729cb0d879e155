"""How well predicted relations agree with labelled ones, counted in cause-effect pairs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from causemine.evaluation.metrics import interval, ratio
from causemine.records import Relation, Span

LEAST_OVERLAP = 0.5


class PairCounts(NamedTuple):
    """One sentence's pairs. The last three count among the matched."""

    gold: int
    predicted: int
    matched: int
    exact: int
    same_status: int
    same_sign: int


@dataclass(frozen=True, slots=True)
class PairMetrics:
    """Pairs match one to one where both spans share half their words; `exact_f1` asks for the same words."""

    gold_pairs: int
    precision: float
    recall: float
    f1: float
    f1_interval: tuple[float, float]
    exact_f1: float
    status_agreement: float
    sign_agreement: float


class _Pair(NamedTuple):
    cause: frozenset[int]
    effect: frozenset[int]
    relation: Relation


def measure_pairs(gold: Iterable[Sequence[Relation]], predicted: Iterable[Sequence[Relation]]) -> PairMetrics:
    """Each argument has one entry for each sentence, with offsets into the same text."""
    counts = np.array([count_pairs(*sentence) for sentence in zip(gold, predicted, strict=True)])
    total = PairCounts(*counts.sum(axis=0).tolist())
    return PairMetrics(
        gold_pairs=total.gold,
        precision=ratio(total.matched, total.predicted),
        recall=ratio(total.matched, total.gold),
        f1=pair_f1(counts),
        f1_interval=interval(pair_f1, counts),
        exact_f1=ratio(2 * total.exact, total.gold + total.predicted),
        status_agreement=ratio(total.same_status, total.matched),
        sign_agreement=ratio(total.same_sign, total.matched),
    )


def pair_f1(counts: ArrayLike) -> float:
    """From the sentences' `PairCounts`."""
    total = PairCounts(*np.sum(counts, axis=0))
    return ratio(2 * total.matched, total.gold + total.predicted)


def count_pairs(gold: Sequence[Relation], predicted: Sequence[Relation]) -> PairCounts:
    wanted, found = _pairs(gold), _pairs(predicted)
    candidates = [
        (sum(overlaps), row, column)
        for row, one in enumerate(wanted)
        for column, other in enumerate(found)
        if min(overlaps := (_overlap(one.cause, other.cause), _overlap(one.effect, other.effect))) >= LEAST_OVERLAP
    ]
    partners: dict[int, int] = {}
    for _, row, column in sorted(candidates, reverse=True):
        if row not in partners and column not in partners.values():
            partners[row] = column
    matches = [(wanted[row], found[column]) for row, column in partners.items()]
    return PairCounts(
        len(wanted),
        len(found),
        len(matches),
        sum(one.cause == other.cause and one.effect == other.effect for one, other in matches),
        sum(one.relation.status == other.relation.status for one, other in matches),
        sum(one.relation.sign == other.relation.sign for one, other in matches),
    )


def _pairs(relations: Sequence[Relation]) -> list[_Pair]:
    """A side that lies in another sentence has no words, and matches only another such side."""
    return [
        _Pair(cause, effect, relation)
        for relation in relations
        for cause in [_words(span) for span in relation.causes] or [frozenset()]
        for effect in [_words(span) for span in relation.effects] or [frozenset()]
    ]


def _words(span: Span) -> frozenset[int]:
    return frozenset(span.start + word.start() for word in re.finditer(r"\w+", span.text))


def _overlap(one: frozenset[int], other: frozenset[int]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0
