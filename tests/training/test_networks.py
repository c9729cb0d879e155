import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from causemine.datasets import Example
from causemine.evaluation.metrics import auroc
from causemine.runtime.loading import load_folder
from causemine.training.classifier import build, train
from causemine.training.export import export
from causemine.training.loop import Schedule
from causemine.training.networks.drnn import UNITS, WINDOW, WindowedGRU
from causemine.training.networks.layers import Bidirectional, Convolution, Dropout, WordEmbedding
from causemine.training.networks.mcdn import MCDN
from causemine.training.recipe import WORD_NETWORKS, Recipe

TOLERANCE = 1e-3 if torch.cuda.is_available() else 1e-4  # cuDNN rounds its products to 10 bits
SCHEDULE = Schedule(epochs=8, learning_rate=5e-3, batch_size=16)
VARIANTS = {name: {} for name in (*WORD_NETWORKS, "bert", "distilbert", "roberta", "xlnet")} | {
    "transformer flattened": {"pooling": "flatten", "unknown_words": "trainable"},
    "bert with markers": {"show_marker": True},
}
AWKWARD = [
    "",
    "?!",
    "rain",
    "caused",
    "Smoke caused frost and rain led to a leak",
    "rain and smoke " * 30 + "caused it",
]


@pytest.fixture(scope="module", params=VARIANTS)
def trained(request, dataset, glove, encoders, tmp_path_factory):
    name = request.param.split()[0]
    recipe = Recipe(encoders.get(name, name), SCHEDULE, max_tokens=24, vectors=str(glove), **VARIANTS[request.param])
    return train(build(dataset, recipe, tmp_path_factory.mktemp("work"), 0), dataset, 0, name)


@pytest.fixture(scope="module")
def raw(dataset):
    return [Example(text, False) for text in AWKWARD + [example.text for example in dataset.test[:6]]]


def test_it_learns(trained, dataset):
    assert auroc([example.label for example in dataset.test], trained.logits(dataset.test)) > 0.8


def test_a_sentence_scores_the_same_alone_batched_and_shuffled(trained, raw):
    alone = np.concatenate([trained.logits([example]) for example in raw])
    order = random.Random(0).sample(range(len(raw)), len(raw))
    with torch.no_grad():
        shuffled = trained.forward([trained.views(raw[index]) for index in order]).cpu().numpy()
    assert trained.logits(raw) == pytest.approx(alone, abs=TOLERANCE)
    assert shuffled == pytest.approx(alone[order], abs=TOLERANCE)


def test_the_exported_model_gives_the_same_scores(trained, raw, tmp_path):
    export(trained, tmp_path, "causal")
    exported = load_folder(tmp_path).logits([example.text for example in raw])
    assert exported[:, 0] == pytest.approx(trained.logits(raw), abs=TOLERANCE)


def test_the_marker_matters_only_to_networks_that_are_told_of_it(trained, dataset):
    given, moved = trained.logits([dataset.test[0], replace(dataset.test[0], marker=(0, 1))])
    assert (abs(given - moved) > 1e-5) == trained.recipe.uses_markers


def test_the_best_alpha_on_dev_is_kept(dataset, encoders, tmp_path):
    def best(*alphas):
        recipe = Recipe(encoders["bert"], replace(SCHEDULE, epochs=2), alphas=alphas, stop_on="f1")
        return train(build(dataset, recipe, tmp_path, 0), dataset, 0, "sweep")

    swept = best(0.001, 1.0, 0.002)
    assert swept.alpha == 1.0
    assert swept.logits(dataset.test).tolist() == best(1.0).logits(dataset.test).tolist()


def test_bidirectional_equals_a_packed_bi_gru():
    ours, theirs = (
        Bidirectional(torch.nn.GRU, 3, 4, 2, 0.0),
        torch.nn.GRU(3, 4, 2, batch_first=True, bidirectional=True),
    )
    for layer in range(2):
        for suffix, gru in (("", ours.forwards[layer]), ("_reverse", ours.backwards[layer])):
            for name, weight in gru.named_parameters():
                getattr(theirs, f"{name[:-1]}{layer}{suffix}").data.copy_(weight)
    inputs, lengths = torch.randn(2, 5, 3), torch.tensor([5, 2])
    _, final = theirs(torch.nn.utils.rnn.pack_padded_sequence(inputs, lengths, batch_first=True))
    torch.testing.assert_close(ours(inputs, torch.arange(5) < lengths[:, None])[1], torch.cat([*final[2:]], dim=1))


def test_the_windowed_gru_equals_a_gru_over_each_window():
    ours, theirs = WindowedGRU(3, direction=1), torch.nn.GRU(3, UNITS, batch_first=True)
    weights = ours.from_input.weight, ours.from_state.weight, torch.zeros(3 * UNITS), ours.from_state.bias
    theirs.load_state_dict(dict(zip(theirs.state_dict(), weights, strict=True)))
    inputs = torch.randn(1, 14, 3)
    expected = torch.cat([theirs(inputs[:, max(0, end - WINDOW) : end])[1] for end in range(1, 15)], dim=1)
    torch.testing.assert_close(ours(inputs, torch.ones(1, 14, dtype=torch.bool)), expected)


def test_the_convolution_equals_conv1d():
    ours, inputs = Convolution(4, 5, (3,)), torch.randn(1, 6, 4)
    kernels = ours.taps.weight.view(3, 5, 4).permute(1, 2, 0)
    expected = torch.nn.functional.conv1d(inputs.transpose(1, 2), kernels, padding=2)[:, :, 2:].transpose(1, 2)
    torch.testing.assert_close(ours(inputs, torch.ones(1, 6, dtype=torch.bool)), expected)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(333, 301))
    assert (float((dropped == 0).float().mean()), float(dropped.mean())) == pytest.approx((0.3, 1), abs=0.01)


@pytest.mark.parametrize(("pooling", "millions"), [("mean", 5.2), ("flatten", 16.8)])
def test_mcdn_has_the_published_size(pooling, millions):
    network = MCDN(WordEmbedding(torch.zeros(1, 300)), 0.5, 128, pooling)
    assert round(sum(weight.numel() for weight in network.parameters()) / 1e6, 1) == millions
