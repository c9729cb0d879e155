"""Word vectors for the networks that are trained from scratch, and the tokenizer that indexes them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors
from gensim.utils import open as open_compressed
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from causemine.datasets import BENCHMARKS
from causemine.datasets.download import cache_folder
from causemine.errors import DataError, needs_extra
from causemine.files import replacing
from causemine.runtime.views import UNKNOWN_WORD, WORD, words
from causemine.training.networks.layers import WordEmbedding

UnknownWords = Literal["shared", "trainable"]
Vectors = Mapping[str, NDArray[np.float32]]

WIDTH = 300
WINDOW = 2  # near neighbours teach grammar, which says more about causal claims than topic does
COMMON_WORDS = 30_000  # kept beside the training words, for texts that come later
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def word_embedding(texts: Iterable[str], source: str, unknown_words: UnknownWords) -> tuple[WordEmbedding, Tokenizer]:
    """`source` is "train", "benchmarks", "corpus:PATH", "spacy:MODEL", or a word2vec, GloVe or fastText file.

    Words with no vector share one fixed vector, or each learns its own if it occurs twice in the training text.
    """
    sentences = [words(text) for text in texts]
    counts = Counter(word for sentence in sentences for word in sentence)
    vectors = _load(source, sentences, counts)
    if not vectors.keys() & counts.keys():
        raise DataError(f"the word vectors {source} cover no word of the training text. Choose other --vectors")
    missing = [word for word, count in counts.items() if count > 1 and word not in vectors]
    learned = missing if unknown_words == "trainable" else []
    known = np.stack(list(vectors.values())).astype(np.float32)
    # Vectors differ in length, by file and by word, and long ones would drown the position and segment embeddings.
    known /= np.sqrt(np.square(known).mean(axis=1, keepdims=True)) + 1e-12
    table = np.pad(known, ((1, len(learned)), (0, 0)))
    vocabulary = {word: index for index, word in enumerate(["[unknown]", *vectors, *learned], UNKNOWN_WORD)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[unknown]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(WORD.pattern), "removed", invert=True)
    return WordEmbedding(torch.from_numpy(table), len(learned)), tokenizer


def _load(source: str, sentences: Sequence[list[str]], wanted: Iterable[str]) -> Vectors:
    kind, _, name = source.partition(":")
    if kind == "spacy":
        return _from_spacy(name, wanted)
    if source == "train":
        vectors = _train(sentences)
    elif source == "benchmarks":
        vectors = _from_benchmarks()
    elif kind == "corpus":
        from causemine.readers import read

        lines = (line for document in read(name) for line in document.text.splitlines())
        vectors = _train([*sentences, *map(words, lines)])
    else:
        vectors = _from_file(Path(source))
    return _select(vectors.index_to_key, vectors, wanted)


def _select(by_frequency: Iterable[str], vectors: Any, wanted: Iterable[str]) -> Vectors:
    common = islice((word for word in by_frequency if word.islower() and WORD.fullmatch(word)), COMMON_WORDS)
    chosen = {}
    for word in dict.fromkeys([*common, *wanted]):
        if spelling := next((form for form in (word, word.title(), word.upper()) if form in vectors), None):
            chosen[word] = vectors[spelling]
    return chosen


def _train(sentences: Sequence[list[str]]) -> KeyedVectors:
    """Skip-gram word2vec. One worker keeps it repeatable, and a small text gets more passes."""
    total = sum(map(len, sentences))
    if not total:
        raise DataError("the training text has no words. Check --text-column")
    epochs = int(np.clip(40_000_000 // total, 5, 20))
    min_count = 2 if total > 10_000 else 1
    return Word2Vec(sentences, vector_size=WIDTH, window=WINDOW, sg=1, min_count=min_count, epochs=epochs, workers=1).wv


def _from_benchmarks() -> KeyedVectors:
    """Trained once on the training text of every benchmark, and then kept in the cache."""
    path = cache_folder() / "benchmark-vectors.bin"
    if not path.exists():
        texts = dict.fromkeys(example.text for load in BENCHMARKS.values() for example in load().train)
        vectors = _train([words(text) for text in texts])
        with replacing(path) as draft:
            vectors.save_word2vec_format(str(draft), binary=True)
    return _from_file(path)


def _from_file(path: Path) -> KeyedVectors:
    if not path.is_file():
        raise DataError(f"there is no vector file {path}. --vectors takes a file, or see `causemine train --help`")
    try:
        with open_compressed(str(path.resolve()), "rb") as file:
            first_line = file.readline(100)
        if first_line.startswith(FASTTEXT_MAGIC):
            return load_facebook_vectors(str(path.resolve()))
        has_header = re.fullmatch(rb"\d+ \d+\s*", first_line)  # GloVe's files have none
        return KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=".bin" in path.suffixes, no_header=not has_header, unicode_errors="replace"
        )
    except (OSError, ValueError, EOFError, TypeError) as error:
        raise DataError(
            f"{path} is not a word2vec, GloVe or fastText file ({error}). Choose other --vectors"
        ) from error


def _from_spacy(name: str, wanted: Iterable[str]) -> Vectors:
    with needs_extra("features"):
        from causemine.training.features.resources import load_spacy

    vocabulary = load_spacy(name).vocab
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    table = np.asarray(vocabulary.vectors.data)
    return _select(sorted(rows, key=rows.__getitem__), {word: table[row] for word, row in rows.items()}, wanted)
