"""Every recipe, end to end, on tiny random encoders and our own sentences."""

import gzip
import json
import random
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from torch import nn
from transformers import (
    BertConfig,
    BertForMaskedLM,
    PreTrainedTokenizerFast,
    RobertaConfig,
    RobertaForMaskedLM,
    RobertaTokenizer,
)

import causemine
from causemine.datasets import Example
from causemine.evaluation.metrics import auroc
from causemine.miner import Miner
from causemine.runtime.loading import BUNDLED, load_gated
from causemine.training.bundled.lessons import TASKS, encode
from causemine.training.bundled.network import ExtractorNetwork
from causemine.training.loop import Schedule, training_device
from recipes import material as materials
from recipes import refine, screener, student
from recipes.bundle import bundle
from recipes.pretrained import Saved
from recipes.pruning import prune
from recipes.scoring import Scored, Teachers, dev_scores, likely_relations, score
from recipes.teacher import teach
from recipes.texts import gather, lexicon_examples, spliced
from recipes.tokens import Tokens

SIZES = {"hidden_size": 96, "intermediate_size": 32, "num_attention_heads": 12}
ROWS = [json.loads(line) for line in (materials.LABELS / "written-train.jsonl").read_bytes().splitlines()][:1500:5]


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    """A RoBERTa for the teacher and a BERT for the student, whose tokens differ as the real ones' do."""
    folder = tmp_path_factory.mktemp("encoders")
    torch.manual_seed(0)
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [row["text"] for row in ROWS], 2000, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    (folder / "roberta").mkdir()
    pieces.save_model(str(folder / "roberta"))
    tokenizer = RobertaTokenizer.from_pretrained(folder / "roberta")
    tokenizer.save_pretrained(folder / "roberta")
    RobertaForMaskedLM(RobertaConfig(vocab_size=len(tokenizer), num_hidden_layers=2, **SIZES)).save_pretrained(
        folder / "roberta"
    )
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_file(str(BUNDLED / "default/tokenizer.json")))
    tokenizer.save_pretrained(folder / "bert")
    BertForMaskedLM(BertConfig(num_hidden_layers=2, **SIZES)).save_pretrained(folder / "bert")
    return str(folder / "roberta"), str(folder / "bert")


def task_rows(yes, no):
    things = ["port", "mill", "bank", "road", "farm", "shop", "mine", "dock", "line", "yard"]
    return [Example((yes if label else no).format(thing), label) for thing in things for label in (True, False)]


