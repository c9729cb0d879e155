"""From lines placed on pages to paragraphs in reading order."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from causemine.readers.prose import Block, running_key
from causemine.text.flattened import SUSPECT, is_table_row
from causemine.text.lines import BULLETS, LIST_MARKER
from causemine.text.words import ends_with_stop, has_verb, is_title, is_unfinished, word_set

_PAGE_NUMBER = re.compile(r"[-– ]*(?:Page )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-– ]*", re.IGNORECASE)
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.|Exhibit|Chart) \w{1,3}[.:]")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_ALWAYS_HYPHENATED = word_set("self well half non cross long short high low third full year")
_MOST_INTERRUPTIONS = 40  # footnotes, captions and table rows between the halves of a paragraph


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    height: float  # of the baseline above the page's foot
    size: float
    bold: bool
    page: int = 0
    full: bool = False  # it reaches its column's edge, so it was wrapped


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    lines: list[Line]


def page_blocks(pages: list[Page]) -> list[Block]:
    for page in pages:
        page.lines = _whole_lines(page.lines)
    _drop_running_headers(pages)
    lines = [line for page in pages for line in _in_reading_order(page)]
    if not lines:
        return []
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    words = set(_WORD.findall(" ".join(_without_broken_words(lines)).lower()))
    return [_block(group, body_size, words) for group in _mend(list(_paragraphs(lines)), body_size)]


def _whole_lines(pieces: list[Line]) -> list[Line]:
    """PDFium starts a new line after a raised or lowered character, and sometimes after a bullet."""
    lines = pieces[:1]
    for piece in pieces[1:]:
        line = lines[-1]
        size = max(line.size, piece.size)
        gap = piece.left - line.right
        if abs(piece.height - line.height) < 0.6 * size and -size < gap < (5 if len(line.text) < 4 else 1) * size:
            if len(piece.text) > len(line.text):
                line.height, line.size, line.bold = piece.height, piece.size, piece.bold
            line.text += piece.text if piece.text[:1] in ",.;:)" else f" {piece.text}"
            line.right = piece.right
        else:
            lines.append(piece)
    return [line for line in lines if line.text]


def _drop_running_headers(pages: list[Page]) -> None:
    edges = {page.number: list(_edge_lines(page)) for page in pages}
    repeats = Counter(key for lines in edges.values() for key in {_place_key(line) for line in lines})
    enough = 2 if len(pages) <= 5 else 3
    for page in pages:
        running = {
            id(line)
            for line in edges[page.number]
            if repeats[_place_key(line)] >= enough or _PAGE_NUMBER.fullmatch(line.text)
        }
        page.lines = [line for line in page.lines if id(line) not in running]


def _place_key(line: Line) -> tuple[str, int]:
    return running_key(line.text), round(line.height / 20)


def _edge_lines(page: Page) -> Iterator[Line]:
    """The top and bottom lines that are no part of a sentence, or that stand apart in the margin."""
    from_top = sorted(page.lines, key=lambda line: -line.height)
    for ordered in (from_top, from_top[::-1]):
        for line, inner in pairwise(ordered[:4]):
            in_margin = not 0.08 < line.height / page.height < 0.92
            apart = abs(line.height - inner.height) > 2 * line.size
            is_prose = ends_with_stop(line.text) or line.text[0].islower() or has_verb(line.text)
            if is_prose and not (in_margin and apart) and not is_title(line.text) and len(line.text) > 5:
                break
            yield line
            if apart:
                break


def _in_reading_order(page: Page) -> list[Line]:
    """Read each column to its end, between the lines that span the page, and note which lines fill their column."""
    wordy = [line for line in page.lines if line.text.count(" ") >= 3]
    starts = Counter(round(line.left) for line in wordy if 0.3 < line.left / page.width < 0.7)
    gutters = [
        left - 3
        for left, count in starts.most_common(2)
        if count >= 2
        and sum(line.right < left for line in wordy) >= 2
        and 3 * sum(line.left < left - 3 < line.right for line in wordy) < 2 * len(wordy)
    ]
    gutters = [gutter for gutter in gutters if gutter == gutters[0] or abs(gutter - gutters[0]) > page.width / 5]
    spanning = sorted(line.height for line in page.lines if any(line.left < x < line.right for x in gutters))

    def place(line: Line) -> tuple[int, int]:
        if any(line.left < x < line.right for x in gutters):
            return -bisect_left(spanning, line.height), -1
        return -bisect_left(spanning, line.height) - 1, sum(line.left > x for x in gutters) - 9

    places = {id(line): place(line) for line in page.lines}
    edges: dict[int, tuple[float, float]] = {}
    for line in wordy:
        left, right = edges.get(places[id(line)][1], (line.left, line.right))
        edges[places[id(line)][1]] = min(left, line.left), max(right, line.right)
    for line in page.lines:
        left, right = edges.get(places[id(line)][1], (0, page.width))
        line.page, line.full = page.number, right - line.right < max(0.15 * (right - left), 6 * line.size)
    return sorted(page.lines, key=lambda line: places[id(line)]) if gutters else page.lines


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
    if LIST_MARKER.match(line.text) and (not above.full or above.text[-1] in ".:;" or LIST_MARKER.match(group[0].text)):
        return False
    if _is_row(above) or (_is_row(line) and not is_unfinished(above.text)):
        return False
    if line.text.split(None, 1)[0].islower() and not ends_with_stop(above.text):
        return abs(above.size - line.size) < 0.2 * line.size or above.text[-1] == "-"
    if abs(above.size - line.size) > 0.1 * line.size:
        return False
    if (
        len(group) <= 2
        and above.bold
        and not line.bold
        and not is_unfinished(above.text)
        and (is_title(above.text) or not above.full)
    ):
        return False
    if ends_with_stop(above.text):
        return above.full and line.left < above.left + line.size / 2 or (above.full and len(group) == 1)
    return above.full or is_unfinished(above.text) or (above.bold and line.bold and not is_title(line.text))


def _is_row(line: Line) -> bool:
    text = line.text
    return not text[-1].isalpha() and bool(SUSPECT.search(text)) and is_table_row(text)


def _mend(groups: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Join a paragraph's halves across columns and pages. What stood between them comes after."""
    mended: list[list[Line]] = []
    unfinished: list[Line] | None = None
    skipped = 0
    for group in groups:
        first = group[0]
        is_body = abs(first.size - body_size) < 0.05 * body_size and not _CAPTION.match(first.text)
        if unfinished and is_body and _resumes(unfinished[-1], group, skipped):
            unfinished += group
            group = unfinished
        else:
            mended.append(group)
            skipped += 1
        last = group[-1]
        if is_body and last.text.count(" ") >= 3 and not _is_row(last) and not is_title(last.text):
            broken_off = (
                not ends_with_stop(last.text)
                and last.text[-1] != ":"
                and (last.full or is_unfinished(last.text) or not last.bold)
            )
            unfinished, skipped = (group if broken_off else None), 0
        elif skipped > _MOST_INTERRUPTIONS or (group is unfinished and ends_with_stop(last.text)):
            unfinished = None
    return mended


