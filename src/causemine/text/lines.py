"""Which line breaks end a sentence, and which are only hard wraps."""

import re
from collections.abc import Iterator
from itertools import pairwise

from causemine.text.words import OPENERS, ends_with_stop, is_title, is_unfinished

BULLETS = "•◦▪▫■□●○‣⁃➢➤►\uf0b7\uf0a7"  # the last two are Word's, in the Symbol and Wingdings fonts
LIST_MARKER = re.compile(
    rf"(?:[{BULLETS}]|(?:[-*+–—·]|\(?(?:\d{{1,2}}|[A-Za-z]|[ivx]{{2,4}})\)|(?:\d{{1,2}}|[a-z])\.)(?=\s))\s*+"
)
_PARAGRAPH = re.compile(r"\S[^\r\n\f\u2029]*+(?:(?:\r\n?|\n)[^\S\r\n\f\u2029]*+\S[^\r\n\f\u2029]*+)*+")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_FIRST_WORD = re.compile(r"[\"“‘(]?(\w*)")
_ENDS_WITH_FIGURES = re.compile(r"\d[ %)]*\s[\s$(]*\d[\d,.]*[ %)]*$")
_WIDEST_WRAP = 200


def stretches(text: str) -> Iterator[tuple[int, int]]:
    """Yield the stretches that no sentence reaches beyond."""
    for paragraph in _PARAGRAPH.finditer(text):
        spans = [line.span() for line in _LINE.finditer(text, *paragraph.span())]
        start = spans[0][0]
        if len(spans) > 1:
            for number in _breaks([text[left:right] for left, right in spans]):
                yield start, spans[number][1]
                start = spans[number + 1][0]
        yield start, spans[-1][1]


def _breaks(lines: list[str]) -> Iterator[int]:
    """Yield the numbers of a paragraph's lines after which something new begins."""
    width = min(max(map(len, lines)), _WIDEST_WRAP)
    ragged = _is_ragged(lines, width)
    flowing = sum(following[0].islower() or is_unfinished(line) for line, following in pairwise(lines))
    shouted = all(map(str.isupper, lines))  # no line can show by a small letter that it flows on
    wrapped = 4 * flowing >= len(lines) or (ends_with_stop(lines[-1]) and (len(lines) <= 3 or shouted or not ragged))
    lower_case_list = ragged and lines[0][0].islower() and not any(map(ends_with_stop, lines))
    in_item, at_start = bool(LIST_MARKER.match(lines[0])), True
    for number, (line, following) in enumerate(pairwise(lines)):
        full = wrapped and len(line) + len(following.split(None, 1)[0]) >= 0.75 * width
        if marker := LIST_MARKER.match(following):
            ends = following[0] in BULLETS or in_item or not full or line.endswith((":", ";", ".", "; and", "; or"))
        elif following[0].islower():
            ends = lower_case_list and not is_unfinished(line)
        elif is_unfinished(line) or line[-1] == ".":  # whether a full stop ends a sentence depends on its word
            ends = at_start and line[-1] == ":" and not ends_with_stop(following) and not wrapped
        elif full and (not following[0].isupper() or (line.isupper() and following.isupper())):
            ends = False
        else:
            ends = (
                not full
                or line[-1] == ":"
                or first_word(following) in OPENERS
                or (in_item and len(line) < 60)
                or (at_start and is_title(line))
                or bool(_ENDS_WITH_FIGURES.search(line[-30:]))
            )
        at_start = ends or line[-1] == "."
        if ends:
            in_item = bool(marker)
            yield number


def _is_ragged(lines: list[str], width: int) -> bool:
    """Whether lines end where the next word would have fitted, as wrapped ones never do."""
    early = sum(len(line) + len(following.split(None, 1)[0]) + 1 < width for line, following in pairwise(lines))
    return 4 * early >= len(lines) or width < 50


def first_word(text: str, start: int = 0) -> str:
    match = _FIRST_WORD.match(text, start, start + 30)
    return match[1] if match else ""
