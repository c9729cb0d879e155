"""From a sheet's or a CSV file's cells to named rows: where the header is, and what each column is called."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from causemine.readers.source import Source
from causemine.text.words import has_verb

Row = dict[str, Any]
Cells = Sequence[Any]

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
    sample = list(islice((cells for cells in grid if not all(map(is_blank, cells))), _SAMPLE_ROWS))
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
        if all(map(is_blank, cells)) and not (named == 1 and list(cells) == [""]):
            continue
        if len(cells) > len(names):
            unnamed.update(_names(titles, len(cells))[len(names) :])
            names = _names(titles, len(cells))
        row = dict(zip_longest(names, cells, fillvalue=""))
        for name in unnamed:
            if is_blank(row[name]) and has_header:
                del row[name]
        yield row


def _find_header(sample: list[Cells], wanted: str | None) -> tuple[int, bool]:
    """The header is the fullest row of names above the data. Titles and export details are narrower."""
    filled = [sum(not is_blank(cell) for cell in cells) for cells in sample]
    widest = max(filled)
    best: int | None = None
    for number, cells in enumerate(sample):
        if wanted and filled[number] >= min(2, widest) and same_name(wanted) in map(same_name, cells):
            return number, True
        wide = 2 * filled[number] > widest or (filled[number] > 1 and any(map(is_sentence, cells)))
        if is_header(cells) and not (str(cells[0]).rstrip().endswith(":") and filled[number] == 2):
            # A data frame's header leaves its index unnamed, so a row below must be fuller by more than that.
            if best is None or filled[number] > filled[best] + (
                is_blank(sample[best][0]) and filled[best] > 1 and not is_blank(cells[0])
            ):
                best = number
        elif wide and (any(map(is_sentence, cells)) or filled[number] > 2 or (best is not None and filled[best] > 1)):
            break
    first_wide = next(number for number, count in enumerate(filled) if 2 * count > widest)
    if best is not None and (
        filled[best] > 1 or widest == 1 or (widest == 2 and len(sample[best]) == 2 and is_blank(sample[best][0]))
    ):
        return best, True
    first_sentence = next((number for number, cells in enumerate(sample) if any(map(is_sentence, cells))), len(sample))
    if first_sentence > first_wide and widest > 1:
        return first_wide, True  # some of its names are years
    return (
        (best, True)
        if best is not None and best + 1 == first_sentence < first_wide
        else (0 if best is None else best + 1, False)
    )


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
