"""What "This", "The increase" and a leading "As a result" refer to. Where nothing fits, the argument stays as it is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from causemine.records import Relation, Sentence, Span

_CAUSE_BEHIND = re.compile(
    r"(?:as an? (?:\w+ )?(?:result|consequence)|therefore|consequently|thus|hence|accordingly|so|as such)", re.I
)
_BARE = re.compile(r"(?:all of )?(?:this|that|it|these factors)", re.I)
_CHANGE = re.compile(r"(?:the|this) (?:increase|decrease)", re.I)


def resolve_pointers(text: str, sentence: Sentence, earlier: Sequence[Sentence]) -> Sentence:
    """`earlier` is nearest first."""
    return replace(sentence, relations=tuple(_resolved(each, earlier) for each in sentence.relations or ()))


def _resolved(relation: Relation, earlier: Sequence[Sentence]) -> Relation:
    words = earlier[0].text.rstrip(".!")
    statement = Span(earlier[0].start, earlier[0].start + len(words), words)
    if not relation.causes and relation.cue and _CAUSE_BEHIND.fullmatch(relation.cue.text):
        return replace(relation, causes=(statement,))
    causes, effects = (
        tuple(replace(statement, via=s) if _BARE.fullmatch(s.text) or _CHANGE.fullmatch(s.text) else s for s in spans)
        for spans in (relation.causes, relation.effects)
    )
    return replace(relation, causes=causes, effects=effects)
