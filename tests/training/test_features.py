from math import log

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from causemine.datasets import Example
from causemine.errors import ModelError
from causemine.evaluation.metrics import f1
from causemine.training.features import resources
from causemine.training.features.lexical import describe, interactions
from causemine.training.features.systems import fit_system, marker_divergences


@pytest.mark.parametrize("system", ["mcc", "conn"])
def test_the_marker_alone_solves_data_that_turns_on_it(dataset, system):
    scorer, _ = fit_system(system, dataset, 0)
    assert f1([example.label for example in dataset.test], scorer(dataset.test) >= 0) == 1


def test_the_look_up_calls_an_unseen_marker_non_causal(dataset):
    assert fit_system("mcc", dataset, 0)[0]([Example("whence", True, (0, 6))])[0] < 0


def test_divergences_worked_by_hand():
    train = [Example("so", True, (0, 2)), Example("so", True, (0, 2)), Example("very", False, (0, 4))]
    causal, rest = 3 / 4, 1 / 3
    assert marker_divergences(train)["so"] == pytest.approx(
        {
            "kld causal": 3 / 4 * log(causal / rest) + 1 / 4 * log((1 / 4) / (2 / 3)),
            "kld rest": -(1 / 3 * log(rest / causal) + 2 / 3 * log((2 / 3) / (1 / 4))),
        }
    )


def test_each_segment_is_described_by_its_head_and_the_heads_dependents(monkeypatch):
    monkeypatch.setattr(resources, "word_classes", lambda lemma, part_of_speech: (lemma.upper(),))
    monkeypatch.setattr(resources, "causal_weights", lambda: {"cause": 0.5})
    words, lemmas = ["very", "heavy", "rain", "caused", "floods"], ["very", "heavy", "rain", "cause", "flood"]
    parse = Doc(Vocab(), words, lemmas=lemmas, heads=[1, 2, 3, 3, 3], deps=["dep"] * 5)
    features = describe(parse, 16, 22)
    assert {name: value for name, value in features.items() if value} == {
        "before head RAIN": 1,
        "before dependent HEAVY": 1,
        "marker head CAUSE": 1,
        "frames marker": 0.5,
        "after head FLOOD": 1,
    }
    assert set(interactions(features)) == {
        "before head RAIN & after head FLOOD",
        "before dependent HEAVY & after head FLOOD",
    }


def test_a_missing_spacy_model_names_its_install_command():
    with pytest.raises(ModelError, match="python -m spacy download en_absent"):
        resources.load_spacy("en_absent")
