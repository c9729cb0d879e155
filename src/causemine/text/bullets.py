"""List items as the causes or effects of the sentence that introduces them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from causemine.records import Relation, Sentence, Span
from causemine.text.lines import BULLETS

# Texts to each one's score, counterfactual flag and relations.
Read = Callable[[Sequence[str]], Sequence[tuple[float, bool, tuple[Relation, ...] | None]]]

_MARKER = re.compile(rf"(?:[{BULLETS}]|(?<!\S)(?:[-*+–—·]|\(?(?:\d\d?|[A-Za-z]|[ivx]{{2,4}})[.)]))\s*\Z")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_PLACEHOLDER = re.compile(
    r"""(?:\S+\s+){0,3}?the\s+following\b(?!\s+(?:table|chart|day|week|month|quarter|year))
      | (?:\S+\s+){0,4}(?:factors|reasons|causes|things|items|ways|effects|consequences|problems|issues|risks)
        (?:\W+(?:\w+\s+)?below|\W+including.*|\W+such\s+as|\W+as\s+follows)?\W*\Z""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_NOTHING_MORE = re.compile(
    r"(?:\W|\b(?:the|following|as|follows|among|others?|things|including|but|not|limited|to)\b)*+", re.IGNORECASE
)
_ITEM_END = re.compile(r"(?:[,;]\s*(?:and/or|and|or)|[\s.,;:]*)\Z")
_MOST_SENTENCES_IN_ITEM = 8
_ITEM_WORDS_READ = 12


def attach_bullets(text: str, sentences: Iterable[Sentence], read: Read | None) -> Iterator[Sentence]:
    """Yield every sentence in order, holding back a lead-in and its list until the list ends."""
    held: list[Sentence] = []
    items: list[Sentence] = []
    style, since_item = "", 0
    for sentence in sentences:
        if held:
            gap = text[held[-1].end : sentence.start]
            marker = marker_style(gap)
            follows_on = bool(marker and _MARKER.match(gap.strip()))  # after a table, a marker is its footnote's
            is_item = (
                (marker == style and (follows_on or sentence.heading == held[-1].heading)) if items else follows_on
            )
            is_inside = bool(marker) or not (_BLANK_LINE.search(gap) or sentence.text.endswith(":"))
            if is_item:
                items.append(sentence)
                style, since_item = marker, 0
            elif items and is_inside and since_item < _MOST_SENTENCES_IN_ITEM:
                since_item += not marker  # the rest of an item, or an item of an inner list
            else:
                yield from _released(held, items, read)
                held, items = [], []
        if held or sentence.text.endswith(":"):
            held.append(sentence)
        else:
            yield sentence
    yield from _released(held, items, read)


def marker_style(before: str) -> str:
    """The list marker that `before` ends with, written alike for all the items of one list; empty if there is none."""
    marker = _MARKER.search(before, max(len(before) - 24, 0))
    return re.sub(r"[A-Za-z]+", "a", re.sub(r"\d+", "1", marker[0].strip())) if marker else ""


def _released(held: list[Sentence], items: list[Sentence], read: Read | None) -> list[Sentence]:
    if not items:
        return held
    lead_in, spans = held[0], tuple(map(_item_span, items))
    relations = tuple(_with_items(lead_in, relation, spans) for relation in lead_in.relations or ())
    if relations != lead_in.relations:
        lead_in = replace(lead_in, relations=relations)
    elif read:
        lead_in = _read_with_first_item(lead_in, spans, read)
    return [lead_in, *held[1:]]


def _item_span(item: Sentence) -> Span:
    ending = _ITEM_END.search(item.text, max(len(item.text) - 16, 1))
    words = item.text[: ending.start()] if ending else item.text
    return Span(item.start, item.start + len(words), words)


def _with_items(lead_in: Sentence, relation: Relation, items: tuple[Span, ...]) -> Relation:
    """The items take the place of a placeholder ("the following factors"), or of the argument that the cue awaits."""
    awaited = bool(relation.cue and _NOTHING_MORE.fullmatch(lead_in.text, relation.cue.end - lead_in.start))
    if causes := _filled(relation.causes, items, awaited):
        return replace(relation, causes=causes)
    if effects := _filled(relation.effects, items, awaited):
        return replace(relation, effects=effects)
    return relation


def _filled(spans: tuple[Span, ...], items: tuple[Span, ...], awaited: bool) -> tuple[Span, ...]:
    for index, span in enumerate(spans):
        if _PLACEHOLDER.match(span.text):
            return (*spans[:index], *(replace(item, via=span) for item in items), *spans[index + 1 :])
    return items if awaited and not spans else ()


def _read_with_first_item(lead_in: Sentence, items: tuple[Span, ...], read: Read) -> Sentence:
    """The lead-in as the model reads it when the first item follows in place of the colon."""
    first, *rest = items[0].text.split()[:_ITEM_WORDS_READ]
    joined = " ".join([lead_in.text[:-1], first.lower() if first.istitle() else first, *rest])
    [(score, _, relations)] = read([f"{joined}."])
    colon = lead_in.end - 1
    shifted = (relation.shifted(lead_in.start) for relation in relations or ())
    found = [spread for relation in shifted if (spread := _spread(relation, colon, items))]
    cue_starts = {relation.cue.start for relation in found if relation.cue}
    kept = [each for each in lead_in.relations or () if not (each.cue and each.cue.start in cue_starts)]
    # The score comes from whichever reading agrees with the relations.
    if _any_causal(kept + found) == lead_in.causal:
        return replace(lead_in, relations=(*kept, *found))
    if not lead_in.causal:
        return replace(lead_in, relations=(*kept, *found), causal=True, score=score)
    return lead_in


def _spread(relation: Relation, colon: int, items: tuple[Span, ...]) -> Relation | None:
    """Give every item the role that the first has, if the lead-in holds the cue and the other argument."""
    if not relation.cue or relation.cue.end > colon:
        return None
    causes, effects = (
        tuple(each for each in spans if each.end <= colon) for spans in (relation.causes, relation.effects)
    )
    if effects and ("reason" in relation.cue.text or (causes != relation.causes and effects == relation.effects)):
        return replace(relation, causes=(*causes, *items), effects=effects)
    if causes and causes == relation.causes and effects != relation.effects:
        return replace(relation, effects=(*effects, *items))
    return None


def _any_causal(relations: list[Relation]) -> bool:
    return any(relation.status != "denied" for relation in relations)
