"""What a classifier reads: each window of a text, once for each marker in it. Training reads the same."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tokenizers import Encoding

from causemine.runtime.tokens import Windower

PADDING, BEFORE, MARKER, AFTER = range(4)
UNKNOWN_WORD = 0
WORD = re.compile(r"\w+")


class View(NamedTuple):
    """Token ids, and for each token whether it lies before, in or after the marker."""

    ids: list[int]
    segments: list[int]


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


class Viewer:
    """`markers` are phrases in the form of `" ".join(words(phrase))`. With none, every window is one view."""

    def __init__(self, tokenizer_file: Path, max_tokens: int, markers: Iterable[str]) -> None:
        self.windower = Windower(tokenizer_file, max_tokens)
        self.markers = {tuple(marker.split()) for marker in markers}
        self.longest = max(map(len, self.markers), default=0)

    def views(self, text: str, marker: tuple[int, int] | None = None) -> Iterator[View]:
        """A text's score is the highest of its views' scores. A given `marker` stands in for the search."""
        for window in self.windower.windows(text):
            spans = [offsets for offsets in window.offsets if offsets != (0, 0)]  # special tokens have none
            start, end = (spans[0][0], spans[-1][1]) if spans else (0, 0)
            if marker and self.markers:
                found = [marker] if start < marker[1] and marker[0] < end else []
            else:
                found = list(self.find_markers(text, start, end))
            if found:
                yield from (View(window.ids, _segments(window, *span)) for span in found)
            else:
                ids = window.ids or [UNKNOWN_WORD]
                yield View(ids, [BEFORE] * len(ids))

    def find_markers(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """From left to right, the longest marker at each word."""
        matches = list(WORD.finditer(text, start, end)) if self.markers else []
        lowered = tuple(match[0].lower() for match in matches)
        index = 0
        while index < len(matches):
            sizes = range(min(self.longest, len(matches) - index), 0, -1)
            size = next((size for size in sizes if lowered[index : index + size] in self.markers), 0)
            if size:
                yield matches[index].start(), matches[index + size - 1].end()
            index += size or 1


def _segments(window: Encoding, marker_start: int, marker_end: int) -> list[int]:
    return [BEFORE if end <= marker_start else MARKER if start < marker_end else AFTER for start, end in window.offsets]
