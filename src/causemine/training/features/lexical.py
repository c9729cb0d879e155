"""LS: what WordNet, VerbNet and FrameNet say about the words before, in and after the marker."""

from collections.abc import Sequence
from itertools import product

from spacy.tokens import Doc, Token
from tqdm import tqdm

from causemine.datasets import Example
from causemine.training.features import resources

Features = dict[str, float]

_parsed: dict[tuple[str, tuple[int, int] | None], Features] = {}  # parsing is slow, and the systems share their data


def lexical_features(examples: Sequence[Example]) -> list[Features]:
    resources.check_lexicons()
    keys = [(example.text, example.marker) for example in examples]
    new = [key for key in dict.fromkeys(keys) if key not in _parsed]
    for parse, marker in tqdm(
        resources.load_spacy().pipe(new, as_tuples=True), "parsing", len(new), leave=False, disable=None
    ):
        _parsed[parse.text, marker] = describe(parse, *marker or (0, 0))
    return [_parsed[key] for key in keys]


def describe(parse: Doc, marker_start: int, marker_end: int) -> Features:
    segments = {
        "before": [token for token in parse if token.idx < marker_start],
        "marker": [token for token in parse if marker_start <= token.idx < marker_end],
        "after": [token for token in parse if token.idx >= marker_end],
    }
    features = {}
    weights = resources.causal_weights()
    for name, tokens in segments.items():
        features[f"frames {name}"] = sum(weights.get(token.lemma_.lower(), 0.0) for token in tokens)
        if not tokens:
            continue
        head = min(tokens, key=_depth)
        for token in (head, *(child for child in head.children if child in tokens)):
            role = "head" if token == head else "dependent"
            for word_class in resources.word_classes(token.lemma_.lower(), token.pos_):
                features[f"{name} {role} {word_class}"] = 1.0
    return features


def interactions(features: Features) -> Features:
    """LS-inter: every pair of one feature from before the marker and one from after it."""
    before, after = ([name for name in features if name.startswith(side)] for side in ("before", "after"))
    return {f"{one} & {other}": 1.0 for one, other in product(before, after)}


def _depth(token: Token) -> tuple[bool, int]:
    return token.is_punct, sum(1 for _ in token.ancestors)
