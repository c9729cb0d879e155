"""The network that scores a sentence, finds its cues, and tags the causes and effects of each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from causemine.errors import needs_extra
from causemine.records import SIGNS, STATUSES, Relation, Span
from causemine.runtime.decoding import Words, decode
from causemine.runtime.folder import TOKENIZER, Manifest, Task
from causemine.runtime.model import Model, Reading, calibrated
from causemine.runtime.session import open_session
from causemine.runtime.tidying import Bounds, is_negated
from causemine.runtime.tokens import Windower

TAGGER = "tagger.onnx"
RESCUE_ATTEMPTS = 3  # weak cues to try when the sentence is causal and no strong cue gave a relation
NOTHING = np.empty(0, np.float32)


class Window(NamedTuple):
    """Part of a text after `stage` of the encoder's stages. Before the first, `states` holds its token ids."""

    offsets: list[Bounds]
    states: NDArray[Any]
    stage: int = 0
    logits: NDArray[np.float32] = NOTHING
    cue_logits: NDArray[np.float32] = NOTHING


def network_files(stages: int) -> list[str]:
    return ["encoder.onnx", *(f"encoder-{stage}.onnx" for stage in range(2, stages + 1)), TAGGER]


class Extractor(Model):
    """Each call to a network holds one window: int8 scales are set per call, so batch mates would change a score."""

    def __init__(self, folder: Path, manifest: Manifest, device: str = "cpu", *, int8: bool = True) -> None:
        self.manifest = manifest
        self.windower = Windower(folder / TOKENIZER, manifest.settings["max_tokens"])
        self.cue_task = Task(**manifest.settings["cue"])
        self.files = [folder / name for name in network_files(1 + len(manifest.settings.get("exits", ())))]
        networks = self.files if int8 and device == "cpu" else float_graphs(self.files)
        *self.stages, self.tagger = (open_session(network, device) for network in networks)

    def windows(self, text: str) -> list[Window]:
        return [Window(part.offsets, np.array([part.ids], dtype=np.int64)) for part in self.windower.windows(text)]

    def advance(self, window: Window) -> Window:
        """After one more stage. Only the last gives cue logits."""
        logits, *cues, states = self.stages[window.stage].run(
            None, {"inputs" if window.stage else "ids": window.states}
        )
        return Window(window.offsets, states, window.stage + 1, logits[0], cues[0][0, :-1, 0] if cues else NOTHING)

    def finish(self, window: Window) -> Window:
        while window.stage < len(self.stages):
            window = self.advance(window)
        return window

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.array([self.highest_logits(self.windows(text)) for text in texts])

    def highest_logits(self, windows: list[Window]) -> NDArray[np.float32]:
        return reduce(np.maximum, (self.finish(window).logits for window in windows))

    def read(self, texts: Sequence[str], threshold: float) -> list[Reading]:
        return [self.read_windows(text, self.windows(text), threshold) for text in texts]

    def read_windows(self, text: str, windows: list[Window], threshold: float) -> Reading:
        """The sentence score decides whether there is a causal relation; the cue scores decide which."""
        logits, relations = [], []
        for window in map(self.finish, windows):
            logits.append(window.logits)
            score = float(self.manifest.tasks["causal"].probabilities(window.logits[0]))
            relations += [(window.offsets, relation) for relation in self.relate(text, window, score, threshold)]
        [scored] = self.readings(calibrated(self.manifest.tasks, reduce(np.maximum, logits)[None]), "causal")
        kept = relations_once(relations) if len(logits) > 1 else [relation for _, relation in relations]
        kept.sort(key=lambda relation: anchor(relation).start)
        # The verdict follows the relations: a sentence whose links are all denied is not causal, whatever it scored.
        score = max(
            (relation.score for relation in kept if relation.status != "denied"),
            default=under(threshold, scored.score),
        )
        return Reading(score, scored.counterfactual, tuple(kept))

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


def float_graphs(files: Sequence[Path]) -> list[bytes]:
    """The stored networks without int8 arithmetic, which ONNX Runtime has only for the CPU."""
    with needs_extra("cuda"):
        from causemine.runtime.graphs import extractor_graphs, read_weights

    return extractor_graphs(read_weights(*files), int8=False)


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