def _resumes(last: Line, group: list[Line], skipped: int) -> bool:
    first = group[0]
    moved = first.page > last.page or first.height > last.height
    if LIST_MARKER.match(first.text) or _is_row(first) or first.page > last.page + 2:
        return False
    if first.text.split(None, 1)[0].islower():
        return moved or not skipped
    is_heading = (first.bold and not last.bold) or (
        len(group) == 1 and is_title(first.text) and not ends_with_stop(first.text)
    )
    return moved and not is_heading and (last.full or is_unfinished(last.text))


def _without_broken_words(lines: list[Line]) -> Iterator[str]:
    broken = False
    for line in lines:
        text = line.text.partition(" ")[2] if broken else line.text
        broken = text.endswith("-")
        yield text.rpartition(" ")[0] if broken else text


def _block(group: list[Line], body_size: float, words: set[str]) -> Block:
    parts, turns, size = [], [], 0
    for line, following in zip(group, [*group[1:], None], strict=True):
        text = line.text
        if following and not (text.endswith("-") and text[-2:-1].isalnum()):
            text += " "
        elif following and not _keeps_hyphen(text, following.text, words):
            text = text[:-1]
        elif following and following.text.startswith(("and ", "or ")):  # "three- and nine-month"
            text += " "
        parts.append(text)
        size += len(text)
        if following and following.page != line.page:
            turns.append((size, following.page))
    text = "".join(parts)
    stands_out = all(line.bold for line in group) or group[0].size > 1.15 * body_size
    is_heading = stands_out and len(group) <= 3 and not is_unfinished(text)
    return Block(text, "heading" if is_heading else "body", group[0].page, list(turns))


def _keeps_hyphen(above: str, below: str, words: set[str]) -> bool:
    """Tell "high-/dimensional" from "di-/mensional" by the words that the document uses elsewhere."""
    before = above[:-1].rpartition(" ")[2]
    head, tail = _WORD.findall(before.lower())[-1:], _WORD.match(below)
    if not head or not tail or not before[-1].isalpha() or before.isupper() or tail[0] in ("and", "or"):
        return True
    left, right = head[0], tail[0]
    if left + right in words or left + right.partition("-")[0] in words:
        return False
    if f"{left}-{right}" in words or "-" in left:
        return True
    return len(right) > 3 and (left in _ALWAYS_HYPHENATED or (len(left) > 3 and left in words and right in words))
