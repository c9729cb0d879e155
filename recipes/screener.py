"""Distil the teachers' scores into one of the screening model's networks."""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from causemine.runtime.decoding import CAUSE, CAUSE_BEGIN, CUE, EFFECT, EFFECT_BEGIN
from causemine.runtime.words import SUFFIX_ROWS, embedding_rows, tokenise
from causemine.training.bundled.lessons import UNKNOWN
from causemine.training.bundled.network import known_loss
from causemine.training.loop import Schedule, fit, on_device
from recipes.scoring import Scored
from recipes.screener_network import EMBEDDING_WIDTH, ROLES, Batch, ScreenerNetwork
from recipes.student import ENCODER
from recipes.tokens import ROOM

KNOWN_WORDS = 30_000
WORD_DROPOUT = 0.05  # a word is replaced by its suffix, as an unknown word would be
OUTPUT_WEIGHTS = np.float32([1.0, 1.5, 2.5, 0.5])  # the rare tasks count for more
ROLE_WEIGHTS = np.float32([4.0, 0.4, 0.4])
ROLE_TAGS = ([CUE], [CAUSE_BEGIN, CAUSE], [EFFECT_BEGIN, EFFECT])
EPOCHS, RATE, WORD_RATE, BATCH = 6, 4e-3, 3e-3, 1024


class Item(NamedTuple):
    rows: NDArray[np.int64]
    suffixes: NDArray[np.int64]
    targets: NDArray[np.float32]
    roles: NDArray[np.float32]


def choose_words(texts: Sequence[str]) -> tuple[NDArray[np.uint64], list[str]]:
    """The sorted keys of the commonest words, and a spelling for each."""
    counts = Counter(re.findall(r"[^\W_]+|\S", " ".join(texts).lower()))
    spellings = {int(tokenise([""]).keys[0]): "[CLS]"}
    for word, _ in counts.most_common():
        spellings.setdefault(int(tokenise([word]).keys[-1]), word)
        if len(spellings) == KNOWN_WORDS:
            break
    return np.array(sorted(spellings), np.uint64), [spellings[key] for key in sorted(spellings)]


def starting_embeddings(words: list[str], encoder: str) -> Tensor:
    """The principal components of an encoder's word pieces, so that rare words start near their kin."""
    pieces = AutoModel.from_pretrained(encoder, dtype="float32").get_input_embeddings().weight.detach().numpy()
    spelled = AutoTokenizer.from_pretrained(encoder)(words, add_special_tokens=False)["input_ids"]
    vectors = np.array([pieces[ids or [1]].mean(0) for ids in spelled])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -EMBEDDING_WIDTH:]
    return torch.cat([0.05 * torch.randn(SUFFIX_ROWS, EMBEDDING_WIDTH), 0.3 * torch.tensor(vectors / vectors.std())])


def token_roles(scored: Scored) -> NDArray[np.float32]:
    """For each of the teachers' tokens, its chance of each role in the relation that gives it the highest."""
    owners, roles = scored.owners, np.zeros((len(ROLES), len(scored.cues)), np.float32)
    tagged, weights = (
        scored.tokens.of_texts(owners),
        np.repeat(scored.cues[scored.cue_tokens], scored.tokens.lengths[owners]),
    )
    for role, tags in zip(roles, ROLE_TAGS, strict=True):
        np.maximum.at(role, tagged, weights * sum(scored.tags[:, tag].astype(np.float32) for tag in tags))
    return roles.T


def to_items(scored: Scored, vocabulary: NDArray[np.uint64]) -> list[Item]:
    words = tokenise(scored.texts)
    rows, lengths = embedding_rows(words, vocabulary), np.diff(words.firsts, append=len(words.keys))
    places = words.positions + np.repeat(ROOM * np.arange(len(lengths)) - words.positions[words.firsts], lengths)
    roles = token_roles(scored)[scored.tokens.at(places)]
    roles[np.repeat([not text.isascii() for text in scored.texts], lengths)] = UNKNOWN  # positions count bytes
    finding = np.maximum(scored.targets[:, 0], np.maximum.reduceat(scored.cues, scored.tokens.firsts[:-1]))
    targets, bounds = np.column_stack([scored.targets, finding]), pairwise([*words.firsts.tolist(), len(rows)])
    return [Item(rows[a:b], words.suffixes[a:b], row, roles[a:b]) for (a, b), row in zip(bounds, targets, strict=True)]


def batch_loss(network: ScreenerNetwork, items: Sequence[Item]) -> Tensor:
    rows, suffixes, targets, roles = zip(*items, strict=True)
    batch = Batch.of(rows)
    if network.training:
        dropped = torch.rand(batch.rows.shape, device=batch.rows.device) < WORD_DROPOUT
        batch = batch._replace(rows=torch.where(dropped, on_device(np.concatenate(suffixes)), batch.rows))
    logits, role_logits = network(batch)
    text_loss = known_loss(logits, on_device(targets), on_device(OUTPUT_WEIGHTS)) / len(logits)
    return text_loss + known_loss(role_logits, on_device(np.concatenate(roles)), on_device(ROLE_WEIGHTS)) / len(
        role_logits
    )


def distil(scores: Path, output: Path, seed: int, encoder: str = ENCODER) -> None:
    """Write the network's weights and its vocabulary to one file."""
    torch.manual_seed(seed)
    train, held_out = (Scored.load(scores / f"{part}.safetensors") for part in ("train", "spare"))
    vocabulary, words = choose_words(train.texts[::3])
    items, spare = to_items(train, vocabulary), to_items(held_out, vocabulary)
    network = ScreenerNetwork(starting_embeddings(words, encoder))
    fit(
        network,
        items,
        [len(item.rows) for item in items],
        lambda batch: batch_loss(network, batch),
        lambda: -float(batch_loss(network, spare)),
        Schedule(EPOCHS, RATE, min(BATCH, len(items) // 20), weight_decay=0.05, warmup=0.02),
        seed=seed,
        checkpoint=output.with_suffix(".checkpoint"),
        rates={("words",): WORD_RATE},
        title="screener",
    )
    weights = {name: values.half() for name, values in network.state_dict().items()}
    save_file({**weights, "vocabulary": torch.from_numpy(vocabulary)}, output)
    output.with_suffix(".checkpoint").unlink(missing_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="the output of recipes.scoring")
    parser.add_argument("output", type=Path, help="a .safetensors file")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    distil(options.scores, options.output, options.seed)
