import numpy as np
import pytest
import torch

import causemine
from causemine.datasets import Dataset, Example
from causemine.runtime.extractor import ENCODER, TAGGER, Extractor
from causemine.runtime.folder import read_manifest
from causemine.runtime.graphs import encoder_graph, read_weights
from causemine.runtime.loading import BUNDLED
from causemine.training.bundled.finetune import finetune
from causemine.training.bundled.network import ExtractorNetwork

FOLDER = BUNDLED / "default"


@pytest.fixture(scope="module")
def weights():
    return read_weights(FOLDER / ENCODER, FOLDER / TAGGER)


@torch.no_grad()
def test_the_recovered_network_matches_its_graphs_alone_and_padded(weights):
    texts = ["Heat causes cracks.", "Sales fell because the port closed for three weeks in May."]
    exact, network = Extractor(FOLDER, read_manifest(FOLDER), int8=False), ExtractorNetwork(weights).eval()
    logits, cue_logits, states, mask = network([exact.windower.windows(text)[0].ids for text in texts])
    tags, kinds = network.relate(states, mask, torch.tensor([2, 2]))
    for row, text in enumerate(texts):
        [window] = exact.encode(text)
        expected_tags, expected_kinds = exact.tagger.run(None, {"states": window.states, "cue": np.array([2])})
        length = len(window.offsets)
        np.testing.assert_allclose(logits[row], window.logits, atol=1e-3)
        np.testing.assert_allclose(cue_logits[row, : length - 1], window.cue_logits, atol=1e-3)
        np.testing.assert_allclose(tags[row, :length], expected_tags[0], atol=1e-3)
        np.testing.assert_allclose(kinds[row], expected_kinds[0, 0], atol=1e-3)


def test_recovering_and_exporting_again_loses_nothing(weights, tmp_path):
    (tmp_path / ENCODER).write_bytes(encoder_graph(weights))
    for name, values in read_weights(tmp_path / ENCODER).items():
        np.testing.assert_allclose(values, weights[name], rtol=1e-5)


def test_fine_tuning_learns_a_new_notion_and_keeps_the_rest(tmp_path):
    def rows(things):
        return [
            Example(f"The {thing} {verb} {outcome}.", verb == "caused")
            for thing in things.split()
            for verb in ("caused", "prevented")
            for outcome in ("delays", "a fire")
        ]

    train = rows("storm leak valve rule update fog wall drug alarm crew law repair pump frost sensor strike")
    finetune(Dataset("rows", "causal", train, rows("dam wind rain"), []), tmp_path, seed=0)
    tuned = causemine.load(tmp_path)
    assert causemine.detect("The fence prevented delays.")
    assert not tuned.detect("The fence prevented delays.")
    [sentence] = tuned.extract("The fence caused delays.")
    assert [span.text for span in sentence.relations[0].causes] == ["The fence"]
    assert tuned.detect("If the port had stayed open, we would have sold more.", task="counterfactual")
