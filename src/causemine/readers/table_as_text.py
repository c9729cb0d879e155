"""Whether a file that is named as text, or not named at all, is a table. Excel, for one, saves tables as .txt."""

import io
import re
from itertools import chain

from causemine.readers import limits
from causemine.readers.decoding import encoding_of
from causemine.readers.delimited import SEPARATORS, best_dialect, records
from causemine.readers.grid import is_header, is_sentence
from causemine.readers.source import Source
from causemine.text.lines import LIST_MARKER
from causemine.text.titles import is_claim

_SEPARATOR = re.compile(rb"[\t|]|[,;]\S")  # in prose, a space follows a comma
_FIRST_ROWS_BYTES = 16 * 1024
_SAMPLE_BYTES = limits.MB // 4


def holds_table(source: Source) -> bool:
    """Where there is prose outside the rows, the file stays text, so that nothing is lost."""
    first_lines = source.peek(_FIRST_ROWS_BYTES)[:_FIRST_ROWS_BYTES].splitlines()
    if sum(bool(_SEPARATOR.search(line)) for line in first_lines) < 2:
        return False
    head = source.peek(_SAMPLE_BYTES)
    sample = io.StringIO(head.decode(encoding_of(head) or "ascii", "ignore"), newline="").readlines()
    dialect, width = best_dialect(sample, SEPARATORS)
    if width == 1:
        return False
    quiet = Source(source.name, io.BytesIO(), on_error=lambda _: None)
    rows = [row for row in records(quiet, iter(sample), dialect, width) if any(map(str.strip, row))]
    whole = [row for row in rows if len(row) >= width]
    if len(whole) < 2 or 2 * len(whole) <= len(rows) or not _has_columns(whole, dialect["delimiter"]):
        return False
    # The sample may end inside a quoted cell, whose lines then look like prose.
    judged = rows if len(head) < _SAMPLE_BYTES else rows[: len(rows) // 2]
    if any(len(row) == 1 and is_sentence(row[0]) for row in judged):
        source.note("it has a table's rows and other text, and is read as text; to read only the rows, name it .csv")
        return False
    return True


def _has_columns(rows: list[list[str]], separator: str) -> bool:
    """Indented or numbered paragraphs have none. Nor has wrapped prose with a comma or a "1,200" in each line."""
    first, *below = rows
    is_spaced = separator in ",;" and any(cell.startswith(" ") for cell in first)
    if is_header(first) and not is_spaced and not LIST_MARKER.fullmatch(first[0] + " ") and first[-1].strip():
        is_indented = not any(row[0].strip() for row in rows)
        return not is_indented and any(map(_is_text, chain.from_iterable(below)))
    if is_spaced or any(not row[0].strip() or LIST_MARKER.fullmatch(row[0] + " ") for row in rows):
        return False
    columns = list(zip(*rows, strict=False))
    longest_label = 3 if separator == "\t" else 1
    has_labels = any(all(len(cell.split()) <= longest_label for cell in cells) for cells in columns)
    return has_labels and any(2 * sum(map(_is_text, cells)) > len(cells) for cells in columns)


def _is_text(cell: str) -> bool:
    return is_sentence(cell) or is_claim(cell)
