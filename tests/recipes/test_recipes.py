"""Every recipe, end to end, on a tiny random student and our own sentences."""

import gzip
import json
import shutil

import pytest
import torch
from safetensors.torch import save_file
from torch import nn
from transformers import BertConfig, BertModel

import causemine
from causemine.datasets import Example
from causemine.runtime.loading import BUNDLED
from recipes import material as materials
from recipes.bundle import bundle
from recipes.refine import refine
from recipes.screener import distil

WIDTH = 96


def write_student(folder):
    torch.manual_seed(0)
    folder.mkdir()
    config = BertConfig(hidden_size=WIDTH, intermediate_size=32, num_hidden_layers=1)
    save_file(BertModel(config, add_pooling_layer=False).state_dict(), folder / "model.safetensors")
    heads = nn.ModuleDict(
        {
            "sentence": nn.Linear(2 * WIDTH, 4),
            "cue_query": nn.Linear(WIDTH, WIDTH),
            "distance": nn.Embedding(33, WIDTH),
            "tagger": nn.TransformerEncoderLayer(WIDTH, 8, 32),
            **{name: nn.Linear(WIDTH, size) for name, size in {"cue_start": 1, "tags": 6, "kinds": 6}.items()},
        }
    )
    save_file(heads.state_dict(), folder / "heads.safetensors")
    shutil.copy(BUNDLED / "default/tokenizer.json", folder)


def task_rows(yes, no):
    things = ["port", "mill", "bank", "road", "farm", "shop", "mine", "dock", "line", "yard"]
    return [Example((yes if label else no).format(thing), label) for thing in things for label in (True, False)]


@pytest.fixture
def material(tmp_path):
    rows = [json.loads(line) for line in (materials.LABELS / "written-train.jsonl").read_bytes().splitlines()]
    rows = [row | {"sampling": "random"} for row in rows]
    (tmp_path / "labels").mkdir()
    for name, part in {"train": rows[::15], "dev": rows[1::15]}.items():
        (tmp_path / f"labels/{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in part))
    pool = "".join(json.dumps(row | {"fincausal": 0.1, "counterfactual": 0.1}) + "\n" for row in rows)
    (tmp_path / "labels/pool.jsonl.gz").write_bytes(gzip.compress(pool.encode()))
    write_student(tmp_path / "distilled")
    material = materials.Material(tmp_path)
    material.benchmark_rows = {
        "fincausal": task_rows("Profit fell 4% as the {} closed.", "The {} is worth $4 million."),
        "counterfactual": task_rows("If the {} had opened, we would have won.", "The {} will open."),
    }
    dev_ids = {
        task: [materials.text_id(row.text) for row in part[:8]] for task, part in material.benchmark_rows.items()
    }
    (tmp_path / "distilled/dev_ids.json").write_text(json.dumps(dev_ids))
    return material


def test_no_dev_text_is_trained_on(material):
    tasks = ("causal", "fincausal", "counterfactual")
    lessons = [*material.pool(), *material.written(), *(lesson for task in tasks for lesson in material.train(task))]
    dev = {row.text for task in tasks for row in material.dev(task)}
    assert len(dev) == 116
    assert dev.isdisjoint(lesson.text for lesson in lessons)


def test_the_recipes_make_models_that_run(material, tmp_path):
    refine(material, tmp_path / "extractor.safetensors")
    distil(material, tmp_path / "screener.safetensors", epochs=4, word_rate=3e-3, seed=0)
    bundle(material, tmp_path / "extractor.safetensors", [tmp_path / "screener.safetensors"] * 2, tmp_path / "models")
    texts = ["Delays rose because of the strike, partially offset by new staff.", "Table of contents"]
    causal, neutral = causemine.load(tmp_path / "models/fast").detect_many(texts, keep_all=True, split=False)
    assert causal.score > 0.5 > neutral.score
    assert causemine.load(tmp_path / "models/default", threshold=0.01).extract(texts[0])
    for name in ("default", "fast"):
        assert "model-labelled" in (tmp_path / "models" / name / "README.md").read_text(encoding="utf-8")
