import numpy as np
import pytest
import torch

import causemine
from causemine.datasets import Dataset, Example
from causemine.runtime.extractor import Extractor
from causemine.runtime.folder import read_manifest
from causemine.runtime.graphs import extractor_graphs, read_weights
from causemine.runtime.loading import BUNDLED
from causemine.training.bundled.finetune import finetune
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import on_device, training_device

FOLDER = BUNDLED / "default"


@pytest.fixture(scope="module")
def weights():
    return read_weights(*FOLDER.glob("*.onnx"))


@torch.no_grad()
def test_the_recovered_network_matches_its_graphs_alone_and_padded(weights):
    texts = ["Heat causes cracks.", "Sales fell because the port closed for three weeks in May."]
    exact, network = Extractor(FOLDER, read_manifest(FOLDER), int8=False), ExtractorNetwork(weights).eval()
    outputs = network.to(training_device())([exact.windows(text)[0].states[0] for text in texts])
    tags, kinds = (part.cpu() for part in network.relate(outputs.states, outputs.mask, on_device([2, 2])))
    logits, cue_logits = outputs.logits.cpu(), outputs.cue_logits.cpu()
    assert outputs.exit_logits
    for row, text in enumerate(texts):
        [window] = exact.windows(text)
        for early in outputs.exit_logits:
            window = exact.advance(window)
            np.testing.assert_allclose(early[row].cpu(), window.logits, atol=1e-3)
        window = exact.finish(window)
        expected_tags, expected_kinds = exact.tagger.run(None, {"states": window.states, "cue": np.array([2])})
        length = len(window.offsets)
        np.testing.assert_allclose(logits[row], window.logits, atol=1e-3)
        np.testing.assert_allclose(cue_logits[row, : length - 1], window.cue_logits, atol=1e-3)
        np.testing.assert_allclose(tags[row, :length], expected_tags[0], atol=1e-3)
        np.testing.assert_allclose(kinds[row], expected_kinds[0, 0], atol=1e-3)


def test_recovering_and_exporting_again_loses_nothing(weights, tmp_path):
    for number, graph in enumerate(extractor_graphs(weights)):
        (tmp_path / str(number)).write_bytes(graph)
    again = read_weights(*tmp_path.iterdir())
    for name, values in weights.items():
        np.testing.assert_allclose(again[name], values, rtol=1e-5)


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
