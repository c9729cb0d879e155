"""List items as the causes or effects of the sentence that introduces them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from causemine.records import Relation, Sentence, Span

_MARKER = re.compile(
    r"(?:[•◦▪▫■□●○‣⁃·∙➢➤►✓\uf0a7\uf0b7]|(?<!\S)(?:[-–—*+o]|\(?(?:\d\d?|[a-zA-Z]|[ivx]{2,4})[.)]))\s*\Z"
)
_PLACEHOLDER = re.compile(
    r"\b(?:following|below|as follows|factors|reasons|things|items|ways|causes|effects|consequences|risks)\b", re.I
)
_FILLER = re.compile(
    r"(?:\W|\b(?:the|following|including|include|as|follows|among|other|others|things|but|not|limited|to)\b)*", re.I
)
_ITEM_END = re.compile(r"[\s.,;:]*(?:[,;]\s*(?:and/or|and|or))?\Z")
_MAX_ITEM_SENTENCES = 8


def attach_bullets(text: str, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yield every sentence in order, holding back a lead-in and its list until the list ends."""
    held: list[Sentence] = []
    items: list[Sentence] = []
    style, since_item = "", 0
    for sentence in sentences:
        if held:
            gap = text[held[-1].end : sentence.start]
            marker = _marker_style(gap)
            if marker and (not items or marker == style) and sentence.heading == held[0].heading:
                items.append(sentence)
                style, since_item = marker, 0
            elif items and since_item < _MAX_ITEM_SENTENCES and (marker or "\n" not in gap):
                since_item += not marker  # the rest of an item, or an item of an inner list
            else:
                yield from _released(held, items)
                held, items = [], []
        if held or (sentence.relations and sentence.text.endswith(":")):
            held.append(sentence)
        else:
            yield sentence
    if held:
        yield from _released(held, items)


def _marker_style(gap: str) -> str:
    """The bullet that ends `gap`, written alike for all the items of one list; empty if there is none."""
    marker = _MARKER.search(gap[-24:])
    if not marker:
        return ""
    return re.sub(r"[a-zA-Z]+", "a", re.sub(r"\d+", "1", marker[0].strip()))


def _released(held: list[Sentence], items: list[Sentence]) -> list[Sentence]:
    lead_in, *rest = held
    if not items:
        return held
    spans = tuple(map(_item_span, items))
    relations = tuple(_with_items(lead_in, relation, spans) for relation in lead_in.relations or ())
    return [replace(lead_in, relations=relations), *rest]


def _item_span(item: Sentence) -> Span:
    tail = max(len(item.text) - 16, 1)
    ending = _ITEM_END.search(item.text, tail)
    words = item.text[: ending.start()] if ending else item.text
    return Span(item.start, item.start + len(words), words)


def _with_items(lead_in: Sentence, relation: Relation, items: tuple[Span, ...]) -> Relation:
    """The items take the place of a placeholder ("the following factors"), or of the argument that the cue awaits."""
    awaits = relation.cue is not None and _FILLER.fullmatch(lead_in.text, relation.cue.end - lead_in.start)
    if causes := _filled(relation.causes, items, bool(awaits)):
        return replace(relation, causes=causes)
    if effects := _filled(relation.effects, items, bool(awaits)):
        return replace(relation, effects=effects)
    return relation


def _filled(spans: tuple[Span, ...], items: tuple[Span, ...], awaited: bool) -> tuple[Span, ...]:
    if not spans:
        return items if awaited else ()
    for index, span in enumerate(spans):
        if _PLACEHOLDER.search(span.text) and len(span.text.split()) <= 8:
            return (*spans[:index], *(replace(item, via=span) for item in items), *spans[index + 1 :])
    return ()
