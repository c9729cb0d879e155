"""What the MCDN paper asks of a trained model beyond its test score: cases, errors by marker, zero-shot transfer."""

import random
from collections import Counter
from collections.abc import Iterable

import numpy as np
from gensim.parsing.porter import PorterStemmer
from numpy.typing import ArrayLike, NDArray

from causemine.datasets import Dataset, Example, load_dataset
from causemine.runtime.views import words
from causemine.training.papers.experiments import ALTLEX

CASE_ROWS = (160, 121, 132, 397)  # where Table 7's four sentences stand in the AltLex test set
ZERO_SHOT_PER_CLASS = 670
MARKERS_SHOWN = 10
IRREGULAR = {"led": "lead", "made": "make", "broke": "break", "brought": "bring", "became": "become"}


def probabilities(logits: ArrayLike) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(np.asarray(logits, dtype=np.float64) / 2)


def errors_by_marker(dataset: Dataset, predictions: Iterable[bool]) -> dict[str, dict[str, int]]:
    """Figure 5: the commonest markers in training, in the test set, and among each kind of error."""
    stemmer = PorterStemmer()
    names: dict[tuple[str, ...], str] = {}

    def lemma(example: Example) -> str:
        spelled = words(example.marker_text)
        stems = tuple(stemmer.stem(IRREGULAR.get(word, word)) for word in spelled)
        return names.setdefault(stems, " ".join(spelled))

    for example in sorted([*dataset.test, *dataset.train], key=lambda example: len(example.marker_text)):
        lemma(example)  # the shortest spelling names the group
    wrong = [example for example, said in zip(dataset.test, predictions, strict=True) if said != example.label]
    groups = {
        "training": dataset.train,
        "test": dataset.test,
        "false positives": [example for example in wrong if not example.label],
        "false negatives": [example for example in wrong if example.label],
    }
    return {name: dict(Counter(map(lemma, group)).most_common(MARKERS_SHOWN)) for name, group in groups.items()}


def zero_shot_corpus() -> list[Example]:
    """Table 9: SemEval-2010 Cause-Effect sentences that hold a causal AltLex, and as many of other relations."""
    causal = [example for example in load_dataset(ALTLEX).train if example.label and example.marker]
    markers = {f" {' '.join(words(example.marker_text))} " for example in causal}
    semeval = load_dataset("semeval2010")
    examples = [*semeval.train, *semeval.dev, *semeval.test]
    spaced = {example.text: f" {' '.join(words(example.text))} " for example in examples}
    positives = [row for row in examples if row.label and any(marker in spaced[row.text] for marker in markers)]
    negatives = [example for example in examples if not example.label]
    size = min(ZERO_SHOT_PER_CLASS, len(positives), len(negatives))
    return random.Random(0).sample(positives, size) + random.Random(0).sample(negatives, size)
