"""Relations in users' labels: given by offsets in JSON lines, or by their words in a corrected sheet."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, pairwise, product
from pathlib import Path
from typing import Any

from causemine.datasets.examples import Example
from causemine.errors import DataError
from causemine.records import SIGNS, STATUSES, Relation, Span

MOST_OCCURRENCES = 12  # of one cell's words in one sentence; bounds the search among their combinations


def listed_relations(place: str, text: str, row: dict[str, Any]) -> tuple[Relation, ...]:
    """Spans are [start, end] in the text, or objects with offsets in the document, as `extract` writes them."""

    def span(given: Any) -> Span | None:
        if isinstance(given, dict):
            # The network marks the pointer; what it points to is found afterwards, and may be another sentence.
            given = given.get("via") or given
            start, end = (given[edge] - (row.get("start") or 0) for edge in ("start", "end"))
            if end <= 0 or start >= len(text):
                return None
            if text[start:end] != given["text"]:
                raise ValueError(f"the offsets of {given['text']!r} point to other words")
        else:
            start, end = given
        if not 0 <= start < end <= len(text):
            raise ValueError(f"the span [{start}, {end}] is not inside the text")
        return Span(start, end, text[start:end])

    try:
        return tuple(
            Relation(
                span(fields["cue"]) if fields.get("cue") else None,
                tuple(filter(None, map(span, fields["causes"]))),
                tuple(filter(None, map(span, fields["effects"]))),
                _choice(place, fields, "status", STATUSES),
                _choice(place, fields, "sign", SIGNS),
            )
            for fields in row["relations"]
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DataError(f"{place}: its relations cannot be read ({error}). Correct or remove the row") from error


def sheet_examples(
    path: Path, rows: Sequence[tuple[int, dict[str, Any]]], text_column: str, note: Callable[[str], None]
) -> list[Example]:
    """One example for each sentence of a sheet that has one row for each cause-effect pair."""
    pairs: dict[str, list[Relation]] = defaultdict(list)
    outside = []
    for number, row in rows:
        text = _cell(row, text_column)
        found = pairs[text]
        if _cell(row, "cause") or _cell(row, "effect"):
            pair = _pair(f"{path}, row {number}", text, row)
            found.append(pair)
            if (_cell(row, "cause") and not pair.causes) or (_cell(row, "effect") and not pair.effects):
                outside.append(number)
    if outside:
        note(
            f"{path}: in {len(outside)} rows (the first is row {outside[0]}) the cause or the effect is not in the "
            "sentence's own words; it was taken to lie in a neighbouring sentence"
        )
    return [
        Example(text, any(pair.status != "denied" for pair in found), relations=_merged(found))
        for text, found in pairs.items()
    ]


def _pair(place: str, text: str, row: dict[str, Any]) -> Relation:
    cues, causes, effects = (_occurrences(text, _cell(row, name)) for name in ("cue", "cause", "effect"))
    pointers = iter(_cell(row, "via").split("; "))  # they stand in for the sides that lie in another sentence
    if _cell(row, "cause") and not causes:
        causes = _occurrences(text, next(pointers, ""))
    if _cell(row, "effect") and not effects:
        effects = _occurrences(text, next(pointers, ""))
    if _cell(row, "cue") and not cues:
        raise DataError(f"{place}: the cue {_cell(row, 'cue')!r} is not in the sentence. Copy its exact words")
    if not (cues or causes or effects):
        raise DataError(f"{place}: neither the cause nor the effect is in the sentence. Copy their exact words")
    nowhere: Sequence[Span | None] = [None]
    cue, cause, effect = min(product(cues or nowhere, causes or nowhere, effects or nowhere), key=_spread)
    return Relation(
        cue,
        (cause,) if cause else (),
        (effect,) if effect else (),
        _choice(place, row, "status", STATUSES),
        _choice(place, row, "sign", SIGNS),
    )


def _occurrences(text: str, words: str) -> list[Span]:
    if not words:
        return []
    matches = re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE)
    return [Span(*match.span(), match[0]) for match in islice(matches, MOST_OCCURRENCES)]


def _spread(spans: Sequence[Span | None]) -> tuple[int, int]:
    """Where words occur twice, the spans meant are those that do not overlap and lie closest together."""
    ordered = sorted(filter(None, spans), key=lambda span: span.start)
    return sum(left.end > right.start for left, right in pairwise(ordered)), ordered[-1].end - ordered[0].start


def _merged(pairs: Sequence[Relation]) -> tuple[Relation, ...]:
    """Pairs that share a cue are one relation."""
    relations: dict[object, Relation] = {}
    for pair in pairs:
        key = (pair.cue or pair.effects, pair.status, pair.sign)
        known = relations.get(key, pair)
        causes, effects = dict.fromkeys(known.causes + pair.causes), dict.fromkeys(known.effects + pair.effects)
        relations[key] = replace(known, causes=tuple(causes), effects=tuple(effects))
    return tuple(relations.values())


def _choice(place: str, row: dict[str, Any], name: str, choices: Sequence[str]) -> Any:
    word = _cell(row, name).lower() or choices[0]
    if word not in choices:
        raise DataError(f"{place}: unknown {name} {word!r}. Use one of {', '.join(choices)}")
    return word


def _cell(row: dict[str, Any], name: str) -> str:
    cell = row.get(name)
    # In a CSV, an apostrophe keeps a spreadsheet from reading a cell as a formula.
    return "" if cell is None else re.sub(r"^'(?=[-=+@])", "", " ".join(str(cell).split()))
