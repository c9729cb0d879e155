"""What "This", "The increase" and a leading "As a result" refer to. Where nothing fits, the argument stays as it is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from causemine.records import Relation, Sentence, Span
from causemine.text.bullets import marker_style
from causemine.text.changes import find_change, is_change
from causemine.text.clauses import part_of, statement
from causemine.text.lines import LIST_MARKER
from causemine.text.words import has_verb

_FLAGS = re.IGNORECASE | re.VERBOSE
_CAUSE_BEHIND = re.compile(
    r"""therefore|consequently|thus|hence|accordingly|so|as\s+such|(?:th(?:at|is)(?:['’]s|\s+is|\s+was)\s+)?why
    |(?:as\s+an?\s+(?:\w+\s+)?|the\s+|in\s+)?(?:result|consequence)(?:\s+(?:is|was))?|for\s+th\w+\s+(?:\w+\s+)*reasons?""",
    _FLAGS,
)
_EFFECT_BEHIND = re.compile(
    r"(?:the\s+)?(?:reason|cause|factor|driver|explanation)s?(?:\s+(?:is|was|are|were))?", _FLAGS
)
_STATEMENT = re.compile(
    r"""(?:all\s+(?:of\s+)?)?(?:this|that|which)(?:\s+in\s+turn)?|doing\s+(?:so|this|that)
    |(?:this|that)\s+(?:situation|event|development|move|decision|action|step|trend|fact|problem|incident|outcome)
    |(?:(?:any|all|each|both)\s+of\s+)?(?:these|those|such)\s+(?:two\s+|three\s+)?(?:(?P<causes>factors|reasons|causes)
        |events|developments|conditions|circumstances|actions|efforts|steps|measures|trends|problems|issues)""",
    _FLAGS,
)
# What comes before a pointer holds a clause of its own, which is then the likelier referent.
_OWN_CLAUSE = re.compile(
    r"""[;:—]|\w.*\b(?:and|but|so|because|since|as|while|which)\b|\b(?:if|when|unless|although|though)\b
    |\b(?:\w+ed|is|are|was|were|rose|fell|grew)\b(?!\s+(?:above|earlier)).*,""",
    _FLAGS | re.DOTALL,
)
_LONGEST_OPENING = 60
_LONGEST_REFERENT = 2000  # a longer run-on says too many things to be what a pointer means
_SUBJECT = re.compile(
    r"(?!(?:It|There|This|That|He|She|I|We|You|They|If|When|In|On|At)\b)"
    r"((?:[\w’'-]+\s+){0,5}?[\w’'-]+)\s+(?:is|has|can)\s"
)
_PAST = re.compile(r"\b(?:\w\w+ed|was|were|had|rose|fell|grew|hit|struck|broke|burst|came|went|began|took|cut|lost)\b")
_ITEM_START = re.compile(rf"(?m)^\s*{LIST_MARKER.pattern}\Z")
_LOWER_CASE_WORD = re.compile(r"\s[a-z]{2}")
_ONE_MORE = re.compile(r"\b(?:also|offset)\b|^(?:First|Second|Third|Finally|In addition)\b")
_LEFT_OUT = re.compile(r"[^\W\d_]{4}|\d{3}")  # between two sentences, this is a heading or a table


def resolve_pointers(text: str, sentence: Sentence, earlier: Iterable[Sentence]) -> Sentence:
    """`earlier` is nearest first."""
    relations = sentence.relations or ()
    if not any(map(_may_point_back, relations)) or not (within_reach := _within_reach(text, sentence, earlier)):
        return sentence
    return replace(sentence, relations=tuple(_resolved(relation, sentence, within_reach) for relation in relations))


def _may_point_back(relation: Relation) -> bool:
    spans = relation.causes + relation.effects
    return not (relation.causes and relation.effects) or any(
        span.text.lower() == "it" or _STATEMENT.fullmatch(span.text) or is_change(span.text) for span in spans
    )


def _within_reach(text: str, sentence: Sentence, earlier: Iterable[Sentence]) -> list[Sentence]:
    """The statements that run up to `sentence` with no heading, table, question or end of a list between."""
    reached: list[Sentence] = []
    following = sentence
    for previous in earlier:
        gap = text[previous.end : following.start]
        is_item = _ITEM_START.search(text, max(previous.start - 12, 0), previous.start)
        if previous.heading != sentence.heading or _LEFT_OUT.search(gap) or previous.text.endswith(("?", ":")):
            break
        if len(previous.text) > _LONGEST_REFERENT:
            break
        if marker_style(gap) or (is_item and "\n" in gap) or (reached and gap.count("\n") > 1):
            break
        if _LOWER_CASE_WORD.search(previous.text) or has_verb(previous.text):
            reached.append(previous)
        elif not any(map(str.isdigit, previous.text)):
            break  # a run-in heading; with figures it is a citation, which is passed over
        following = previous
    return reached


def _resolved(relation: Relation, sentence: Sentence, earlier: Sequence[Sentence]) -> Relation:
    cue = relation.cue

    def referents(span: Span, is_cause: bool) -> tuple[Span, ...]:
        found = _referents(span.text, is_cause, sentence, earlier) if _opens(sentence, span, cue) else ()
        return tuple(replace(referent, via=span) for referent in found) or (span,)

    causes = tuple(referent for span in relation.causes for referent in referents(span, True))
    effects = tuple(referent for span in relation.effects for referent in referents(span, False))
    if cue and _opens(sentence, cue, None):
        if not causes and _CAUSE_BEHIND.fullmatch(cue.text):
            causes = (statement(earlier[0]),)
        elif causes and not effects and (_EFFECT_BEHIND.fullmatch(cue.text) or _is_fragment(sentence, relation)):
            effects = _explained(earlier[0])
    if any(cause.start < effect.end and effect.start < cause.end for cause in causes for effect in effects):
        return relation  # two pointers, and only one thing for them to mean
    return replace(relation, causes=causes, effects=effects)


def _opens(sentence: Sentence, span: Span, cue: Span | None) -> bool:
    """Whether the span is in the sentence's first clause. A list's items are not in the sentence at all."""
    if span.start >= sentence.end or span.start - sentence.start > _LONGEST_OPENING:
        return False
    before = sentence.text[: span.start - sentence.start]
    return not _OWN_CLAUSE.search(before.replace(cue.text, "", 1) if cue else before)


def _is_fragment(sentence: Sentence, relation: Relation) -> bool:
    """As "Partly offset by lower rent.": a cue and its causes, and no more."""
    cue = relation.cue
    return cue is not None and cue.start - sentence.start < 12 and relation.causes[-1].end >= sentence.end - 1


def _explained(previous: Sentence) -> tuple[Span, ...]:
    """What one more cause explains: the effect that the previous sentence began to explain, or else all of it."""
    first = next(iter(previous.relations or ()), None)
    if first and first.cue and first.effects and first.effects[0].start < first.cue.start:
        return tuple(replace(effect, via=None) for effect in first.effects)
    return (statement(previous),)


def _referents(pointer: str, is_cause: bool, sentence: Sentence, earlier: Sequence[Sentence]) -> Sequence[Span]:
    previous = earlier[0]
    relations = previous.relations or ()
    if is_change(pointer):
        change = find_change(pointer, earlier)
        return [change] if change else []
    summary = _STATEMENT.fullmatch(pointer)
    if not summary and pointer.lower() != "it":
        return []
    alike = [span for relation in relations for span in (relation.causes if is_cause else relation.effects)]
    if _ONE_MORE.search(sentence.text) and (pointed := [span for span in alike if span.via]):
        return pointed[:1]  # "This led to X. This also led to Y."
    if not summary:
        return _it(previous, alike) if pointer == "It" else []
    if summary["causes"] and (listed := [relation.causes for relation in relations if len(relation.causes) > 1]):
        return listed[0]
    if not is_cause and _ONE_MORE.search(sentence.text):
        return _explained(previous)
    return [statement(previous)]


def _it(previous: Sentence, alike: list[Span]) -> list[Span]:
    """The subject of a sentence that describes a thing, or the whole of one that reports an event."""
    whole = statement(previous)
    if subjects := [span for span in alike if (span.via or span).start == whole.start]:
        return subjects[:1]
    if subject := _SUBJECT.match(whole.text):
        is_event = _PAST.match(whole.text, subject.end())  # "The port has closed."
        return [whole if is_event else part_of(previous, whole.start, whole.start + subject.end(1))]
    return [whole] if _PAST.search(whole.text[:_LONGEST_OPENING].partition(",")[0]) else []
