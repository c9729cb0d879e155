import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causemine.evaluation.calibration import best_threshold, calibrate, platt
from causemine.evaluation.metrics import auprc, auroc, calibration_error, f1, interval, measure, weighted_f1
from causemine.evaluation.pairs import count_pairs, measure_pairs
from causemine.records import Relation, Span

TEXT = "Late heavy spring frost and fog ruined the apple harvest."


def relation(causes, effects, status="asserted"):
    def spans(phrases):
        return tuple(Span(TEXT.index(words), TEXT.index(words) + len(words), words) for words in phrases)

    return Relation(None, spans(causes), spans(effects), status)


def test_metrics_worked_by_hand():
    metrics = measure([1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.2, 0.1])
    assert (metrics.accuracy, metrics.precision, metrics.recall, metrics.f1) == pytest.approx((0.8, 2 / 3, 1, 0.8))
    assert metrics.auroc == pytest.approx(5.5 / 6)
    assert metrics.auprc == pytest.approx((1 + 2 / 3) / 2)
    assert calibration_error([1, 0, 1, 0], [0.85, 0.85, 0.25, 0.25]) == pytest.approx((0.35 + 0.25) / 2)


def test_always_no_scores_high_on_the_weighted_f1():
    labels, never = [True] * 567 + [False] * 6819, [False] * 7386
    assert (round(100 * weighted_f1(labels, never), 1), f1(labels, never)) == (88.6, 0)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=20))
def test_ranking_metrics_agree_with_scikit_learn(rows):
    from sklearn.metrics import average_precision_score, roc_auc_score

    labels, scores = zip((True, 3), (False, 3), *rows, strict=True)
    assert auroc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    assert auprc(labels, scores) == pytest.approx(average_precision_score(labels, scores))


def test_the_bootstrap_interval_of_a_mean_is_the_textbook_one():
    assert interval(np.mean, [0, 1] * 200) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.008)


def test_platt_scaling_recovers_the_true_curve():
    generator = np.random.default_rng(0)
    logits = generator.normal(0, 4, 20_000)
    task = platt(generator.random(len(logits)) < 1 / (1 + np.exp(1 - 0.5 * logits)), logits)
    assert (task.scale, task.bias) == pytest.approx((0.5, -1), abs=0.05)


@pytest.mark.parametrize("logits", [[-90, -80, 80, 90], [0, 0, 0, 0], [2, 1, -1, -2]])
def test_calibration_is_finite_and_never_reverses_the_scores(logits):
    task = calibrate([0, 0, 1, 1], logits)
    assert task.scale > 0
    assert 0 < task.threshold < 1
    assert all(0 < probability < 1 for probability in task.probabilities(logits))


def test_the_threshold_lies_in_the_gap_with_the_best_f1():
    assert best_threshold([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.35, 0.8, 0.9]) == 0.25


def test_pairs_match_on_half_their_words():
    gold = [relation(["Late heavy spring frost", "fog"], ["the apple harvest"])]
    found = [relation(["spring frost"], ["apple harvest"], "hedged"), relation(["fog"], ["the apple harvest."])]
    metrics = measure_pairs([gold, []], [found, [relation(["fog"], ["harvest"])]])
    assert (metrics.precision, metrics.recall, metrics.f1) == pytest.approx((2 / 3, 1, 0.8))
    assert (metrics.exact_f1, metrics.status_agreement, metrics.sign_agreement) == (0.4, 0.5, 1)
    assert count_pairs(gold, [relation(["frost"], ["the apple harvest"])]).matched == 0


def test_pairs_match_one_to_one_and_keep_their_direction():
    pair = relation(["fog"], ["harvest"])
    assert count_pairs([pair], [pair, pair]).matched == 1
    assert count_pairs([pair], [relation(["harvest"], ["fog"])]).matched == 0
    assert count_pairs([pair, relation([], ["harvest"])], [relation([], ["harvest"])]).matched == 1
