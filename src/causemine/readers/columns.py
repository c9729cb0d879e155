"""From rows to documents: which column holds the prose."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from causemine.errors import ReadError
from causemine.readers.grid import TEXT_NAMES, Row, Table, is_sentence, same_name
from causemine.readers.source import Source
from causemine.readers.values import text_in
from causemine.records import Document, Mark
from causemine.text.words import JOINERS, word_set

_PROSE_NAMES = word_set("""
    text texts sentence sentences abstract abstracts body content paragraph passage narrative transcript article
""")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?![\w/@]|\.\w)|[\u3040-\u9fff]")
_SAMPLE_ROWS = 200
_MOST_SAMPLE_ROWS = 20_000  # a comments column may be empty for a long while
_MOST_SAMPLE_SIZE = 8_000_000
_CLEAR_LEAD = 1.5


class _NoProseError(ReadError):
    """Fatal in a file's only table, but a workbook may well have sheets of figures."""


def row_documents(source: Source, tables: Iterator[Table]) -> Iterator[Document]:
    """Yield a document for every row, with the other columns as its metadata."""
    found = False
    passed_over: list[tuple[str | None, ReadError]] = []
    for rows, sheet in tables:
        where = f"sheet {sheet!r}: " if sheet else ""
        sample = _sample(rows, source.text_column)
        try:
            column = _choose(source, sample, where)
        except _NoProseError as error:
            passed_over.append((sheet, error))
            continue
        except ReadError as error:
            found = True
            source.report(error.reason)
            continue
        found = True
        name, marks = (f"{source.name}#{sheet}!", (Mark(0, None, sheet),)) if sheet else (f"{source.name}#", ())
        lacking = 0
        for number, row in enumerate(chain(sample, rows), 1):
            text = row.pop(column, ...)
            if type(text) is not str:
                if text is ...:
                    text = row.pop(next((key for key in row if same_name(key) == same_name(column)), column), ...)
                lacking += text is ...
                text = "" if text is ... else text_in(text)
            yield Document(text, source.name, f"{name}{number}", row, marks)
        if lacking:
            source.note(f"{where}{lacking:,} of its rows have no {column!r}, and count as empty")
    if not found:
        raise source.error("; ".join(error.reason for _, error in passed_over) or "the file is empty: it has no rows")
    for sheet, _ in passed_over:
        source.note(f"sheet {sheet!r} has no column {source.text_column or 'of prose'}, and is not read")


def _sample(rows: Iterator[Row], wanted: str | None) -> list[Row]:
    sample: list[Row] = []
    size = sentences = 0
    for row in rows:
        sample.append(row)
        if wanted in row if wanted else is_sentence(row.get("text")):
            break  # a pipe's first row need not wait for more
        texts = [value for value in row.values() if isinstance(value, str)]
        size += sum(map(len, texts))
        sentences += any(map(is_sentence, texts))
        if len(sample) >= (_SAMPLE_ROWS if sentences >= 5 else _MOST_SAMPLE_ROWS) or size > _MOST_SAMPLE_SIZE:
            break
    return sample


def _choose(source: Source, sample: list[Row], where: str) -> str:
    names = list(dict.fromkeys(chain.from_iterable(sample)))
    if not sample:
        raise _NoProseError(source.name, f"{where}the table is empty: it has no rows of data")
    if wanted := source.text_column:
        matches = [wanted] if wanted in names else [name for name in names if same_name(name) == same_name(wanted)]
        if not matches:
            raise _NoProseError(source.name, f"{where}there is no column {wanted!r}; the columns are {_listed(names)}")
        return matches[0]
    scores = _prose_scores(sample)
    plain_names = [name for name in names if same_name(name) in TEXT_NAMES and (scores[name] or not +scores)]
    best = max(scores.values(), default=0)
    close = [name for name in names if scores[name] and _CLEAR_LEAD * scores[name] >= best]
    candidates = plain_names[:1] or [name for name in close if same_name(name) in _PROSE_NAMES] or close
    if where and not plain_names and not any(is_sentence(row.get(name)) for name in candidates for row in sample):
        candidates = [
            name for name in candidates if same_name(name) in _PROSE_NAMES or len(sample) > 5
        ]  # a cover sheet
    if not candidates:
        raise _NoProseError(
            source.name, f"{where}no column holds prose; name one of {_listed(names)} with --text-column"
        )
    if len(candidates) > 1:
        raise source.error(f"{where}several columns hold prose: {_listed(candidates)}; choose one with --text-column")
    if len(names) > 1 or len(names[0].split()) > 2:  # so long a name may have been meant as a text
        source.note(f"{where}reading column {candidates[0]!r} (--text-column takes another)")
    return candidates[0]


def _prose_scores(sample: list[Row]) -> Counter[str]:
    """Count each column's words. Lists of keywords or authors, which lack small words and stops, count for little."""
    scores: Counter[str] = Counter()
    seen: set[str] = set()
    for row in sample:
        for name, value in row.items():
            text = text_in(value)[:2000] if isinstance(value, str | list) else ""
            if text in seen or (" " not in text and text.isascii()):
                continue
            seen.add(text)  # a category's label, however long, repeats
            words = _WORD.findall(text)
            is_prose = text.count(";") * 4 < len(words) and (
                text.rstrip()[-1:] in ".!?" or not JOINERS.isdisjoint(words)
            )
            if len(words) > (1 if is_prose or not text.istitle() else 3):  # not a name
                scores[name] += len(words) * (8 if is_prose else 1)
    return scores


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:20])) + ", ..." * (len(names) > 20)
