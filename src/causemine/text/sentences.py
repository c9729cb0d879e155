"""Where the prose sentences of a text lie."""

import re

_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"“])|\n\s*\n\s*|\s*•\s*")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each prose sentence."""
    spans = []
    start, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    for match in _BREAK.finditer(text, start, stop):
        if match.start() > start:
            spans.append((start, match.start()))
        start = match.end()
    if stop > start:
        spans.append((start, stop))
    return spans
