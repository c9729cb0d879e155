"""Results for a person to read. rich is imported only by `show`, because every message uses `printable`."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from causemine.records import Relation, Sentence, Span

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

# Controls but for tab and newline, the marks that reorder text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES = {"cause": "cyan", "cue": "bold", "effect": "magenta", "asserted": "dim", "hedged": "yellow", "denied": "red"}
_LABEL_WIDTH = len("  effect  ")

Piece = tuple[str, str]  # text and its style


def printable(text: str) -> str:
    """`text` with whatever could steer a terminal spelled out as an escape."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def show(sentences: Iterable[Sentence], console: "Console") -> None:
    """Print each result as it arrives. Every role is named, so nothing rests on colour alone."""
    place = None
    for sentence in sentences:
        lines = []
        if place != (place := _place(sentence)) and place:
            lines += _wrapped(console, "", [(place, "bold underline")])
        if sentence.relations:
            lines += _wrapped(console, "", _highlighted(sentence))
            for relation in sentence.relations:
                for label, pieces in _relation_lines(relation):
                    lines += _wrapped(console, f"  {label}".ljust(_LABEL_WIDTH), pieces)
        else:
            lines += _wrapped(console, _verdict(sentence), [(sentence.text, "" if sentence.causal else "dim")])
        console.print(*lines, sep="\n", end="\n\n" if sentence.relations else "\n", soft_wrap=True)


def _place(sentence: Sentence) -> str:
    name = sentence.document if sentence.source in sentence.document else f"{sentence.source}, {sentence.document}"
    parts = (name.rstrip(", "), sentence.page and f"page {sentence.page}", sentence.heading)
    return ", ".join(part for part in parts if part)


def _verdict(sentence: Sentence) -> str:
    if sentence.score is None:
        return f"skipped ({sentence.skipped})  "
    return f"{sentence.score:.2f} {'yes' if sentence.causal else 'no '}  "


def _highlighted(sentence: Sentence) -> list[Piece]:
    """The sentence cut at its spans. Where the relations of a chain overlap, the earlier span wins."""
    roles = [
        (span.via or span, role)
        for relation in sentence.relations or ()
        for role, spans in (("cause", relation.causes), ("cue", (relation.cue,)), ("effect", relation.effects))
        for span in spans
        if span
    ]
    pieces, done = [], 0
    for span, role in sorted(roles, key=lambda pair: (pair[0].start, pair[0].end)):
        start, end = span.start - sentence.start, span.end - sentence.start
        if start >= done and end <= len(sentence.text):
            pieces += [(sentence.text[done:start], ""), (sentence.text[start:end], _STYLES[role])]
            done = end
    return [*pieces, (sentence.text[done:], "")]


def _relation_lines(relation: Relation) -> Iterator[tuple[str, list[Piece]]]:
    yield from _argument_lines("cause", relation.causes)
    cue = (relation.cue.text, _STYLES["cue"]) if relation.cue else ("(implied)", "dim")
    sign = (relation.sign, "yellow" if relation.sign == "inhibits" else "dim")
    status = (relation.status, _STYLES[relation.status])
    yield "cue", [cue, (" [", "dim"), status, (", ", "dim"), sign, (f", {relation.score:.2f}]", "dim")]
    yield from _argument_lines("effect", relation.effects)


def _argument_lines(role: str, spans: tuple[Span, ...]) -> Iterator[tuple[str, list[Piece]]]:
    if not spans:
        yield role, [("(not stated)", "dim")]
    for span in spans:
        yield role, [(span.text, _STYLES[role]), (f' (via "{span.via.text}")' if span.via else "", "dim")]


def _wrapped(console: "Console", label: str, pieces: list[Piece]) -> list["Text"]:
    """Lines that hang under `label`."""
    from rich.text import Text

    body = Text.assemble(*((printable(re.sub(r"\s+", " ", text)), style) for text, style in pieces))
    lines = body.wrap(console, max(console.width - len(label), 20))
    return [Text.assemble((" " * len(label) if index else label, "dim"), line) for index, line in enumerate(lines)]
