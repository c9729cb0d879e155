"""Keep the results that an analyst asked for."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b

from causemine.errors import UsageError
from causemine.records import STATUSES, Relation, Sentence, Span


def select(
    sentences: Iterable[Sentence],
    *,
    statuses: Collection[str] = (),
    cause: str | None = None,
    effect: str | None = None,
    unique: bool = False,
) -> Iterator[Sentence]:
    """The sentences with a matching cause-effect pair, cut down to those pairs. Lazy, but checks its arguments at once.

    `cause` and `effect` are regular expressions, sought anywhere in a span and in any letter case.
    `unique` keeps only the first of the sentences that say the same thing in the same words.
    """
    statuses = {status.lower() for status in ([statuses] if isinstance(statuses, str) else statuses)}
    if unknown := sorted(statuses - set(STATUSES)):
        raise UsageError(f"unknown status {unknown[0]!r}; choose from {', '.join(STATUSES)}")
    if statuses or cause or effect:
        sentences = _matching(sentences, statuses or STATUSES, _compiled("cause", cause), _compiled("effect", effect))
    return _first_of_each(sentences) if unique else iter(sentences)


def with_background(
    sentences: Iterable[Sentence], choose: Callable[[Iterable[Sentence]], Iterator[Sentence]]
) -> Iterator[Sentence]:
    """The findings that `choose` keeps, and, stripped of any finding, all sentences that may define an abbreviation.

    A graph shows none of the latter, but learns from them.
    """
    background: deque[Sentence] = deque()

    def findings() -> Iterator[Sentence]:
        for sentence in sentences:
            if "(" in sentence.text:  # as every definition has
                background.append(replace(sentence, relations=(), causal=False))
            if sentence.has_finding:
                yield sentence

    def merged(chosen: Iterator[Sentence]) -> Iterator[Sentence]:
        for sentence in chosen:
            while background:
                yield background.popleft()
            yield sentence
        yield from background

    return merged(choose(findings()))


def _compiled(role: str, pattern: str | None) -> re.Pattern[str] | None:
    try:
        return re.compile(pattern, re.IGNORECASE) if pattern else None
    except (re.error, OverflowError, RecursionError) as error:
        raise UsageError(
            f"the {role} pattern {pattern!r} is not a regular expression: {error}. "
            "To match a sign such as ( or + itself, put a backslash before it"
        ) from error


def _matching(
    sentences: Iterable[Sentence],
    statuses: Collection[str],
    cause: re.Pattern[str] | None,
    effect: re.Pattern[str] | None,
) -> Iterator[Sentence]:
    for sentence in sentences:
        kept = []
        for relation in sentence.relations or ():
            causes, effects = _spans_matching(relation.causes, cause), _spans_matching(relation.effects, effect)
            if relation.status in statuses and (causes or not cause) and (effects or not effect):
                kept.append(replace(relation, causes=causes, effects=effects))
        if kept:
            yield _with_only(sentence, tuple(kept))


def _spans_matching(spans: tuple[Span, ...], pattern: re.Pattern[str] | None) -> tuple[Span, ...]:
    if pattern is None:
        return spans
    return tuple(span for span in spans if pattern.search(" ".join(span.text.split())))


def _with_only(sentence: Sentence, relations: tuple[Relation, ...]) -> Sentence:
    if sentence.causal and all(relation.status == "denied" for relation in relations):
        # What is left only denies, so the chance that it is causal is the chance that the denial is misread.
        score = round(min(1 - max(relation.score for relation in relations), sentence.score or 0.0), 4)
        return replace(sentence, relations=relations, causal=False, score=score)
    return replace(sentence, relations=relations)


def _first_of_each(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    seen: set[bytes] = set()
    for sentence in sentences:
        # "The increase was due to prices" is a new finding wherever it points to a different increase.
        spans = [span.text for relation in sentence.relations or () for span in relation.causes + relation.effects]
        words = " ".join([sentence.text, *spans]).casefold().split()
        digest = blake2b(" ".join(words).encode(errors="replace"), digest_size=16).digest()
        if digest not in seen:
            seen.add(digest)
            yield sentence
