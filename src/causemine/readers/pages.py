"""From the lines of printed pages to paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from statistics import median

from causemine.readers.placement import Line
from causemine.readers.prose import Block
from causemine.text.flattened import is_statement
from causemine.text.lines import BULLETS, LIST_MARKER
from causemine.text.words import ends_with_stop, is_title, is_unfinished, word_set

_CAPTION = re.compile(r"(?:Table|Figure|Fig\.|Exhibit|Chart) \w{1,3}[.:]")
_FORM_FIELD = re.compile(r":$|: .*: ")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_ALWAYS_HYPHENATED = word_set("self well half non cross long short high low third full year")
_MOST_INTERRUPTIONS = 40  # footnotes, captions and table rows between the halves of a paragraph


def page_blocks(lines: list[Line]) -> list[Block]:
    if not lines:
        return []
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    words = set(_WORD.findall(" ".join(_without_broken_words(lines)).lower()))
    groups = _mend(list(_paragraphs(lines)), body_size)
    return [
        Block("", page=group[0].page) if _is_table(group, below, body_size) else _block(group, body_size, words)
        for group, below in pairwise([*groups, groups[-1]])
    ]


def _is_table(group: list[Line], below: list[Line], body_size: float) -> bool:
    """Whether the lines are a row of figures, or the heads of columns."""
    first, text = group[0], " ".join(line.text for line in group)
    if group[-1].is_row and len(group) <= 2:
        return not is_statement(text)
    is_head = not first.aligned or first.size < 0.9 * body_size or below[0].is_row
    return is_head and first.bold and first.size < 1.05 * body_size and is_title(text)


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    """Group the lines that follow each other down one column."""
    steps = [(a.height - b.height) / b.size for a, b in pairwise(lines) if a.full and b.text[0].islower()]
    leading = median([step for step in steps if 0.8 < step < 3] or [1.3])
    group = [lines[0]]
    for line in lines[1:]:
        if _goes_on(group, line, leading):
            group.append(line)
        else:
            yield group
            group = [line]
    yield group


def _goes_on(group: list[Line], line: Line, leading: float) -> bool:
    above = group[-1]
    step = (above.height - line.height) / line.size
    if line.page != above.page or not 0.3 < step < 1.25 * max(leading, 1.3) or line.text[0] in BULLETS:
        return False
    in_list = not above.full or above.text[-1] in ".:;" or LIST_MARKER.match(group[0].text)
    if in_list and LIST_MARKER.match(line.text):
        return False
    if above.is_row and len(group) == 1:
        return False
    if _starts_in_lower_case(line) and not ends_with_stop(above.text):
        return abs(above.size - line.size) < 0.2 * line.size or above.text[-1] == "-"
    if line.is_row or above.is_row:
        return is_unfinished(above.text) and above.text[-1] != ":"
    if abs(above.size - line.size) > 0.1 * line.size:
        return False
    if is_unfinished(above.text):
        return True
    if len(group) <= 2 and above.bold and not line.bold and (is_title(above.text) or not above.full):
        return False
    if ends_with_stop(above.text):
        return above.full and (len(group) == 1 or line.left < above.left + line.size / 2)
    return above.full or (above.bold and line.bold and not is_title(line.text))


def _starts_in_lower_case(line: Line) -> bool:
    return line.text.split(None, 1)[0].islower()


def _mend(groups: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Join a paragraph's halves across columns and pages. What stood between them comes after."""
    mended: list[list[Line]] = []
    unfinished: list[Line] | None = None
    skipped = 0
    for group in groups:
        first, last = group[0], group[-1]
        is_body = abs(first.size - body_size) < 0.05 * body_size and not first.is_row and not _CAPTION.match(first.text)
        if unfinished and is_body and _resumes(unfinished[-1], group, skipped):
            unfinished += group
            group = unfinished
        else:
            mended.append(group)
            skipped += 1
        if is_body and (ends_with_stop(last.text) or last.text[-1] == ":"):
            unfinished = None
        elif is_body and not last.is_row and not (len(group) == 1 and is_title(last.text)) and " " in last.text:
            unfinished, skipped = group, 0
        elif skipped > _MOST_INTERRUPTIONS:
            unfinished = None
    return mended


def _resumes(last: Line, group: list[Line], skipped: int) -> bool:
    first = group[0]
    moved = first.page > last.page or first.height > last.height
    if LIST_MARKER.match(first.text) or first.page > last.page + 2:
        return False
    if _starts_in_lower_case(first):
        return moved or not skipped
    is_heading = len(group) == 1 and is_title(first.text) and not ends_with_stop(first.text)
    return moved and not is_heading and first.bold == last.bold and (last.full or is_unfinished(last.text))


def _without_broken_words(lines: list[Line]) -> Iterator[str]:
    broken = False
    for line in lines:
        text = line.text.partition(" ")[2] if broken else line.text
        broken = text.endswith("-")
        yield text.rpartition(" ")[0] if broken else text


def _block(group: list[Line], body_size: float, words: set[str]) -> Block:
    first = group[0]
    parts = [_joinable(line.text, following.text, words) for line, following in pairwise(group)]
    ends = accumulate(map(len, parts))
    turns: list[tuple[int, int | None]] = [
        (end, following.page)
        for end, (line, following) in zip(ends, pairwise(group), strict=True)
        if following.page != line.page
    ]
    text = "".join([*parts, group[-1].text])
    stands_out = first.size > 1.15 * body_size or all(line.bold for line in group)
    is_heading = stands_out and len(group) <= 3 and not is_unfinished(text) and not _FORM_FIELD.search(text)
    return Block(text, "heading" if is_heading else "body", first.page, turns)


def _joinable(above: str, below: str, words: set[str]) -> str:
    """A line's text, ready to have the next line put after it."""
    if not (above[-1] in "-–" and above[-2:-1].isalnum()) or below.startswith(
        ("and ", "or ")
    ):  # "three- and nine-month"
        return above + " "
    return above if above[-1] == "–" or _keeps_hyphen(above, below, words) else above[:-1]


def _keeps_hyphen(above: str, below: str, words: set[str]) -> bool:
    """Tell "high-/dimensional" from "di-/mensional" by the words that the document uses elsewhere."""
    before = above[:-1].rpartition(" ")[2]
    head, tail = _WORD.findall(before.lower())[-1:], _WORD.match(below)
    if not head or not tail or not before[-1].isalpha() or before.isupper():
        return True
    left, right = head[0], tail[0]
    if left + right in words or left + right.partition("-")[0] in words:
        return False
    if f"{left}-{right}" in words or "-" in left:
        return True
    return len(right) > 3 and (left in _ALWAYS_HYPHENATED or (len(left) > 3 and left in words and right in words))
