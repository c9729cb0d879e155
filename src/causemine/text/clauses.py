"""The parts of a sentence that a later one can refer to."""

import re

from causemine.records import Sentence, Span

_CONNECTIVE = re.compile(
    r"""(?:(?:however|moreover|further(?:more)?|also|additionally|in\s+addition|meanwhile|finally|first|second|in\s+fact
    |unfortunately|for\s+example|as\s+a\s+result|as\s+such|therefore|thus|hence|consequently|accordingly|so),\s+
    |(?:and|but|yet|therefore|thus|hence|consequently)\s+)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDING = re.compile(r"(?:(?<!\.[A-Z])[.!;]+(?:\[\d+\])*)?\Z")  # the stop of "U.S." stays


def part_of(sentence: Sentence, start: int, end: int) -> Span:
    """From offsets in the document."""
    return Span(start, end, sentence.text[start - sentence.start : end - sentence.start])


def statement(sentence: Sentence) -> Span:
    """The sentence as a person would copy it into a cell: without a leading connective or its final stop."""
    opening = _CONNECTIVE.match(sentence.text)
    start = opening.end() if opening else 0
    ending = _ENDING.search(sentence.text, max(start + 1, len(sentence.text) - 24))
    return part_of(sentence, sentence.start + start, sentence.start + ending.start() if ending else sentence.end)
