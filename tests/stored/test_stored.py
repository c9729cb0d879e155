"""What users stored must open, whole, in every later release. Never regenerate or edit the files beside this one."""

import json
from pathlib import Path

import pytest

import causemine

V1 = Path(__file__).parent / "v1"


def records(name):
    return [json.loads(line) for line in (V1 / name).read_bytes().splitlines()]


@pytest.mark.parametrize("results", ["results.jsonl", "corpus"])
def test_results_open_whole(results):
    assert [sentence.to_dict() for sentence in causemine.read_results(V1 / results)] == records("results.jsonl")


@pytest.mark.parametrize("kind", ["classifier", "extractor"])
def test_a_model_folder_gives_its_old_scores(kind):
    stored = records(f"{kind}-scores.jsonl")
    sentences = causemine.load(V1 / kind).detect_many([row["text"] for row in stored], keep_all=True, split=False)
    assert [sentence.score for sentence in sentences] == pytest.approx([row["score"] for row in stored], abs=0.01)


def test_a_stored_extractor_still_finds_spans():
    texts = [row["text"] for row in records("extractor-scores.jsonl")]
    assert any(sentence.relations for sentence in causemine.load(V1 / "extractor", threshold=0.05).extract_many(texts))
