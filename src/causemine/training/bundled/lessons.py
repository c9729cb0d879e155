"""What the extractor learns from: texts with soft targets and scored relations, and their token-level form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causemine.datasets import Example
from causemine.records import SIGNS, STATUSES, Relation
from causemine.runtime.decoding import CAUSE, CAUSE_BEGIN, CUE, EFFECT, EFFECT_BEGIN, OUTSIDE, TAGS
from causemine.runtime.tidying import Bounds
from causemine.runtime.tokens import Windower

TASKS = ("causal", "fincausal", "counterfactual")
UNKNOWN = -1.0


@dataclass(frozen=True, slots=True)
class Lesson:
    """`targets` holds a probability for each task that is known. `relations` is None where spans are unknown."""

    text: str
    targets: Mapping[str, float]
    relations: tuple[Relation, ...] | None = None

    @classmethod
    def of(cls, example: Example, task: str) -> "Lesson":
        return cls(example.text, {task: float(example.label)}, example.relations)


class Tagging(NamedTuple):
    """One relation: the probability of each tag (tokens, tags), and of each status and then each sign."""

    cue_token: int
    tags: NDArray[np.float16]
    kinds: NDArray[np.float16]
    weight: float


class Encoded(NamedTuple):
    """`cues` is the probability that a cue starts at each token. It and `targets` may be `UNKNOWN`."""

    ids: NDArray[np.int64]
    targets: NDArray[np.float32]
    cues: NDArray[np.float32]
    taggings: list[Tagging]


def encode(lesson: Lesson, windower: Windower) -> list[Encoded]:
    """One item for each window. A window of a long text is taught only what is known to lie within it."""
    windows = windower.windows(lesson.text)
    items = []
    for window in windows:
        offsets = window.offsets
        targets = [lesson.targets.get(task, UNKNOWN) for task in TASKS]
        taggings = [found for relation in lesson.relations or () if (found := tagging(relation, offsets))]
        if len(windows) > 1 and lesson.relations and not taggings:
            targets = [target if target < 0.5 else UNKNOWN for target in targets]
        cues = np.full(len(offsets), UNKNOWN if lesson.relations is None else 0, np.float32)
        for found in taggings:
            cues[found.cue_token] = max(cues[found.cue_token], found.weight)
        items.append(Encoded(np.array(window.ids), np.array(targets, np.float32), cues, taggings))
    return items


def tagging(relation: Relation, offsets: Sequence[Bounds]) -> Tagging | None:
    """None if the window lacks the relation's cue or all its arguments."""
    tags = [OUTSIDE] * len(offsets)
    cue = [relation.cue] if relation.cue else []
    roles = ((relation.causes, CAUSE_BEGIN, CAUSE), (relation.effects, EFFECT_BEGIN, EFFECT), (cue, CUE, CUE))
    for spans, begin, inside in roles:
        for span in spans:
            tokens = [token for token, (start, end) in enumerate(offsets) if span.start < end and start < span.end]
            for token in tokens:
                tags[token] = begin if token == tokens[0] else inside
    if (cue and CUE not in tags) or set(tags) <= {OUTSIDE, CUE}:
        return None
    cue_token = tags.index(CUE) if cue else 0
    kinds = [status == relation.status for status in STATUSES] + [sign == relation.sign for sign in SIGNS]
    return Tagging(cue_token, np.eye(len(TAGS), dtype=np.float16)[tags], np.array(kinds, np.float16), relation.score)
