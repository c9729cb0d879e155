"""A million texts' tokens end to end, in a form where two tokenizers' views line up by one sorted search."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import chain
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causemine.runtime.tokens import Windower

ROOM = 1 << 16  # places for each text
CHUNK = 5000

Indices = NDArray[np.int64]


class Tokens(NamedTuple):
    """`starts` and `ends` are places: ROOM for each earlier text, plus one, plus the offset in the token's own text.

    The special tokens take a text's first and last place. `firsts` holds each text's first token, and then the total.
    """

    ids: Indices
    starts: Indices
    ends: Indices
    firsts: Indices

    @classmethod
    def of(cls, texts: Sequence[str], windower: Windower) -> "Tokens":
        """Only each text's first window."""
        chunks = [texts[start : start + CHUNK] for start in range(0, len(texts), CHUNK)]
        with get_context("fork").Pool(min(len(chunks), len(os.sched_getaffinity(0)))) as pool:
            ids, offsets, lengths = map(
                np.concatenate, zip(*pool.map(partial(tokenise, windower), chunks), strict=True)
            )
        firsts = np.concatenate([[0], np.cumsum(lengths)])
        places = offsets.reshape(-1, 2) + np.int64(1)
        places[firsts[:-1]], places[firsts[1:] - 1] = (0, 1), (ROOM - 1, ROOM)
        places += np.repeat(ROOM * np.arange(len(texts)), lengths)[:, None]
        return cls(ids.astype(np.int64), places[:, 0].copy(), places[:, 1].copy(), firsts)

    @property
    def lengths(self) -> Indices:
        return np.diff(self.firsts)

    def at(self, places: Indices) -> Indices:
        """The token that covers each place, or else the next."""
        return self.ends.searchsorted(places, "right")

    def of_texts(self, rows: Indices) -> Indices:
        """Every token of these texts, in their order."""
        lengths = self.firsts[rows + 1] - self.firsts[rows]
        return np.arange(lengths.sum()) + np.repeat(self.firsts[rows] - np.cumsum(lengths) + lengths, lengths)

    def batches(self, size: int) -> list[Indices]:
        """Texts of like length, about `size` tokens to a batch."""
        order = np.argsort(self.lengths, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(np.cumsum(self.lengths[order]) // size)) + 1)

    def id_rows(self, rows: Indices) -> list[Indices]:
        return [self.ids[self.firsts[row] : self.firsts[row + 1]] for row in rows.tolist()]


def tokenise(windower: Windower, texts: Sequence[str]) -> tuple[NDArray[np.int32], ...]:
    windower.tokenizer.encode_special_tokens = True  # lost on the way to this process
    windows = [windower.windows(text)[0] for text in texts]
    ids = chain.from_iterable(window.ids for window in windows)
    offsets = chain.from_iterable(chain.from_iterable(window.offsets for window in windows))
    return tuple(np.fromiter(values, np.int32) for values in (ids, offsets, map(len, windows)))
