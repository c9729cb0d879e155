"""Distil one of the screening model's networks from the teacher-scored pool."""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor

from causemine.evaluation.metrics import auprc
from causemine.runtime.words import SUFFIX_ROWS, embedding_rows, tokenise
from causemine.training.bundled.lessons import TASKS, UNKNOWN, Lesson
from causemine.training.bundled.network import known_loss
from causemine.training.loop import Schedule, fit, training_device
from recipes.material import Material
from recipes.screener_network import EMBEDDING_WIDTH, ROLES, Batch, ScreenerNetwork

KNOWN_WORDS = 30_000
WORD_DROPOUT = 0.1  # a word is replaced by its suffix, as an unknown word would be
REPEATS = {"causal": 2, "fincausal": 1, "counterfactual": 3}  # of each labelled set, beside one pass over the pool
OUTPUT_WEIGHTS = (1.0, 1.5, 2.5, 0.5)  # the rare tasks count for more
ROLE_WEIGHTS = (4.0, 0.4, 0.4)


class Item(NamedTuple):
    rows: NDArray[np.int64]
    suffixes: NDArray[np.int64]
    targets: list[float]
    roles: NDArray[np.float16]


def choose_words(lessons: Sequence[Lesson]) -> tuple[NDArray[np.uint64], list[str]]:
    """The sorted keys of the commonest words, and a spelling for each."""
    counts = Counter(word for lesson in lessons for word in re.findall(r"[^\W_]+|\S", lesson.text.lower()))
    spellings = {int(tokenise([""]).keys[0]): "[CLS]"}
    for word, _ in counts.most_common():
        spellings.setdefault(int(tokenise([word]).keys[-1]), word)
        if len(spellings) == KNOWN_WORDS:
            break
    return np.array(sorted(spellings), np.uint64), [spellings[key] for key in sorted(spellings)]


def starting_embeddings(words: list[str], student: Path) -> Tensor:
    """The principal components of the student's word pieces, so that rare words start near their kin."""
    pieces = load_file(student / "model.safetensors")["embeddings.word_embeddings.weight"].astype(np.float32)
    tokenizer = Tokenizer.from_file(str(student / "tokenizer.json"))
    tokenizer.no_padding()
    vectors = np.array([pieces[tokenizer.encode(word, add_special_tokens=False).ids or [0]].mean(0) for word in words])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -EMBEDDING_WIDTH:]
    return torch.cat([0.05 * torch.randn(SUFFIX_ROWS, EMBEDDING_WIDTH), 0.3 * torch.tensor(vectors / vectors.std())])


def to_items(lessons: Sequence[Lesson], vocabulary: NDArray[np.uint64]) -> list[Item]:
    tokens = tokenise([lesson.text for lesson in lessons])
    rows = embedding_rows(tokens, vocabulary)
    items = []
    for lesson, (first, last) in zip(lessons, pairwise([*tokens.firsts.tolist(), len(rows)]), strict=True):
        finding = UNKNOWN
        roles = np.full((last - first, len(ROLES)), UNKNOWN, np.float16)
        if lesson.relations is not None:
            finding = max([lesson.targets["causal"], *(relation.score for relation in lesson.relations)])
            if lesson.text.isascii():  # token positions count bytes
                roles = token_roles(lesson, tokens.positions[first:last] - tokens.positions[first] - 1)
        targets = [*(lesson.targets.get(task, UNKNOWN) for task in TASKS), finding]
        items.append(Item(rows[first:last], tokens.suffixes[first:last], targets, roles))
    return items


def token_roles(lesson: Lesson, starts: NDArray[np.int64]) -> NDArray[np.float16]:
    roles = np.zeros((len(starts), len(ROLES)), np.float16)
    for relation in sorted(lesson.relations or (), key=lambda relation: relation.score):
        for role, spans in enumerate(([relation.cue] if relation.cue else [], relation.causes, relation.effects)):
            for span in spans:
                roles[slice(*starts.searchsorted([span.start, span.end])), role] = relation.score
    return roles


def batch_loss(network: ScreenerNetwork, items: list[Item]) -> Tensor:
    device = training_device()
    batch = Batch.of([item.rows for item in items], device)
    suffixes = torch.from_numpy(np.concatenate([item.suffixes for item in items])).to(device)
    dropped = torch.rand(len(suffixes), device=device) < WORD_DROPOUT
    logits, roles = network(batch._replace(rows=torch.where(dropped, suffixes, batch.rows)))
    targets = logits.new_tensor([item.targets for item in items])
    role_targets = torch.from_numpy(np.concatenate([item.roles for item in items])).to(roles)
    text_loss = known_loss(logits, targets, logits.new_tensor(OUTPUT_WEIGHTS)) / len(logits)
    return text_loss + known_loss(roles, role_targets, roles.new_tensor(ROLE_WEIGHTS)) / len(roles)


def distil(material: Material, output: Path, epochs: float, word_rate: float, seed: int) -> None:
    """Write the network's weights and its vocabulary to one file."""
    torch.manual_seed(seed)
    pool = material.pool()
    vocabulary, words = choose_words(pool)
    items = (
        to_items(pool, vocabulary)
        + to_items(material.written() + material.relabelled(), vocabulary) * REPEATS["causal"]
    )
    del pool
    dev = {}
    for task, repeats in REPEATS.items():
        items += to_items(material.train(task), vocabulary) * repeats
        examples = material.dev(task)
        rows = [item.rows for item in to_items([Lesson(example.text, {}) for example in examples], vocabulary)]
        batches = [Batch.of(rows[start : start + 64], training_device()) for start in range(0, len(rows), 64)]
        dev[TASKS.index(task)] = [example.label for example in examples], batches
    network = ScreenerNetwork(starting_embeddings(words, material.folder / "distilled"))
    layers = [parameter for parameter in network.parameters() if parameter is not network.words.weight]

    def dev_score() -> float:
        return fmean(
            auprc(labels, torch.cat([network(batch)[0][:, column] for batch in batches]).cpu().numpy())
            for column, (labels, batches) in dev.items()
        )

    fit(
        network,
        items,
        [len(item.rows) for item in items],
        lambda batch: batch_loss(network, batch),
        dev_score,
        Schedule(epochs, learning_rate=3e-3, batch_size=256, weight_decay=0.05, warmup=0.02, evaluate_every=800),
        seed=seed,
        checkpoint=output.with_suffix(".checkpoint"),
        parameter_groups=[{"params": layers}, {"params": [network.words.weight], "lr": word_rate}],
        title="screener",
    )
    save_file({**network.state_dict(), "vocabulary": torch.from_numpy(vocabulary)}, output)
    output.with_suffix(".checkpoint").unlink(missing_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder with labels/ and distilled/")
    parser.add_argument("output", type=Path, help="a .safetensors file")
    parser.add_argument("--epochs", type=float, default=4)
    parser.add_argument("--word-rate", type=float, default=7e-4, help="the embeddings' learning rate")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    distil(Material(arguments.material), arguments.output, arguments.epochs, arguments.word_rate, arguments.seed)
