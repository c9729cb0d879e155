"""The screening model's front end: a whole batch of texts becomes word numbers in a few array operations.

WordPiece would cost more than the screening network itself.
"""

import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SUFFIX_BITS = 11
SUFFIX_ROWS = 1 << SUFFIX_BITS  # an unknown word is represented by its last three letters

_START = "\0"  # opens every text, so that even an empty one has a token
_PLAIN_FORMS = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\xa0": " "}
_FOLDED = bytes.maketrans(
    (string.ascii_uppercase + string.digits + string.whitespace).encode(),
    (string.ascii_lowercase + "0" * len(string.digits) + " " * len(string.whitespace)).encode(),
)
_IS_LETTER = bytes(byte >= 128 or chr(byte).isalnum() for byte in range(256))
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_MIX, _REMIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Tokens(NamedTuple):
    """The tokens of several texts, end to end: runs of letters and digits, and single marks."""

    keys: NDArray[np.uint64]
    suffixes: NDArray[np.int64]
    firsts: NDArray[np.int64]  # each text's first token
    positions: NDArray[np.int64]  # where each token starts, in bytes of the joined texts


def tokenise(texts: Sequence[str]) -> Tokens:
    joined = "".join([_START + text.replace(_START, " ") for text in texts])
    if not joined.isascii():
        for typographic, plain in _PLAIN_FORMS.items():
            joined = joined.replace(typographic, plain)
    data = joined.encode(errors="replace").translate(_FOLDED) + b" " * 8
    codes = np.frombuffer(data, np.uint8)
    letters = np.frombuffer(data.translate(_IS_LETTER), np.bool_)
    visible, joins_next = codes != ord(" "), letters[:-1] & letters[1:]
    opens = visible.copy()
    opens[1:] &= ~joins_next
    starts, ends = np.flatnonzero(opens), np.flatnonzero(visible[:-1] & ~joins_next) + 1

    eight_bytes_at = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    lengths = ends - starts
    kept, suffix = np.minimum(lengths, 8), np.minimum(lengths, 3)
    heads, tails = eight_bytes_at[starts] & _LOW_BYTES[kept], eight_bytes_at[ends - kept] & _LOW_BYTES[kept]
    keys = heads * _MIX + tails * _REMIX + lengths.astype(np.uint64)
    suffixes = (eight_bytes_at[ends - suffix] & _LOW_BYTES[suffix]) * _MIX >> np.uint64(64 - SUFFIX_BITS)
    return Tokens(keys, suffixes.astype(np.int64), np.flatnonzero(codes[starts] == ord(_START)), starts)


def embedding_rows(tokens: Tokens, vocabulary: NDArray[np.uint64]) -> NDArray[np.int64]:
    """`vocabulary` holds the known words' keys, sorted. Their rows follow the suffixes' rows."""
    found = np.minimum(vocabulary.searchsorted(tokens.keys), len(vocabulary) - 1)
    return np.where(vocabulary[found] == tokens.keys, found + SUFFIX_ROWS, tokens.suffixes)


def neighbours(firsts: NDArray[np.int64], count: int, dilations: Sequence[int]) -> NDArray[np.int64]:
    """For each layer and token, the three tokens that it reads: (layers, tokens, 3). None is in another text."""
    lengths = np.diff(firsts, append=count)
    first, own = np.repeat(firsts, lengths), np.arange(count)
    last = first + np.repeat(lengths - 1, lengths)
    found = np.empty((len(dilations), count, 3), np.int64)
    for layer, dilation in enumerate(dilations):
        found[layer, :, 0] = np.maximum(own - dilation, first)
        found[layer, :, 1] = own
        found[layer, :, 2] = np.minimum(own + dilation, last)
    return found
