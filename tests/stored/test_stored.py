"""What users stored must open, whole, in every later release. Never regenerate or edit the files beside this one."""

import json
from pathlib import Path

import pytest

import causemine

STORED = Path(__file__).parent


def records(name):
    return [json.loads(line) for line in (STORED / name).read_bytes().splitlines()]


@pytest.mark.parametrize("results", ["v1/results.jsonl", "v1/corpus"])
def test_results_open_whole(results):
    assert [sentence.to_dict() for sentence in causemine.read_results(STORED / results)] == records("v1/results.jsonl")


@pytest.mark.parametrize("model", ["v1/classifier", "v1/extractor", "v2/extractor"])
def test_a_model_folder_gives_its_old_scores(model):
    stored = records(f"{model}-scores.jsonl")
    sentences = causemine.load(STORED / model).detect_many([row["text"] for row in stored], keep_all=True, split=False)
    assert [sentence.score for sentence in sentences] == pytest.approx([row["score"] for row in stored], abs=0.01)


@pytest.mark.parametrize("model", ["v1/extractor", "v2/extractor"])
def test_a_stored_extractor_still_finds_spans(model):
    texts = [row["text"] for row in records(f"{model}-scores.jsonl")]
    assert any(sentence.relations for sentence in causemine.load(STORED / model, threshold=0.05).extract_many(texts))
