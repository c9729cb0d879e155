"""Part prose from the tables, headings and page furniture that text extraction has stuck to it."""

import re
from collections.abc import Iterator
from typing import Literal

from causemine.text.words import OPENERS, ends_with_stop, has_verb, is_title, is_unfinished

Kind = Literal["prose", "heading", "table"]
Piece = tuple[Kind, int, int]

# Cheap to search for, and present wherever there is anything to part.
SUSPECT = re.compile(
    r"[A-Z\d](?:(?<=[a-z)\d:%][A-Z])|(?<=[A-Z]{3})[a-z]{2}|(?<=\d)(?:[%)¢]*+[\s$(|]++[-—–]?\d|[%)]\d|,\d{4}|\.\d+\.\d)"
    r"|(?<=T)(?:able of Contents|ABLE OF CONTENTS)|(?<=F)orm 10-|(?<=P)age \d)"
)
_FURNITURE = re.compile(
    r"(?:\d{1,3}\s*+)?(?:Table of Contents|TABLE OF CONTENTS)\s*+(?![a-z])"
    r"|Page \d{1,4} of \d{1,4}\s*+(?![a-z])"
    r"|(?:[\w.,&]++ ){1,6}\| [\w |]{0,20}Form 10-[KQ] \| \d{1,3}\s*+"
    r"|(?:[A-Z\d][\w.,&]*+ ){1,7}Form 10-[KQ] \d{1,3}\s++(?=[A-Z])"
    r"|\d{1,3}(?=[A-Z][a-z]{3}|(?:The|Our|We|In|As|On|For|At) )"
    r"|\(\d\)\s*+(?=[A-Z])"
)
_FIGURES = re.compile(r"[$€£(]{0,2}[-−]?\d(?:[\d\s$€£%¢()|—–−-]|[.,](?=\d)|N/?[MA](?![a-z])|pts?(?![a-z])|bps)*+")
_NUMBER = re.compile(r"\d[\d.,/–-]*+|—")
_RUN_TOGETHER = re.compile(r",\d{4}|\d[%)$]\(?\d|\.\d+\.\d+%|^(?:20\d\d){2}")
_JOINT = re.compile(r"(?:(?<=[a-z)\d])(?=[A-Z][a-z]|A |[A-Z]{2,} [a-z])|(?<=[A-Z]{3})(?=[A-Z][a-z]))")
_HEADING_END = re.compile(r"(?:[a-z]{4}s|ion|ment|ue|nse|ity|[a-z]{3}ing|nce|ome|view|ary|gin|ook|isk|ax|[A-Z]{5})$")
_NEXT_WORDS = re.compile(r"([A-Za-z]+)[ ,]*(\w*)")
_LEAD_IN_END = re.compile(r":\s*+")
_COLUMN_HEADS = re.compile(r" ?(?:\((?:in|dollars) |(?:Years?|(?:Three|Six|Nine|Twelve) Months) Ended|Increase ?[(%])")
_LONGEST_HEADING = 200


def part(text: str, start: int, end: int) -> Iterator[Piece]:
    """Yield the headings, table rows and prose in what punctuation alone takes for one sentence."""
    in_table = False
    for row_end in _row_ends(text, start, end):
        yield from _before_figures(text, start, *row_end, first=not in_table)
        start, in_table = row_end[1], True
    if start < end:
        rest = text[start:end]
        if in_table and not (ends_with_stop(rest) or rest.endswith(":") or _is_statement(rest)):
            yield "table", start, end
        else:
            yield from _peel(text, start, end)


def is_table_row(text: str) -> bool:
    return not any(kind == "prose" for kind, _, _ in part(text, 0, len(text)))


def _row_ends(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Find runs of figures that no sentence flows through."""
    runs, certain = [], False
    for match in _FIGURES.finditer(text, start, end):
        figures, (left, right) = match[0], match.span()
        count = len(_NUMBER.findall(figures))
        glued = bool(_RUN_TOGETHER.search(figures))
        if count < 2 and not glued:
            continue
        following = text[right : min(right + 2, end)]
        flows_on = following.islower() and figures.rstrip(" ")[-1] != "\n"
        if (flows_on or following[:1] in tuple(".,;")) and not (
            count >= 6 and not is_unfinished(text[start:left][-20:].strip())
        ):
            continue
        label = text[max(start, left - 20) : left].rstrip()
        if count <= 3 and not glued and (is_unfinished(label) or _is_comparison(figures)):
            continue
        if following[:1].islower() and figures[-1] == "(":
            right -= 1
        runs.append((left, right))
        certain = certain or glued or count >= 3 or right == end
    return runs if certain or len(runs) > 1 else []


def _is_comparison(figures: str) -> bool:
    """As in "12 (40%) Asian patients", "5 - 10 Hz" or "June 30 2019"."""
    return bool(re.fullmatch(r"[$\d.,%]+ ?(?:\([\d.]+ ?%\)|[-–] ?[$\d.,%]+|(?<!\d{3} )(?:19|20)\d\d)\)?\s*", figures))


def _before_figures(text: str, start: int, left: int, right: int, *, first: bool) -> Iterator[Piece]:
    """A row's label is dropped with its figures, but a statement that leads into the table is not."""
    label = text[start:left].rstrip()
    colon = _LEAD_IN_END.search(label)
    if colon and first and (len(label[: colon.start()].split()) >= 6 or has_verb(label[: colon.start()])):
        yield from _peel(text, start, start + colon.start() + 1)
        start += colon.end()
        label = label[colon.end() :]
        first = False
    if _is_statement(label):
        yield from _peel(text, start, start + len(text[start:right].rstrip()))
        return
    if first and (heads := _COLUMN_HEADS.search(label, 0, _LONGEST_HEADING)) and is_title(label[: heads.start()]):
        for _, title_start, title_end in _peel(text, start, start + heads.start()):
            yield "heading", title_start, title_end
        start += heads.start()
    yield "table", start, right


def _is_statement(text: str) -> bool:
    lower = sum(word.islower() for word in text.split())
    if len(_JOINT.findall(text[:2000])) > 2 and lower < 40:
        return False
    return lower >= 25 or (lower >= 2 and has_verb(text)) or (lower >= 4 and " due to " in text)


def _peel(text: str, start: int, end: int) -> Iterator[Piece]:
    """Take page furniture and glued headings ("Fuel ExpenseFuel expense rose ...") off a sentence's front."""
    while start < end:
        if furniture := _FURNITURE.match(text, start, end):
            start = furniture.end()
        elif joint := _heading_end(text, start, end):
            yield "heading", start, joint
            start = joint
        else:
            yield "prose", start, end
            return


def _heading_end(text: str, start: int, end: int) -> int | None:
    for joint in _JOINT.finditer(text, start + 3, min(end, start + _LONGEST_HEADING)):
        heading = text[start : joint.start()]
        words = _NEXT_WORDS.match(text, joint.start(), min(end, joint.start() + 60))
        if not words:
            continue
        word, following = words.groups()
        # "LinkedIn revenue" and "SkyMiles members" are names.
        opens = word in OPENERS and (word != "In" or not following.islower() or following in ("the", "a", "addition"))
        if not is_title(heading):
            return (
                joint.start()
                if opens
                and len(word) > 1
                and heading[-4:].isalpha()
                and heading.rpartition(" ")[2].islower()
                and len(heading.split()) <= 8
                and not has_verb(heading)
                else None
            )
        if opens or (len(word) > 3 and word in heading.split()) or (_HEADING_END.search(heading) and len(heading) > 7):
            return joint.start()
    return None
