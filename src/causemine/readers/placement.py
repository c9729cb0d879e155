"""Where lines stand on a page: running headers, columns and tables."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from causemine.readers.prose import running_key
from causemine.text.flattened import SUSPECT, is_statement, is_table_row
from causemine.text.words import ends_with_stop, has_verb, is_title

_PAGE_NUMBER = re.compile(r"[-– ]*(?:Page )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-– ]*", re.IGNORECASE)
_MOST_STAMPS = 2  # lines set across the page's direction: a watermark, or an archive's number


@dataclass(slots=True)
class Line:
    """Positions are in points, along and across the direction of writing."""

    text: str
    left: float
    right: float
    height: float  # of the baseline above the page's foot
    size: float
    bold: bool
    direction: int
    page: int = 0
    full: bool = False  # it reaches its column's edge, so it was wrapped
    aligned: bool = True  # it is at its column's margin or centre, as the heads of a table's columns are not
    is_row: bool = False


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    lines: list[Line]


def lines_in_order(pages: list[Page]) -> list[Line]:
    """The lines of all pages as they are read, without what is repeated on each."""
    for page in pages:
        page.lines = _without_stamps(_whole_lines(page.lines))
    _drop_running_headers(pages)
    return [line for page in pages for line in _in_reading_order(page)]


def _without_stamps(lines: list[Line]) -> list[Line]:
    directions = Counter(line.direction for line in lines)
    if len(directions) == 1 or max(directions.values(), default=0) <= _MOST_STAMPS:
        return lines
    return [line for line in lines if directions[line.direction] > _MOST_STAMPS or ends_with_stop(line.text)]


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
    prose = [line for line in page.lines if sum(map(str.islower, line.text.split())) >= 3]
    gutters = _gutters(prose, page.width)

    def column(line: Line) -> int:
        return -1 if any(line.left < x < line.right for x in gutters) else sum(line.left > x for x in gutters)

    edges: dict[int, tuple[float, float]] = {}
    for line in prose:
        left, right = edges.get(column(line), (line.left, line.right))
        edges[column(line)] = min(left, line.left), max(right, line.right)
    for line in page.lines:
        line.page = page.number
        _place(line, *edges.get(column(line), (0.1 * page.width, 0.9 * page.width)), page.width)
    # Most files draw their text in reading order, and know better than geometry where a figure's caption goes.
    columns = [number for number in map(column, prose) if number >= 0]
    if not gutters or not (columns[0] or 8 * sum(a > b for a, b in pairwise(columns)) > len(columns)):
        return page.lines
    spanning = sorted(line.height for line in page.lines if column(line) < 0)
    return sorted(page.lines, key=lambda line: (-bisect_left(spanning, line.height), column(line)))


def _place(line: Line, left: float, right: float, page_width: float) -> None:
    text = line.text
    spread_out = line.right - line.left > 0.9 * line.size * len(text) + line.size
    off_centre = min(abs(line.left + line.right - left - right), abs(line.left + line.right - page_width))
    line.full = right - line.right < max(0.15 * (right - left), 6 * line.size) and not spread_out
    line.aligned = line.left - left < 5 * line.size or (off_centre < 2 * line.size and not spread_out)
    if text[-1] in "0123456789%)—-" and not is_statement(text):
        line.is_row = (spread_out and text[-1] != "-") or (bool(SUSPECT.search(text)) and is_table_row(text))


def _gutters(prose: list[Line], width: float) -> list[float]:
    """Where a column begins that has other prose beside it."""
    gutters: list[float] = []
    for start, _ in Counter(round(line.left) for line in prose if 0.3 < line.left / width < 0.7).most_common(2):
        starts = [line for line in prose if abs(line.left - start) < 2 * line.size + 1]  # with their indents
        heights, left = [line.height for line in starts], min(line.left for line in starts)
        low, high = min(heights) - 1, max(heights) + 1
        beside = [line for line in prose if line.left < left - 3 and low < line.height < high]
        clear = sum(line.right < left for line in beside)
        if (
            len(heights) > 1
            and clear > 1
            and 2 * clear > len(beside)
            and all(abs(left - x) > width / 5 for x in gutters)
        ):
            gutters.append(left - 3)
    return gutters
