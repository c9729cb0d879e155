"""Where the prose sentences of a text lie. The text is never changed, so offsets are the caller's own."""

import re
from collections.abc import Iterator

from causemine.text.flattened import SUSPECT, Piece, part
from causemine.text.lines import BULLETS, LIST_MARKER, stretches
from causemine.text.stops import cut_at_stops
from causemine.text.titles import is_claim, is_layout
from causemine.text.words import LETTER, MINOR_WORDS, is_title

_ONE_SENTENCE = re.compile(rf"[A-Z](?![.)])(?:[^.!?…:\r\n\f\u2029{BULLETS}]++|(?<=\d)\.(?=\d))*+[.!?]")
_AFTER_MARKER = re.compile(rf"(?:[{BULLETS}]|(?<!\S)[-*+–—·][ \t])[ \t]*\Z")
_LOWER_CASE_WORD = re.compile(r"\s([a-z]++)\s")
_MOST_STACKED_HEADINGS = 3  # more titles in a row are a list of headlines, and each is a sentence


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each prose sentence, leaving out headings, tables and list markers."""
    if _ONE_SENTENCE.fullmatch(text) and not SUSPECT.search(text):  # most rows of a table
        return [(0, len(text))]
    return [(start, end) for kind, start, end in label_pieces(text) if kind == "prose"]


def label_pieces(text: str) -> Iterator[Piece]:
    """Yield the text's sentences, headings and table rows in order. A heading that makes a claim is also a sentence."""
    for kind, start, end in _with_headings(text):
        yield kind, start, end
        if kind == "heading" and is_claim(text[start:end]):
            yield "prose", start, end


def _with_headings(text: str) -> Iterator[Piece]:
    titles: list[Piece] = []  # headings, if prose or a table follows
    has_titles = not text.isupper()  # where all is in capitals, they mark nothing
    for piece in _pieces(text):
        kind, start, end = piece
        if kind == "prose" and has_titles and _may_be_heading(text, start, end):
            titles.append(piece)
            continue
        if titles:
            heads_prose = len(titles) <= _MOST_STACKED_HEADINGS and (kind != "prose" or text[end - 1] in '.:"”)')
            if heads_prose or (kind == "table" and len(titles) <= 4 * _MOST_STACKED_HEADINGS):
                # Above a table, the titles after the first are the heads of its columns.
                titles = [
                    (
                        "table" if kind == "table" and number and not is_claim(text[left:right]) else "heading",
                        left,
                        right,
                    )
                    for number, (_, left, right) in enumerate(titles)
                ]
            yield from titles
            titles = []
        yield piece
    yield from titles


def _pieces(text: str) -> Iterator[Piece]:
    has_lines = "\n" in text or "\r" in text or "\f" in text or "\u2029" in text
    blocks = stretches(text) if has_lines else [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    for block_start, block_end in blocks:
        if marker := LIST_MARKER.match(text, block_start, block_end):
            block_start = marker.end()
        elif has_lines and text[block_end - 1] not in ".!?:" and is_layout(text[block_start:block_end]):
            yield "layout", block_start, block_end
            continue
        for start, end in cut_at_stops(text, block_start, block_end):
            if SUSPECT.search(text, start, end):
                for piece in part(text, start, end):
                    if piece[0] == "table" or LETTER.search(text, piece[1], piece[2]):
                        yield piece
            elif LETTER.search(text, start, end):
                yield "prose", start, end


def _may_be_heading(text: str, start: int, end: int) -> bool:
    if text[end - 1] in ".!?:;,":
        return False
    word = _LOWER_CASE_WORD.search(text, start, end)
    if word and word[1] not in MINOR_WORDS:
        return False
    is_item = _AFTER_MARKER.search(text, max(0, start - 12), start)
    return not is_item and is_title(text[start:end])
