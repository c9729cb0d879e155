"""The teachers' mean opinion of every text: task scores, cue starts, and each likely cue's tags, as probabilities."""

import argparse
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from torch import Tensor

from causemine.evaluation.metrics import f1
from causemine.evaluation.pairs import measure_pairs
from causemine.records import SIGNS, STATUSES, Relation, Span
from causemine.runtime.decoding import CAUSE_BEGIN, EFFECT_BEGIN, Words, decode
from causemine.runtime.tokens import Windower
from causemine.training.bundled.lessons import TASKS, Encoded, Tagging
from causemine.training.bundled.network import ExtractorNetwork, kind_log_probabilities
from causemine.training.loop import training_device
from recipes.material import Material
from recipes.pretrained import Saved
from recipes.tokens import ROOM, Indices, Tokens

TEMPERATURE = 1.5  # the teachers are overconfident, and their doubts are what a student learns most from
LEAST_CUE = 0.08
BATCH_TOKENS = 64_000


class Scored(NamedTuple):
    """`cue_tokens` and `kinds` have a row for each relation. `tags` has one for each token of each relation's text."""

    texts: list[str]
    tokens: Tokens
    targets: NDArray[np.float32]
    cues: NDArray[np.float32]
    cue_tokens: Indices
    kinds: NDArray[np.float16]
    tags: NDArray[np.float16]

    @property
    def owners(self) -> Indices:
        return self.tokens.starts[self.cue_tokens] // ROOM

    def save(self, path: Path) -> None:
        arrays = self._asdict() | self.tokens._asdict() | {"texts": np.frombuffer(orjson.dumps(self.texts), np.uint8)}
        save_file({name: values for name, values in arrays.items() if name != "tokens"}, path)

    @classmethod
    def load(cls, path: Path) -> "Scored":
        arrays = load_file(path)
        return cls(orjson.loads(arrays.pop("texts").tobytes()), Tokens(*map(arrays.pop, Tokens._fields)), **arrays)

    def items(self, windower: Windower) -> list[Encoded]:
        """For a student with its own tokenizer. Each of its tokens takes after the teachers' token where it starts."""
        own, owners = Tokens.of(self.texts, windower), self.owners
        source = self.tokens.at(own.starts)
        follows = source == np.roll(source, 1)
        cues = np.where(follows, 0, self.cues[source])

        tagged, lengths, teacher_lengths = own.of_texts(owners), own.lengths[owners], self.tokens.lengths[owners]
        shifts = np.cumsum(teacher_lengths) - teacher_lengths - self.tokens.firsts[owners]
        tags, inner = self.tags[source[tagged] + np.repeat(shifts, lengths)], np.flatnonzero(follows[tagged])
        for begin in (CAUSE_BEGIN, EFFECT_BEGIN):
            tags[inner, begin + 1] += tags[inner, begin]
            tags[inner, begin] = 0

        bounds = pairwise(own.firsts.tolist())
        items = [Encoded(own.ids[a:b], row, cues[a:b], []) for (a, b), row in zip(bounds, self.targets, strict=True)]
        cue_tokens = own.at(self.tokens.starts[self.cue_tokens]) - own.firsts[owners]
        ends, weights = np.cumsum(lengths).tolist(), np.sqrt(self.cues[self.cue_tokens]).tolist()
        relations = zip(owners.tolist(), cue_tokens.tolist(), pairwise([0, *ends]), self.kinds, weights, strict=True)
        for owner, cue_token, (start, end), kinds, weight in relations:
            items[owner].taggings.append(Tagging(cue_token, tags[start:end], kinds, weight))
        return items


