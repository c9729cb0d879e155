import gzip

import pytest
import torch
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from causemine.datasets import Dataset, Example
from causemine.errors import DataError
from causemine.training.vectors import word_embedding

TEXTS = ["Rain caused smoke, and smoke caused a leak."]


def vectors_of(text, source, unknown_words="shared"):
    embedding, tokenizer = word_embedding(TEXTS, str(source), unknown_words)
    return embedding(torch.tensor(tokenizer.encode(text).ids))


@pytest.mark.parametrize("name", ["vectors.vec", "vectors.bin", "vectors.bin.gz", "glove.txt.gz"])
def test_every_format_gives_the_same_vectors(glove, tmp_path, name):
    if name.startswith("glove"):
        (tmp_path / name).write_bytes(gzip.compress(glove.read_bytes()))
    else:
        vectors = KeyedVectors.load_word2vec_format(glove, no_header=True)
        vectors.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    torch.testing.assert_close(vectors_of("Rain, frost!", tmp_path / name), vectors_of("rain frost", glove))


def test_a_fasttext_model_covers_words_that_it_never_saw(tmp_path):
    save_facebook_model(FastText([["rain", "smokes"]], vector_size=8, min_count=1, bucket=50), str(tmp_path / "a.bin"))
    assert vectors_of("smoke", tmp_path / "a.bin").any()


def test_unknown_words_share_a_vector_or_learn_their_own(glove):
    shared = vectors_of("smoke zebra", glove)
    assert shared[0].equal(shared[1])
    assert not shared.requires_grad
    own = vectors_of("smoke zebra rain", glove, "trainable")
    assert not own[0].equal(own[1])
    assert own[2].equal(vectors_of("rain", glove)[0])


def test_trained_vectors_repeat_and_a_corpus_adds_its_words(tmp_path):
    assert vectors_of("rain", "train").equal(vectors_of("rain", "train"))
    (tmp_path / "corpus.txt").write_text("The zebra drank because the day was hot.")
    assert not vectors_of("zebra", "train").any()
    assert vectors_of("zebra", f"corpus:{tmp_path / 'corpus.txt'}").any()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no vector file"),
        ("not vectors\nat all", "is not a word2vec"),
        ("", "vector"),
        ("zebra 1 2\n", "cover no word"),
    ],
)
def test_unusable_vectors_are_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "vectors.txt").write_text(content)
    with pytest.raises(DataError, match=message):
        vectors_of("rain", tmp_path / "vectors.txt")


def test_the_benchmarks_vectors_are_trained_once_and_on_no_test_text(tmp_path, monkeypatch):
    dataset = Dataset("made up", "causal", [Example("Rain caused smoke.", True)], [], [Example("A zebra left.", False)])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("causemine.training.vectors.BENCHMARKS", {"made up": lambda: dataset})
    first = vectors_of("rain zebra", "benchmarks")
    monkeypatch.setattr("causemine.training.vectors.BENCHMARKS", {})
    assert first[0].equal(vectors_of("rain", "benchmarks")[0])
    assert first[1].equal(vectors_of("rain unseen", "benchmarks")[1])
