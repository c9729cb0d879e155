"""Which clause "The increase" or "This decline" refers to."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from causemine.records import Sentence, Span
from causemine.text.clauses import part_of, statement

_UP = r"""increas(?:e[sd]?|ing)|r[io]ses?|risen|rising|gr[eo]w(?:s|n|th|ing)?|gain(?:s|ed)?|jump(?:s|ed)?|surge[sd]?
    |climb(?:s|ed)?|soar(?:s|ed)?|spike[sd]?|expan(?:ded|sions?)|doubled|tripled|rall(?:y|ied)|upticks?|higher|up"""
_DOWN = r"""decreas(?:e[sd]?|ing)|declin(?:e[sd]?|ing)|f[ae]ll(?:s|en|ing)?|drop(?:s|ped)?|reduc(?:ed|tions?)|shr[aiu]nk
    |plunge[sd]?|slump(?:s|ed)?|slid|slipped|dip(?:s|ped)?|s[au]nk|tumbled|halved|slow(?:ed|downs?)|contraction
    |collapse[sd]?|lower|down"""
# A fall in costs is an improvement, so these have no direction.
_EITHER = (
    r"improve(?:d|ments?)|deteriorat(?:ed|ion)|change[sd]?|movements?|variances?|shift(?:s|ed)?|(?:un)?favou?rable"
)
_FLAGS = re.IGNORECASE | re.VERBOSE
_CHANGE = re.compile(rf"\b(?:(?P<up>{_UP})|(?P<down>{_DOWN})|(?P<either>{_EITHER}))\b(?!-)", _FLAGS)
_POINTER = re.compile(
    rf"""(?:(?:most|much|part|some|all)\s+of\s+)?(?:the|this|that|these|those|such)\s+
    (?:(?:year-over-year|overall|net|sharp|significant|slight|large|remaining|[$€£]?[\d.,]+%?|million|billion)\s+){{0,3}}
    (?:{_UP}|{_DOWN}|{_EITHER})
    (?:\s+(?:in|for|during)\s+(?:fiscal\s+)?(?:\d{{4}}|the\s+(?:quarter|year|period)))?""",
    _FLAGS,
)
_COMPARISON = re.compile(
    r"\d.{0,200}\b(?:compared\s+(?:to|with)|versus|vs|against)\b.{0,80}\d|\d.{0,99}respectively", re.S
)
_EXPLAINS = re.compile(r"(?:The|This|These)\s+\w+\s+(?:was|were|is|are)\s")
_CLAUSE_BREAK = re.compile(r";\s+|,?\s(?:while|whereas|but|although|though|and)\s+")


def is_change(pointer: str) -> bool:
    return bool(_POINTER.fullmatch(pointer))


def find_change(pointer: str, earlier: Sequence[Sentence]) -> Span | None:
    """The nearest clause that states a change in the pointer's direction."""
    wanted = _direction(pointer)
    for sentence in earlier[:1] if wanted == "either" else earlier:
        fitting = [span for span in _changes(sentence) if _fits(wanted, _direction((span.via or span).text))]
        if fitting and fitting[0].via:
            return fitting[0]
        if fitting:  # where several clauses fit, the pointer may mean any or all of them
            return part_of(sentence, fitting[0].start, fitting[-1].end)
        if sentence is earlier[0] and not _CHANGE.search(sentence.text) and _COMPARISON.search(sentence.text):
            return statement(sentence)  # "Revenue was $5 million, compared to $4 million."
    return None


def _direction(words: str) -> str | None:
    """By the first word that gives one: in "Sales fell as prices rose", sales are the subject."""
    found = [change.lastgroup for change in _CHANGE.finditer(words)]
    return next((direction for direction in found if direction != "either"), "either" if found else None)


def _fits(wanted: str | None, found: str | None) -> bool:
    return found is not None and (found == wanted or "either" in (wanted, found))


def _changes(sentence: Sentence) -> Iterator[Span]:
    """The changes that a sentence reports, as opposed to those that it gives as their causes."""
    relations = sentence.relations or ()
    causes = [cause for relation in relations for cause in relation.causes]
    effects = [
        effect
        for relation in relations
        for effect in relation.effects
        if _direction((effect.via or effect).text) and not any(_overlap(effect, cause) for cause in causes)
    ]
    yield from (effect for effect in effects if effect.via)
    if _EXPLAINS.match(sentence.text) and _POINTER.match(sentence.text):
        return  # it only points to a change itself
    for clause in _clauses(sentence):
        if stated := [effect for effect in effects if _overlap(effect.via or effect, clause)]:
            yield from sorted((effect for effect in stated if not effect.via), key=lambda effect: effect.start)
        elif (change := _CHANGE.search(clause.text)) and not any(
            cause.start <= clause.start + change.start() < cause.end for cause in causes
        ):
            yield clause


def _clauses(sentence: Sentence) -> Iterator[Span]:
    """Cut only between two changes: the "and" of "Sales and profit rose" joins no clauses."""
    whole = statement(sentence)
    changes = [change.start() for change in _CHANGE.finditer(whole.text)]
    start = 0
    for change, following in pairwise(changes):
        if cut := _CLAUSE_BREAK.search(whole.text, change, following):
            yield part_of(sentence, whole.start + start, whole.start + cut.start())
            start = cut.end()
    yield part_of(sentence, whole.start + start, whole.end)


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
