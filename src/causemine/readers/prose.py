"""From a format's paragraphs to a Document: clean text, with the page and heading of each part."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from causemine.records import Mark
from causemine.text.flattened import SUSPECT, is_statement, is_table_row
from causemine.text.lines import BULLETS, LIST_MARKER, stretches
from causemine.text.titles import is_claim, is_label
from causemine.text.words import LETTER, ends_with_stop, explains, has_verb, is_title, is_unfinished

Role = Literal["body", "heading", "item", "cell"]

LINE_BREAK = "\u2028"
_REPAIRS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_DEBRIS = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\u2060\ufeff\ufffe\uffffﬀ-ﬆ]")
_DIGITS = re.compile(r"\d+")
_MOST_CELLS = 60  # a row with more paragraphs lays out a page
_LONGEST_HEADING = 200
_LONGEST_RUNNING_HEADER = 120


@dataclass(slots=True)
class Block:
    """A paragraph, or with no text a table's figures. `turns` lists where in `text` later pages begin."""

    text: str
    role: Role = "body"
    page: int | None = None
    turns: list[tuple[int, int | None]] = field(default_factory=list)

    def extend(self, other: "Block", joint: str = " ") -> None:
        offset = len(self.text) + len(joint)
        self.turns += [(offset + start, page) for start, page in [(0, other.page), *other.turns]]
        self.text += joint + other.text


def clean(text: str) -> str:
    if not text.isascii() or not text.isprintable():
        text = _DEBRIS.sub(lambda match: _REPAIRS.get(match[0], ""), text)
    return " ".join(text.split())


def paragraphs(raw: str) -> list[str]:
    """Clean a paragraph, and cut it at those of its forced line breaks that are not hard wraps."""
    if LINE_BREAK not in raw:
        return [text] if (text := clean(raw)) else []
    text = "\n".join(map(clean, raw.split(LINE_BREAK)))
    return [clean(text[start:end]) for start, end in stretches(text)]


def running_key(text: str) -> str:
    """What a page's header or footer has in common with the other pages'."""
    return _DIGITS.sub("#", text)


def without_running_headers(blocks: list[Block]) -> list[Block]:
    """Drop the short paragraphs that repeat at the top or bottom of pages."""
    edges = [
        number
        for number, block in enumerate(blocks)
        if 0 < len(block.text) <= _LONGEST_RUNNING_HEADER
        and not (ends_with_stop(block.text) and not is_title(block.text))
        and (number < 2 or number + 2 >= len(blocks) or blocks[number - 2].page != blocks[number + 2].page)
    ]
    pages = Counter(key for key, _ in {(running_key(blocks[number].text), blocks[number].page) for number in edges})
    running = {number for number in edges if pages[running_key(blocks[number].text)] >= 3}
    return [block for number, block in enumerate(blocks) if number not in running]


def prose_cells(blocks: list[Block], first: int) -> None:
    """Empty the cells of the table row `blocks[first:]`, unless they hold prose or a list item."""
    if not 1 < len(blocks) - first <= _MOST_CELLS or LIST_MARKER.fullmatch(blocks[first].text + " "):
        return
    cells = [block for block in blocks[first:] if block.role == "cell" and block.text]
    has_figures = any(not LETTER.search(cell.text) for cell in cells)
    for cell in cells:
        if cell.text[0] not in BULLETS and not _is_prose(cell.text) and (has_figures or is_label(cell.text)):
            cell.text = ""


def _is_prose(text: str) -> bool:
    return is_statement(text) or explains(text) or (is_claim(text) if is_title(text) else text[-1] in ".!?:")