class Teachers:
    def __init__(self, teachers: Sequence[Saved]) -> None:
        self.windower = teachers[0].windower()
        self.networks = [ExtractorNetwork(saved.weights(), heads=saved.heads()).eval() for saved in teachers]
        for network in self.networks:
            network.to(training_device(), torch.bfloat16)

    @torch.no_grad()
    def score(self, texts: list[str]) -> Scored:
        tokens = Tokens.of(texts, self.windower)
        targets, cues = np.empty((len(texts), len(TASKS)), np.float32), np.empty(len(tokens.ids), np.float32)
        relations = []
        for rows in tokens.batches(BATCH_TOKENS):
            targets[rows], cues[tokens.of_texts(rows)], found, kinds, tags = self.score_batch(tokens.id_rows(rows))
            relations.append((tokens.firsts[rows[found[:, 0]]] + found[:, 1], kinds, tags))
        return Scored(texts, tokens, targets, cues, *map(np.concatenate, zip(*relations, strict=True)))

    def score_batch(self, ids: list[Indices]) -> list[np.ndarray]:
        outputs = [network(ids) for network in self.networks]
        mask = outputs[0].mask
        targets = mean([(output.logits / TEMPERATURE).sigmoid() for output in outputs])
        cues = mean([(output.cue_logits / TEMPERATURE).sigmoid() for output in outputs]) * mask
        found = (cues >= cues.max().clamp(max=LEAST_CUE)).nonzero()  # never none, which the tagger cannot take
        rows, cue = found.T
        related = [
            network.relate(output.states[rows], mask[rows], cue)
            for network, output in zip(self.networks, outputs, strict=True)
        ]
        tags = mean([(logits / TEMPERATURE).softmax(-1) for logits, _ in related])[mask[rows]]
        kinds = mean([kind_log_probabilities(logits / TEMPERATURE).exp() for _, logits in related])
        return [part.cpu().numpy() for part in (targets, cues[mask], found, kinds.half(), tags.half())]


def mean(values: list[Tensor]) -> Tensor:
    return torch.stack(values).mean(0)


def likely_relations(text: str, item: Encoded, windower: Windower) -> list[Relation]:
    words, relations = Words.group(text, windower.windows(text)[0].offsets), []
    for token, tags, kinds, _ in item.taggings:
        if item.cues[token] >= 0.5 and token < len(item.ids) - 1:
            _, *roles = decode(words, words.opens_word(token), TEMPERATURE * np.log(tags.astype(np.float32) + 1e-6))
            causes, effects = (tuple(Span(start, end, text[start:end]) for start, end in role) for role in roles)
            status, sign = STATUSES[kinds[: len(STATUSES)].argmax()], SIGNS[kinds[len(STATUSES) :].argmax()]
            relations.append(Relation(None, causes, effects, status, sign))
    return relations


def dev_scores(material: Material, teachers: Teachers, windower: Windower) -> str:
    """Of the teachers' answers as a student gets them, so this also checks that the tokens line up."""
    parts = []
    for column, task in enumerate(TASKS):
        rows = material.dev(task)
        scored = teachers.score([row.text for row in rows])
        parts.append(f"{task} F1 {f1([row.label for row in rows], scored.targets[:, column] >= 0.5):.1%}")
        if task == "causal":
            found = [
                likely_relations(*pair, windower) for pair in zip(scored.texts, scored.items(windower), strict=True)
            ]
            pairs = measure_pairs([row.relations or () for row in rows], found)
            parts.append(f"pair F1 {pairs.f1:.1%}, exact {pairs.exact_f1:.1%}, status {pairs.status_agreement:.1%}")
    return ", ".join(parts)


def score(material: Material, texts: Path, teachers: Teachers, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    teachers.score(material.spare()).save(output / "spare.safetensors")
    teachers.score(orjson.loads(texts.read_bytes())).save(output / "train.safetensors")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("texts", type=Path, help="the output of recipes.texts")
    parser.add_argument("output", type=Path, help="a folder")
    parser.add_argument("teachers", type=Path, nargs="+", help="outputs of recipes.teacher")
    options = parser.parse_args()
    loaded, sources = Teachers(list(map(Saved, options.teachers))), Material(options.material)
    print("The teachers on dev:", dev_scores(sources, loaded, loaded.windower))
    score(sources, options.texts, loaded, options.output)
