from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from causemine.errors import DataError
from causemine.training import loop
from causemine.training.loop import Schedule, fit, length_batches

SCHEDULE = Schedule(epochs=4, learning_rate=0.05, batch_size=4, evaluate_every=3)
ITEMS = [number / 10 for number in range(18)]


def learn(schedule=SCHEDULE, *, killed_at=None, scores=None, seed=0, **options):
    """Fits y = 2x through dropout. Gives the outcome, the final weights, and the weights at each evaluation."""
    torch.manual_seed(seed)
    module = torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1))
    steps, evaluated = [], []

    def weights():
        return torch.nn.utils.parameters_to_vector(module.parameters()).tolist()

    def error(batch):
        inputs = torch.tensor(batch, device=loop.training_device())[:, None]
        return (module(inputs).float() - 2 * inputs).square().mean()

    def loss(batch):
        steps.append(batch)
        if len(steps) == killed_at:
            raise KeyboardInterrupt
        return error(batch)

    def dev_score():
        evaluated.append(weights())
        return scores[len(evaluated) - 1] if scores else -float(error(ITEMS))

    return fit(module, ITEMS, range(18), loss, dev_score, schedule, seed=seed, **options), weights(), evaluated


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    """Of a run that was killed in its second epoch."""
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        learn(killed_at=9, checkpoint=tmp_path / "checkpoint")
    return tmp_path / "checkpoint"


def test_it_learns_and_repeats_by_seed():
    outcome, weights, _ = learn()
    assert outcome.best_score > -0.5
    assert weights == learn()[1] != learn(seed=1)[1]


def test_a_resumed_run_ends_as_an_unbroken_one(checkpoint, capsys):
    resumed, unbroken = learn(checkpoint=checkpoint), learn()
    assert "resuming at step 8 of 20" in capsys.readouterr().err
    assert (resumed[0].history, resumed[1]) == (unbroken[0].history, unbroken[1])


@pytest.mark.parametrize("other", [{"fingerprint": "other"}, {"seed": 1}, {"schedule": replace(SCHEDULE, clip=2)}])
def test_a_checkpoint_from_another_run_is_refused(checkpoint, other):
    with pytest.raises(DataError, match="other data or settings"):
        learn(checkpoint=checkpoint, **other)


def test_a_damaged_checkpoint_is_named(checkpoint):
    checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    with pytest.raises(DataError, match="cannot be read"):
        learn(checkpoint=checkpoint)


def test_early_stopping_keeps_the_best_weights():
    outcome, weights, evaluated = learn(replace(SCHEDULE, patience=2), scores=[1, 3, 2, 3, 9])
    assert (outcome.steps, outcome.best_step) == (12, 6)
    assert weights == evaluated[1]


def test_the_rate_halves_after_more_than_two_evaluations_without_gain():
    plateau = replace(SCHEDULE, decay="plateau")
    flat, rising = learn(plateau, scores=[1] * 7), learn(plateau, scores=range(7))
    assert (flat[0].halvings, rising[0].halvings) == (2, 0)
    assert flat[2][3] == rising[2][3]
    assert flat[2][4] != rising[2][4]


def test_divergence_stops_the_run():
    with pytest.raises(DataError, match="diverged"):
        learn(replace(SCHEDULE, learning_rate=1e30))


@given(st.lists(st.integers(1, 50)), st.integers(1, 9), st.sampled_from([None, (0, 1)]))
def test_batches_hold_every_item_once(lengths, size, seed):
    batches = length_batches(lengths, size, seed)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all([lengths[index] for index in batch] == sorted(lengths[index] for index in batch) for batch in batches)
