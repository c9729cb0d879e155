"""From a sheet's or a CSV file's cells to named rows: where the header is, and what each column is called."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice, zip_longest
from typing import Any, NamedTuple

from causemine.readers.source import Source
from causemine.text.titles import is_claim
from causemine.text.words import ends_with_stop, has_verb, is_title

Row = dict[str, Any]
Cells = Sequence[Any]

TEXT_NAMES = ("text", "sentence")
_SAMPLE_ROWS = 30
_FIGURE = re.compile(r"[-+($€£]*\d[\d\s.,:/T%)Z+-]*")


class Table(NamedTuple):
    rows: Iterator[Row]
    sheet: str | None = None  # set in a workbook with several


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_sentence(cell: Any) -> bool:
    """A column's name may be a long survey question, but it is not a statement."""
    if not isinstance(cell, str) or "?" in cell:
        return False
    words = cell.split(None, 12)
    return (
        len(words) > 12 or (len(words) >= 3 and cell.rstrip('"” ')[-1:] in ".!") or (len(words) >= 4 and has_verb(cell))
    )


def is_header(cells: Cells) -> bool:
    names = [cell for cell in cells if not is_blank(cell)]
    return bool(names) and all(
        isinstance(name, str) and not _FIGURE.fullmatch(name) and not is_sentence(name) for name in names
    )


def named_rows(source: Source, grid: Iterator[Cells]) -> Iterator[Row]:
    """Skip any titles above the header, and the empty rows below it."""
    # In a table of one column, a row that is "" is an empty text and not a gap.
    grid = (cells for cells in dropwhile(_is_gap, grid) if not _is_gap(cells) or cells == [""])
    sample = list(islice(grid, _SAMPLE_ROWS))
    if not sample:
        return
    start, has_header = _find_header(sample, source.text_column)
    if not has_header:
        source.note("no header row was found, so the columns are numbered")
    titles = sample[start] if has_header else ()
    body = sample[start + has_header :]
    # Unnamed columns count only once they hold something: spreadsheets pad their rows.
    names = _names(titles, max(map(len, sample)))
    unnamed = {name for number, name in enumerate(names) if number >= len(titles) or is_blank(titles[number])}
    named = len(names) - len(unnamed)
    for cells in chain(body, grid):
        if named > 1 and cells == [""]:
            continue
        if len(cells) > len(names):
            unnamed.update(_names(titles, len(cells))[len(names) :])
            names = _names(titles, len(cells))
        row = dict(zip_longest(names, cells, fillvalue=""))
        for name in unnamed:
            if is_blank(row[name]) and has_header:
                del row[name]
        yield row


def _is_gap(cells: Cells) -> bool:
    return all(map(is_blank, cells))


def _find_header(sample: list[Cells], wanted: str | None) -> tuple[int, bool]:
    """Return where the table begins, and whether it does so with a header."""
    filled = [sum(not is_blank(cell) for cell in cells) for cells in sample]
    widest = max(filled)
    for number, cells in enumerate(sample):
        if wanted and filled[number] >= min(2, widest) and same_name(wanted) in map(same_name, cells):
            return number, True
    names = _fullest_names(sample, filled)
    if names is not None and (_is_first_text if widest == 1 else _is_first_headline)(sample[names:]):
        return names, False
    if names is not None and (filled[names] > 1 or widest == 1 or (widest == 2 and is_blank(sample[names][0]))):
        return names, True
    first_wide = next(number for number, count in enumerate(filled) if 2 * count > widest)
    first_prose = next((number for number, cells in enumerate(sample) if any(map(is_sentence, cells))), len(sample))
    if first_wide < first_prose and widest > 1:
        return first_wide, True  # some of its names are years
    return (0 if names is None else names + 1), False


def _is_first_text(rows: list[Cells]) -> bool:
    """In a single column, only its wording tells a header from a short text. In doubt it is mined, not lost."""
    first, *below = (" ".join(str(cell) for cell in cells if not is_blank(cell)) for cells in rows)
    if len(first.split()) < 3 or first.rstrip().endswith(("?", ":")):
        return False
    return is_claim(first) or 2 * sum(map(ends_with_stop, below)) < len(below)


def _is_first_headline(rows: list[Cells]) -> bool:
    """A headline reads like a column's name, but then the cells below it are headlines too."""

    def is_headline(cell: Any) -> bool:
        return isinstance(cell, str) and len(cell.split()) >= 4 and is_title(cell) and is_claim(cell)

    return any(
        is_headline(first) and 2 * sum(map(is_headline, below)) > len(below) for first, *below in zip_longest(*rows)
    )


def _fullest_names(sample: list[Cells], filled: list[int]) -> int | None:
    """Of the rows of names above the data, the header is the fullest. Titles and export details are narrower."""
    best, best_count = None, 0
    for number, (cells, count) in enumerate(zip(sample, filled, strict=True)):
        is_detail = count == 2 and str(cells[0]).rstrip().endswith(":")
        if is_header(cells) and not is_detail:
            if count > best_count:
                # A data frame leaves its index unnamed.
                best, best_count = number, count + (is_blank(cells[0]) and count == len(cells) - 1)
        elif any(map(is_sentence, cells)):
            if count > 1 or max(filled) == 1:
                break
        elif 2 * count > max(filled) and not is_detail and (count > 2 or best_count > 1):
            break
    return best


def _names(titles: Cells, count: int) -> list[str]:
    names: dict[str, None] = {}
    for number in range(count):
        title = (
            f"column {number + 1}" if number >= len(titles) or is_blank(titles[number]) else str(titles[number]).strip()
        )
        names[f"{title} ({number + 1})" if title in names else title] = None
    return list(names)


def same_name(name: Any) -> str:
    return str(name).strip().casefold()
