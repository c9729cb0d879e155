"""Plain text. It stays exactly as it was decoded, so that a user's own offsets hold."""

import re
from collections import Counter
from collections.abc import Iterator
from heapq import merge

from causemine.readers import limits
from causemine.readers.decoding import whole_text
from causemine.readers.source import Source
from causemine.records import Document, Mark
from causemine.text.sentences import label_pieces
from causemine.text.words import has_verb, is_title

_RUNNING_HEADER = re.compile(r"\d| [-–|] ")  # if it repeats: "Annual Report 2020", "MD&A - Liquidity"
_LONGEST_RUN_IN = 60


def read_document(source: Source) -> Document:
    text = whole_text(source, limits.TEXT_BYTES)
    return Document(text, source.name, source.name, marks=tuple(_marks(text)))


def _marks(text: str) -> Iterator[Mark]:
    """Form feeds, as PDF converters write them, number the pages."""
    headings = [] if text.isupper() else list(_headings(text))
    repeats = Counter(title for _, title in headings)
    titles = ((start, title) for start, title in headings if repeats[title] < 3 or not _RUNNING_HEADER.search(title))
    page_breaks = ((match.end(), "") for match in re.finditer("\f", text))
    page, heading = (1 if "\f" in text else None), None
    if page:
        yield Mark(0, page, None)
    for start, title in merge(titles, page_breaks):
        if title:
            heading = title
        elif page:
            page += 1
        yield Mark(start, page, heading)


def _headings(text: str) -> Iterator[tuple[int, str]]:
    for kind, start, end in label_pieces(text):
        if kind == "heading" and "Form 10-" not in text[start:end]:
            yield start, " ".join(text[start:end].split())
        elif kind == "prose" and end - start <= _LONGEST_RUN_IN and _is_run_in(text, start, end):
            yield start, " ".join(text[start : end - 1].split())


def _is_run_in(text: str, start: int, end: int) -> bool:
    """As in "Fuel Expense. Prices rose ...". After a space it may be a name that ends a speaker's turn."""
    title = text[start:end]
    return (
        text[start - 1 : start] != " "
        and title[-1] == "."
        and title[0].isupper()
        and ":" not in title
        and is_title(title)
        and not has_verb(title)
    )
