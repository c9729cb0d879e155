"""Trains a sentence classifier of any architecture on the one loop."""

import hashlib
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from causemine.datasets import Dataset, Example
from causemine.errors import UsageError
from causemine.evaluation.metrics import auprc, f1
from causemine.runtime.folder import TOKENIZER
from causemine.runtime.views import BEFORE, View, Viewer
from causemine.training.loop import Outcome, fit, length_batches, mixed_precision, on_device, training_device
from causemine.training.losses import focal_loss, weighted_loss
from causemine.training.markers import marker_lexicon
from causemine.training.networks.dpcnn import DPCNN
from causemine.training.networks.drnn import DRNN
from causemine.training.networks.layers import Network, WordEmbedding
from causemine.training.networks.mcdn import MCDN
from causemine.training.networks.sase import SASE
from causemine.training.networks.textcnn import TextCNN
from causemine.training.networks.textrnn import TextRNN
from causemine.training.recipe import MCDN_FAMILY, Recipe
from causemine.training.vectors import word_embedding

SCORING_BATCH = 32
HIDE_MARKER_EVERY = 49  # where the data marks every text, these teach the case of raw text that has no marker


class Item(NamedTuple):
    views: list[View]
    label: bool


@dataclass
class Candidate:
    """A network with what it needs to read text. `folder` holds its tokenizer and checkpoints."""

    recipe: Recipe
    network: Network
    markers: list[str]
    folder: Path
    alpha: float = 1.0
    outcome: Outcome = field(default_factory=Outcome)

    def __post_init__(self) -> None:
        self.viewer = Viewer(self.folder / TOKENIZER, self.recipe.max_tokens, self.markers)

    def views(self, example: Example) -> list[View]:
        views = list(self.viewer.views(example.text, example.marker))
        return [view for view in views if view.ids == views[0].ids] if self.recipe.truncate else views

    def forward(self, texts: Sequence[Sequence[View]]) -> Tensor:
        """Each text's logit: the highest among its views."""
        views = [view for text in texts for view in text]
        padded = np.zeros((2, len(views), max(len(view.ids) for view in views)), dtype=np.int64)
        for row, view in enumerate(views):
            padded[:, row, : len(view.ids)] = view
        logits = self.network(*on_device(padded))
        if len(views) == len(texts):
            return logits
        firsts = np.cumsum([0, *map(len, texts)])
        grid = np.minimum(firsts[:-1, None] + np.arange(max(map(len, texts))), firsts[1:, None] - 1)
        return logits[on_device(grid)].max(dim=1).values

    @torch.no_grad()
    def logits(self, examples: Sequence[Example]) -> NDArray[np.float32]:
        """In the precision of the caller's autocast block, if any."""
        self.network.to(training_device()).eval()
        owners, views = zip(
            *((row, view) for row, example in enumerate(examples) for view in self.views(example)), strict=True
        )
        batches = length_batches([len(view.ids) for view in views], max(SCORING_BATCH, self.recipe.schedule.batch_size))
        scored = torch.cat([self.forward([[views[index]] for index in batch]) for batch in batches])
        logits = np.full(len(examples), -np.inf, dtype=np.float32)
        np.maximum.at(logits, [owners[index] for batch in batches for index in batch], scored.cpu().numpy())
        return logits


def build(dataset: Dataset, recipe: Recipe, folder: Path, seed: int) -> Candidate:
    """An untrained network."""
    torch.manual_seed(seed)
    network, tokenizer = _encoder(recipe) if recipe.is_encoder else _word_network(dataset, recipe)
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    return Candidate(recipe, network, marker_lexicon(dataset) if recipe.uses_markers else [], folder)


def word_network(recipe: Recipe, words: WordEmbedding) -> Network:
    name = recipe.architecture
    if name in MCDN_FAMILY:
        levels = {"word_level": name != "scrn", "segment_level": name != "transformer"}
        return MCDN(words, recipe.dropout, recipe.max_tokens, recipe.pooling, **levels)
    baselines = {"textcnn": TextCNN, "textrnn": TextRNN, "sase": SASE, "dpcnn": DPCNN, "drnn": DRNN}
    return baselines[name](words, recipe.dropout)


def _word_network(dataset: Dataset, recipe: Recipe) -> tuple[Network, Tokenizer]:
    texts = (example.text for example in dataset.train)
    words, tokenizer = word_embedding(texts, recipe.vectors, recipe.unknown_words)
    return word_network(recipe, words), tokenizer


def _encoder(recipe: Recipe) -> tuple[Network, Tokenizer]:
    from causemine.training.networks.encoder import Encoder, load_pretrained  # transformers is slow to import

    body, tokenizer, limit = load_pretrained(recipe.architecture)
    if recipe.max_tokens > limit:
        raise UsageError(f"{recipe.architecture} reads at most {limit} tokens at once. Lower --max-tokens")
    return Encoder(body, recipe.dropout, marked=recipe.show_marker), tokenizer


def train(untrained: Candidate, dataset: Dataset, seed: int, title: str) -> Candidate:
    """The best on dev among the recipe's alphas. A killed run resumes from the checkpoints in its folder."""
    if len(untrained.recipe.alphas) == 1:
        return _fit(replace(untrained, alpha=untrained.recipe.alphas[0]), dataset, seed, title)
    trials = (
        _fit(
            replace(untrained, network=deepcopy(untrained.network), alpha=alpha),
            dataset,
            seed,
            f"{title}, alpha {alpha:g}",
        )
        for alpha in untrained.recipe.alphas
    )
    return max(trials, key=lambda trial: trial.outcome.best_score)


def _fit(candidate: Candidate, dataset: Dataset, seed: int, title: str) -> Candidate:
    recipe = candidate.recipe
    items = _items(candidate, dataset.train)
    stretch = len(items) / len(dataset.train)
    dev_labels = [example.label for example in dataset.dev]

    def loss(batch: list[Item]) -> Tensor:
        logits = candidate.forward([item.views for item in batch])
        labels = on_device([item.label for item in batch])
        if recipe.is_encoder:
            losses = weighted_loss(logits, labels, candidate.alpha)
        else:
            losses = focal_loss(logits, labels, recipe.focal_alpha)
        weights = torch.where(labels, stretch / recipe.positive_repeats, stretch)
        return (weights * losses).mean() + candidate.network.penalty

    def dev_score() -> float:
        with mixed_precision():
            logits = candidate.logits(dataset.dev)
        return f1(dev_labels, logits >= 0) if recipe.stop_on == "f1" else auprc(dev_labels, logits)

    fixed = hashlib.sha256()  # frozen word vectors are buffers, which the loop does not compare
    for buffer in candidate.network.buffers():
        fixed.update(buffer.cpu().numpy().tobytes())
    candidate.outcome = fit(
        candidate.network,
        items,
        [len(item.views[0].ids) for item in items],
        loss,
        dev_score,
        recipe.schedule,
        seed=seed,
        checkpoint=candidate.folder / f"checkpoint-{candidate.alpha:g}.pt",
        fingerprint=f"{dataset.fingerprint()} {recipe} {fixed.hexdigest()}",
        title=title,
    )
    return candidate


def _items(candidate: Candidate, examples: Sequence[Example]) -> list[Item]:
    items = []
    for number, example in enumerate(examples, 1):
        views = candidate.views(example)
        if example.marker and number % HIDE_MARKER_EVERY == 0:
            views = [View(view.ids, [BEFORE] * len(view.ids)) for view in views]
        items += [Item(views, example.label)] * (candidate.recipe.positive_repeats if example.label else 1)
    return items
