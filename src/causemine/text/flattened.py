"""Part prose from the tables, headings and page furniture that text extraction has stuck to it."""

import re
from collections.abc import Iterator
from typing import Literal

from causemine.text.lines import first_word
from causemine.text.words import JOINERS, OPENERS, ends_with_stop, has_verb, is_title, is_unfinished, unshouted

Kind = Literal["prose", "heading", "table", "layout"]
Piece = tuple[Kind, int, int]

# Cheap to search for, and present wherever there is anything to part.
SUSPECT = re.compile(
    r"""[A-Z0-9](?:
        (?<=[a-z)0-9:%][A-Z]) | (?<=[A-Z]{4})[a-z]{2}
      | (?<=[0-9]) (?: [%)¢]*+ [\s$(|][\s$(|%—–-]{0,80}+ \d | [%)]\d | ,\d{4} | \.\d{1,9}+\.\d )
      | (?<=[a-z0-9]\ [TOWDI])(?:he|ur|e|uring|n)[ ]
      | able\ of\ Contents | ABLE\ OF\ CONTENTS | orm\ 10- | (?<=P)age\ \d
    )""",
    re.VERBOSE,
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
# As in "12 (40%) Asian patients", "5 - 10 Hz", "10(6) U" or "June 30 2019".
_IN_PROSE = re.compile(r"[$\d.,%]++ ?(?:\([\d.]++ ?%?\)|[-–] ?[$\d.,%]++|(?<!\d{3} )(?:19|20)\d\d)\)?\s*")
_RUN_TOGETHER = re.compile(r",\d{4}|\d[%)$]\(?\d|\.\d+\.\d+%|^(?:20\d\d){2}")
_JOINT = re.compile(r"(?:(?<=[a-z)\d])(?=[A-Z][a-z]|A |[A-Z]{2,} [a-z])|(?<=[A-Z]{3})(?=[A-Z][a-z]))")
_HEADING_END = re.compile(
    r"(?:[a-z]{4}s|ion|ment|ue|nse|ity|[a-z]{3}ing|nce|ome|view|ary|gin|ook|isk|[ T]ax|onal|wth|[a-z]{3}ic|[A-Z]{5})$"
)
_SPACED_JOINT = re.compile(r"(?<=[a-z\d] )(?:The|Our|We|During|In) (?:[a-z\d]|Company)")
_WORD_END = re.compile(r"(?:[a-z]{4}| 20\d\d)$")
_LEAD_IN_END = re.compile(r":\s*+")
_COLUMN_HEADS = re.compile(r" ?(?:\((?:in|dollars) |(?:Years?|(?:Three|Six|Nine|Twelve) Months) Ended|Increase ?[(%])")
_LONGEST_HEADING = 200


def part(text: str, start: int, end: int) -> Iterator[Piece]:
    """Yield the headings, table rows and prose in what punctuation alone takes for one sentence."""
    in_table = False
    for left, right in _row_ends(text, start, end):
        yield from _before_figures(text, start, left, right, first=not in_table, last=right == end)
        start, in_table = right, True
    if start < end:
        rest = text[start:end]
        if in_table and not (ends_with_stop(rest) or rest.endswith(":") or is_statement(rest)):
            yield "table", start, end
        else:
            yield from _peel(text, start, end)


def is_table_row(text: str) -> bool:
    return not any(kind == "prose" for kind, _, _ in part(text, 0, len(text)))


def _row_ends(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Find the runs of figures that end a table's rows. No sentence flows through one."""
    runs, evidence = [], 0
    for match in _FIGURES.finditer(text, start, end):
        figures, (left, right) = match[0], match.span()
        count = len(_NUMBER.findall(figures))
        glued = bool(_RUN_TOGETHER.search(figures))
        if count < 2 and not glued:
            continue
        label, following = text[max(start, left - 40) : left].rstrip(), text[right : min(right + 2, end)]
        flows_on = following[:1] in (".", ",", ";") or (following.islower() and figures.rstrip(" ")[-1] != "\n")
        if flows_on and (count < 6 or _lower_case_words(label) >= 3):
            continue
        is_object = label.rpartition(" ")[2] in JOINERS or (is_unfinished(label) and right < end)
        if count <= 3 and not glued and (is_object or _IN_PROSE.fullmatch(figures)):
            continue
        runs.append((left, right - (figures[-1] == "(")))
        evidence += 2 if glued or count >= 3 or right == end else len(following) == 2 and following.isalpha()
    return runs if evidence >= 2 else []


def _before_figures(text: str, start: int, left: int, right: int, *, first: bool, last: bool) -> Iterator[Piece]:
    """A row's label is dropped with its figures, but a statement that leads into the table is not."""
    label = text[start:left].rstrip()
    colon = _LEAD_IN_END.search(label)
    if colon and first and (len(label[: colon.start()].split()) >= 6 or has_verb(label[: colon.start()])):
        yield from _peel(text, start, start + colon.start() + 1)
        start += colon.end()
        label = label[colon.end() :]
        first = False
    if is_statement(label) or (first and not last and _lower_case_words(label) >= 6 and not _JOINT.search(label)):
        yield from _peel(text, start, start + len(text[start:right].rstrip() if last else label))
        return
    if first and (heads := _COLUMN_HEADS.search(label, 0, _LONGEST_HEADING)) and is_title(label[: heads.start()]):
        for _, title_start, title_end in _peel(text, start, start + heads.start()):
            yield "heading", title_start, title_end
        start += heads.start()
    yield "table", start, right


def _lower_case_words(text: str) -> int:
    return sum(map(str.islower, text.split()))


def is_statement(text: str) -> bool:
    """Whether text with no full stop is prose, and not a row's label or the heads of columns."""
    text = unshouted(text)
    lower = _lower_case_words(text)
    if len(_JOINT.findall(text[:2000])) > 2 and lower < 40:
        return False
    return lower >= 25 or (lower >= 2 and has_verb(text)) or (lower >= 4 and " due to " in text)


def _peel(text: str, start: int, end: int) -> Iterator[Piece]:
    """Take page furniture and glued headings ("Fuel ExpenseFuel expense rose ...") off a sentence's front."""
    while start < end:
        if furniture := _FURNITURE.match(text, start, end):
            start = furniture.end()
        elif joint := _heading_end(text, start, end):
            is_heading = is_title(text[start:joint]) and not has_verb(text[start:joint])
            yield "heading" if is_heading else "prose", start, joint - (text[joint - 1] == " ")
            start = joint
        else:
            yield "prose", start, end
            return


def _heading_end(text: str, start: int, end: int) -> int | None:
    """Names such as "WestJet", "SkyMiles" and "LogMeIn" have joints too, so the words on both sides decide."""
    for joint in _JOINT.finditer(text, start + 3, min(end, start + _LONGEST_HEADING)):
        heading, word = text[start : joint.start()], first_word(text, joint.start())
        words, titled = heading.split(), is_title(heading)
        if word in OPENERS and not heading.endswith("Linked"):
            ends_in_word = len(heading) > 4 and bool(_WORD_END.search(heading[-5:]))
            if (
                (titled and len(words) > 1)
                or (len(word) > 1 and ends_in_word)
                or (titled and word in ("The", "Our", "We"))
            ):
                return joint.start()
        elif titled and ((len(word) > 3 and word in words) or (len(heading) > 7 and _HEADING_END.search(heading))):
            return joint.start()
    if spaced := _SPACED_JOINT.search(text, start, min(end, start + _LONGEST_HEADING)):
        heading = text[start : spaced.start() - 1]
        ends_well = _HEADING_END.search(heading) or heading[-4:].isdigit()
        if ends_well and is_title(heading) and first_word(heading) not in OPENERS:
            return spaced.start()
    return None
