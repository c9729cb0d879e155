"""The network that scores a sentence, finds its cues, and tags the causes and effects of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causemine.errors import needs_extra
from causemine.records import SIGNS, STATUSES, Relation, Span
from causemine.runtime.decoding import Words, decode
from causemine.runtime.folder import TOKENIZER, Manifest, Task
from causemine.runtime.model import Model, Reading
from causemine.runtime.session import open_session
from causemine.runtime.tidying import Bounds, is_negated
from causemine.runtime.tokens import Windower

ENCODER = "encoder.onnx"
TAGGER = "tagger.onnx"
RESCUE_ATTEMPTS = 3  # weak cues to try when the sentence is causal and no strong cue gave a relation


class Window(NamedTuple):
    offsets: list[Bounds]
    logits: NDArray[np.float32]
    cue_logits: NDArray[np.float32]
    states: NDArray[np.float32]


class Extractor(Model):
    """Each call to a network holds one window: int8 scales are set per call, so batch mates would change a score."""

    def __init__(self, folder: Path, manifest: Manifest, device: str = "cpu", *, int8: bool = True) -> None:
        self.manifest = manifest
        self.windower = Windower(folder / TOKENIZER, manifest.settings["max_tokens"])
        self.cue_task = Task(**manifest.settings["cue"])
        networks = (folder / ENCODER, folder / TAGGER) if int8 and device == "cpu" else float_graphs(folder)
        self.encoder, self.tagger = (open_session(network, device) for network in networks)

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.array([np.max([window.logits for window in self.encode(text)], axis=0) for text in texts])

    def read(self, texts: Sequence[str], threshold: float) -> list[Reading]:
        return [self.read_one(text, threshold) for text in texts]

    def read_one(self, text: str, threshold: float) -> Reading:
        """The sentence score decides whether there is a causal relation; the cue scores decide which."""
        logits, relations = [], []
        for window in self.encode(text):
            logits.append(window.logits)
            score = float(self.manifest.tasks["causal"].probabilities(window.logits[0]))
            relations += [(window.offsets, relation) for relation in self.relate(text, window, score, threshold)]
        [scored] = self.readings(self.calibrated(np.max(logits, axis=0, keepdims=True)), "causal")
        kept = relations_once(relations) if len(logits) > 1 else [relation for _, relation in relations]
        kept.sort(key=lambda relation: anchor(relation).start)
        # The verdict follows the relations: a sentence whose links are all denied is not causal, whatever it scored.
        score = max(
            (relation.score for relation in kept if relation.status != "denied"),
            default=under(threshold, scored.score),
        )
        return Reading(score, scored.counterfactual, tuple(kept))

    def encode(self, text: str) -> Iterator[Window]:
        for encoding in self.windower.windows(text):
            logits, cues, states = self.encoder.run(None, {"ids": np.array([encoding.ids], dtype=np.int64)})
            yield Window(encoding.offsets, logits[0], cues[0, :-1, 0], states)

    def relate(self, text: str, window: Window, score: float, threshold: float) -> list[Relation]:
        """The window's relations. The best one that holds carries the sentence's score, and none exceeds it."""
        cue_scores = self.cue_task.probabilities(window.cue_logits)
        causal = score >= threshold
        if len(cue_scores) == 1 or (not causal and cue_scores.max() < threshold):
            return []
        words = Words.group(text, window.offsets)
        relations: list[Relation] = []
        holds = False
        for rank, token in enumerate(np.argsort(-window.cue_logits, kind="stable").tolist()):
            cue_score = float(cue_scores[token])
            if cue_score < threshold and (relations or not causal or rank >= RESCUE_ATTEMPTS):
                break
            relation = self.tag(words, window, words.opens_word(token))
            if relation is None or any(is_repeat(relation, other) for other in relations):
                continue
            if relation.status == "denied":
                relations.append(replace(relation, score=max(cue_score, threshold)))
            elif causal:
                relations.append(replace(relation, score=min(score, cue_score) if holds else score))
                holds = True
        return relations

    def tag(self, words: Words, window: Window, cue_token: int) -> Relation | None:
        tags, kinds = self.tagger.run(None, {"states": window.states, "cue": np.array([cue_token], dtype=np.int64)})
        cue, causes, effects = decode(words, cue_token, tags[0])
        if not (causes or effects) or not (cue or (causes and effects)):
            return None

        def span(bounds: Bounds) -> Span:
            return Span(*bounds, words.text[bounds[0] : bounds[1]])

        status, sign = STATUSES[kinds[0, 0, : len(STATUSES)].argmax()], SIGNS[kinds[0, 0, len(STATUSES) :].argmax()]
        if status == "asserted" and cue and is_negated(words.text, cue, causes + effects):
            status = "denied"
        return Relation(cue and span(cue), tuple(map(span, causes)), tuple(map(span, effects)), status, sign)


def float_graphs(folder: Path) -> tuple[bytes, bytes]:
    """The stored networks without int8 arithmetic, which ONNX Runtime has only for the CPU."""
    with needs_extra("cuda"):
        from causemine.runtime.graphs import encoder_graph, read_weights, tagger_graph

    weights = read_weights(folder / ENCODER, folder / TAGGER)
    return encoder_graph(weights, int8=False), tagger_graph(weights, int8=False)


def under(threshold: float, score: float) -> float:
    """The score of a sentence with no relation that holds, which must stay on that side of the threshold."""
    return score if score < threshold else max(0.0, round(min(1 - score, threshold - 1e-4), 4))


def anchor(relation: Relation) -> Span:
    return relation.cue or (relation.causes + relation.effects)[0]


def is_repeat(relation: Relation, other: Relation) -> bool:
    """Two cue starts inside one phrase ("as a result of") describe one relation."""
    if (relation.causes, relation.effects) == (other.causes, other.effects):
        return True
    return bool(
        relation.cue and other.cue and relation.cue.start < other.cue.end and other.cue.start < relation.cue.end
    )


def relations_once(found: list[tuple[list[Bounds], Relation]]) -> list[Relation]:
    """Where overlapping windows found one cue twice, keep the view with more text on its shorter side."""
    best: dict[int, tuple[int, Relation]] = {}
    for offsets, relation in found:
        start = anchor(relation).start
        margin = min(start - offsets[1][0], offsets[-2][1] - start)
        if start not in best or margin > best[start][0]:
            best[start] = margin, relation
    return [relation for _, relation in best.values()]
