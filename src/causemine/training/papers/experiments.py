"""One trained system on one data set. The tables are views of these."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Protocol = Literal["short", "paper"]

ALTLEX = "altlex"
BOOTSTRAPPED = "altlex-bootstrapped"
SEMEVAL = "semeval2020"
FINCAUSAL = "fincausal"

ENCODERS: Mapping[str, str] = {
    "distilbert": "distilbert/distilbert-base-uncased",
    "bert": "google-bert/bert-base-uncased",
    "bert-cased": "google-bert/bert-base-cased",
    "bert-large-cased": "google-bert/bert-large-cased",
    "roberta": "FacebookAI/roberta-base",
    "xlnet": "xlnet/xlnet-base-cased",
}
# Table 8. A file name is looked for in the folder "vectors" beside the benchmarks.
VECTORS: Mapping[str, str] = {
    "training-text": "train",
    "spacy": "spacy:en_core_web_lg",
    "word2vec-wikipedia": "enwiki.word2vec.bin",
    "word2vec-news": "GoogleNews-vectors-negative300.bin",
    "fasttext": "wiki-news-300d-1M.vec",
    "glove-6b": "glove.6B.300d.txt",
    "glove-840b": "glove.840B.300d.txt",
}


@dataclass(frozen=True, slots=True)
class Experiment:
    """`system` is a word network, a key of `ENCODERS` or a feature system. The other fields vary one setting."""

    dataset: str
    system: str
    share: float = 1.0  # of the training data
    vectors: str | None = None
    max_tokens: int | None = None

    @property
    def name(self) -> str:
        share = f"{self.share:.0%}".replace("%", "-percent") if self.share < 1 else None
        length = f"{self.max_tokens}-tokens" if self.max_tokens else None
        return ".".join(filter(None, (self.dataset, self.system, share, self.vectors, length)))
