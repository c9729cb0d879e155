"""spaCy's English models and NLTK's lexicons, which are installed apart from the libraries themselves."""

from collections import defaultdict
from functools import cache

import spacy
from nltk.corpus import framenet, verbnet, wordnet

from causemine.errors import ModelError

ENGLISH = "en_core_web_lg"
CAUSAL_ROLES = {"Cause", "Effect", "Reason", "Explanation", "Result", "Trigger"}
WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}


@cache
def load_spacy(name: str = ENGLISH) -> spacy.Language:
    try:
        return spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise ModelError(f"spaCy's model {name} is not installed. Run: python -m spacy download {name}") from error


def check_lexicons() -> None:
    try:
        for lexicon in (wordnet, verbnet, framenet):
            lexicon.ensure_loaded()
    except LookupError as error:
        raise ModelError(
            "NLTK's lexicons are not installed, or NLTK refuses them because other accounts can write to them. "
            "Run: python -m nltk.downloader wordnet omw-1.4 verbnet framenet_v17"
        ) from error


@cache
def word_classes(lemma: str, part_of_speech: str) -> tuple[str, ...]:
    """The WordNet top category of the word's first sense, and a verb's VerbNet classes."""
    pos = WORDNET_POS.get(part_of_speech)
    senses = wordnet.synsets(lemma, pos) if pos else []
    return (*(sense.lexname() for sense in senses[:1]), *(verbnet.classids(lemma) if pos == "v" else ()))


@cache
def causal_weights() -> dict[str, float]:
    """For each lemma, the share of its FrameNet frames that have a cause or an effect among their core roles."""
    frames = defaultdict(list)
    for frame in framenet.frames():
        causal = any(name in CAUSAL_ROLES and role.coreType == "Core" for name, role in frame.FE.items())
        for unit in frame.lexUnit:
            frames[unit.rpartition(".")[0]].append(causal)
    return {lemma: sum(causal) / len(causal) for lemma, causal in frames.items()}