def assemble(blocks: list[Block], *, guess_headings: bool = False) -> tuple[str, tuple[Mark, ...]]:
    """Join paragraphs with blank lines. Headings go into the marks, and into the text only if they state something."""
    blocks = list(_rejoined(_with_items(blocks)))
    guess_headings = guess_headings or sum(block.role == "heading" for block in blocks) < 2
    only_headings = all(block.role == "heading" for block in blocks)
    parts: list[str] = []
    marks = [Mark(0, None, None)]
    size, heading, previous = 0, None, "body"
    for block, following in pairwise([*blocks, Block("")]):
        text = block.text
        if block.role == "heading" or (guess_headings and _looks_like_heading(block, following)):
            if len(text) <= _LONGEST_HEADING and not (ends_with_stop(text) and not is_title(text)):
                heading = text
            if not _states_something(text) and (block.role == "heading" or is_title(text)) and not only_headings:
                continue
        joint = "" if not parts else "\n" if block.role == "item" and previous != "heading" else "\n\n"
        prefix = joint + "• " * (block.role == "item")
        for start, page in [(0, block.page), *block.turns]:
            if marks[-1][1:] != (page, heading):
                marks.append(Mark(size + (len(prefix) + start if start else len(joint)), page, heading))
        parts += [prefix, text]
        size += len(prefix) + len(text)
        previous = block.role
    return "".join(parts), tuple(marks[1:])


def _with_items(blocks: list[Block]) -> Iterator[Block]:
    """Turn typed bullets and numbers into list items, and drop table rows and stray figures."""
    bullet_above = False
    for block, following in pairwise([*blocks, Block("end")]):
        if not block.text or (not following.text and block.role != "heading" and _is_row_label(block.text)):
            continue
        marker = LIST_MARKER.match(block.text + " ")
        if marker and block.role != "heading":
            block.text = block.text[marker.end() :]
            block.turns = [(max(0, start - marker.end()), page) for start, page in block.turns]
        if (marker or bullet_above) and block.role != "heading":
            block.role = "item"
        bullet_above = bool(marker) and not block.text  # in a cell of its own, as filings lay out their lists
        if LETTER.search(block.text) and (block.role != "body" or not _is_figures(block.text)):
            yield block


def _is_row_label(text: str) -> bool:
    if is_title(text):
        return not is_claim(text)
    is_lead_in = "follow" in text or is_unfinished(text) or has_verb(text)
    return text[-1] == ":" and len(text) < 100 and not is_lead_in


def _is_figures(text: str) -> bool:
    return not ends_with_stop(text) and ". " not in text and bool(SUSPECT.search(text)) and is_table_row(text)


def _rejoined(blocks: Iterator[Block]) -> Iterator[Block]:
    """Mend sentences that a page break, or a paragraph mark at each line's end, has cut in two."""
    held = next(blocks, None)
    if held is None:
        return
    for block in blocks:
        if (
            held.role in ("body", "item")
            and block.role == "body"
            and len(held.text) < 20_000
            and _continues(held, block)
        ):
            held.extend(block)
        else:
            yield held
            held = block
    yield held


def _continues(held: Block, block: Block) -> bool:
    if held.text.endswith(":"):  # "... the probable cause to be:"
        return is_unfinished(held.text) and ends_with_stop(block.text) and held.role == "body"
    if ends_with_stop(held.text) or held.text.endswith(";") or is_title(held.text):
        return False
    if block.text.split(None, 1)[0].islower():
        is_prose = not held.text[0].islower() and (ends_with_stop(block.text) or len(block.text) > 50)
        return is_prose or is_unfinished(held.text)
    return is_unfinished(held.text) and held.role == "body" and not is_title(block.text)


def _looks_like_heading(block: Block, following: Block) -> bool:
    text = block.text
    if block.role != "body" or text[-1] in ".:;,!" or text[0] == "(" or ": " in text or len(text) > _LONGEST_HEADING:
        return False
    heads_prose = len(following.text) > 30 and (ends_with_stop(following.text) or following.text[-1] == ":")
    return heads_prose and (is_title(text) or (len(text.split()) <= 5 and text[0].isupper()))


def _states_something(heading: str) -> bool:
    """A news headline or a risk factor's caption is a claim; "Causes of Delay" is not."""
    return is_claim(heading) or (not is_title(heading) and (len(heading.split()) >= 5 or ends_with_stop(heading)))