@pytest.fixture
def material(tmp_path, monkeypatch):
    rows = [row | {"sampling": "random"} for row in ROWS]
    (tmp_path / "labels").mkdir()
    parts = {"train": rows[::3], "dev": rows[1::6], "written-train": rows[2::3], "written-dev": rows[4::30]}
    for name, part in (parts | {"written-gate": rows[10::30], "relabelled": rows[4::6]}).items():
        (tmp_path / f"labels/{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in part))
    for module in ("material", "bundle"):
        monkeypatch.setattr(f"recipes.{module}.LABELS", tmp_path / "labels")
    scored = (row | {"relations": [found | {"score": 0.9} for found in row["relations"]]} for row in rows)
    pool = "".join(json.dumps(row | {"fincausal": 0.1, "counterfactual": 0.1}) + "\n" for row in scored)
    (tmp_path / "labels/pool.jsonl.gz").write_bytes(gzip.compress(pool.encode()))
    (tmp_path / "distilled").mkdir()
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


def test_no_dev_text_is_trained_on_and_no_spare_text_reaches_a_student(material, encoders, tmp_path):
    dev = {row.text for task in TASKS for row in material.dev(task)}
    gather(material, list(dev), tmp_path / "texts.json", encoders[0], share=0.0004)
    texts = json.loads((tmp_path / "texts.json").read_bytes())
    assert len(dev) == 66
    assert dev.isdisjoint([*texts, *(lesson.text for task in TASKS for lesson in material.train(task))])
    assert material.spare()
    assert set(material.spare()).isdisjoint(texts)
    assert len(set(texts) - {row["text"] for row in ROWS}) > 100


def test_splices_join_at_a_shared_word():
    texts = ["Sales fell because the port closed.", "We left because it rained."]
    assert list(spliced(texts, random.Random(0))) == ["We left because the port closed."]


def test_lexicon_examples_read_as_prose(tmp_path):
    (tmp_path / "framenet_v17/lu").mkdir(parents=True)
    (tmp_path / "framenet_v17/lu/lu1.xml").write_text("<text>It 's wet , so we &amp; they left . </text>")
    (tmp_path / "wordnet").mkdir()
    (tmp_path / "wordnet/data.verb").write_text('01 bend | lose shape; "heat bent the rail"; "it bent"')
    assert lexicon_examples(tmp_path) == ["It's wet, so we & they left.", "Heat bent the rail."]


def test_spans_survive_the_change_of_tokenizer(material, encoders, tmp_path):
    teacher, pupil = (Saved.start(name, tmp_path / str(number), 0).windower() for number, name in enumerate(encoders))
    lessons = material.train("causal")
    texts, items = [lesson.text for lesson in lessons], [encode(lesson, teacher)[0] for lesson in lessons]
    tokens = Tokens.of(texts, teacher)
    taggings = [(first, found) for first, item in zip(tokens.firsts, items, strict=False) for found in item.taggings]
    scored = Scored(
        texts,
        tokens,
        np.array([item.targets for item in items]),
        np.concatenate([item.cues for item in items]),
        np.array([first + found.cue_token for first, found in taggings]),
        np.array([found.kinds for _, found in taggings]),
        np.concatenate([found.tags for _, found in taggings]),
    )
    scored.save(tmp_path / "scored")
    assert len(taggings) > 100
    for lesson, item in zip(lessons, Scored.load(tmp_path / "scored").items(pupil), strict=True):
        [direct] = encode(lesson, pupil)
        np.testing.assert_array_equal(item.cues, direct.cues)
        for found, wanted in zip(item.taggings, direct.taggings, strict=True):
            assert found.cue_token == wanted.cue_token
            np.testing.assert_array_equal(found.tags, wanted.tags)
        assert len(likely_relations(lesson.text, item, pupil)) == len(lesson.relations)


def test_pruning_cuts_what_has_no_effect(material, encoders, tmp_path):
    start = Saved.start(encoders[1], tmp_path / "start", 0)
    weights, items = start.weights(), [encode(lesson, start.windower())[0] for lesson in material.train("causal")[:8]]
    for layer in range(2):
        weights[f"layers.{layer}.mix.weight"][:, 8:40] = 0
        weights[f"layers.{layer}.contract.weight"][:, ::2] = 0
    whole = ExtractorNetwork(weights)
    pruned = ExtractorNetwork(prune(whole, [items], heads=8, units=16)).eval().to(whole.norm.weight.device)
    assert (pruned.layers[0].heads, pruned.layers[1].expand.out_features) == (8, 16)
    torch.testing.assert_close(*(network([item.ids for item in items]).states for network in (pruned, whole)))


def test_refining_the_given_student_lowers_its_loss_and_reshapes_it(material, encoders, tmp_path, monkeypatch):
    monkeypatch.setattr(refine, "EXITS", (1,))
    folder, width = shutil.copytree(encoders[1], tmp_path / "given"), SIZES["hidden_size"]
    heads = {
        "sentence": nn.Linear(2 * width, 4),
        "distance": nn.Embedding(33, width),
        "tagger": nn.TransformerEncoderLayer(width, 8, 32),
        **{
            name: nn.Linear(width, size)
            for name, size in {"cue_query": width, "cue_start": 1, "tags": 6, "kinds": 6}.items()
        },
    }
    save_file(nn.ModuleDict(heads).state_dict(), folder / "heads.safetensors")
    start = refine.given_student(folder, tmp_path / "start")
    monkeypatch.setattr(student, "PRUNING_BATCHES", 2)
    plan = refine.Plan({"causal": 400, "counterfactual": 20, "fincausal": 5, "pool": 50}, 1e-3)
    refined = refine.refine(material, start, tmp_path / "refined", plan).weights()
    assert refined["layers.0.mix.weight"].shape == (width, width * 8 // 12)
    assert "tagger2.mix.weight" in refined
    assert refined.pop("exits.1.weight").shape == (4, 2 * width)
    del refined["exits.1.bias"]
    items = [encode(lesson, start.windower())[0] for lesson in material.train("causal")[:30]]
    before, after = (ExtractorNetwork(weights).to(training_device()).eval() for weights in (start.weights(), refined))
    with torch.no_grad():
        assert after.mean_loss(items, 30) < before.mean_loss(items, 30)


def test_the_recipes_make_models_that_run(material, encoders, tmp_path, monkeypatch):
    monkeypatch.setattr(student, "EXITS", (1,))
    monkeypatch.setattr(student, "PRUNING_BATCHES", 2)
    roberta, bert = encoders
    teacher = teach(
        material, Saved.start(roberta, tmp_path / "teacher", 0), tmp_path / "teacher", 0, Schedule(12, 2e-3)
    )
    teachers = Teachers([teacher, teacher])
    assert "pair F1" in dev_scores(material, teachers, teachers.windower)
    gather(material, [], tmp_path / "texts.json", roberta, share=0.0001)
    score(material, tmp_path / "texts.json", teachers, tmp_path / "scores")
    rounds = [student.Round(12, 32, 1, 2e-3), student.Round(8, 16, 2, 2e-3)]
    saved = student.run_rounds(tmp_path / "scores", tmp_path / "student", bert, rounds)
    further = student.train_further(tmp_path / "scores", saved, tmp_path / "further").weights()
    assert 0 < np.abs(further["tags.weight"] - saved.weights()["tags.weight"]).max() < 0.05
    screener.distil(tmp_path / "scores", tmp_path / "screener.safetensors", 0, bert)
    bundle(material, saved, [tmp_path / "screener.safetensors"] * 2, tmp_path / "models")

    rows = material.benchmark_rows["counterfactual"]
    for miner in (causemine.load(tmp_path / "models/fast"), Miner(load_gated(tmp_path / "models"))):
        found = miner.detect_many([row.text for row in rows], task="counterfactual", keep_all=True)
        assert auroc([row.label for row in rows], [sentence.score for sentence in found]) > 0.9
    assert any(sentence.relations for sentence in miner.extract_many(row["text"] for row in ROWS[:30]))
    for name in ("default", "fast"):
        assert "model-labelled" in (tmp_path / "models" / name / "README.md").read_text(encoding="utf-8")
