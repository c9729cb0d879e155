"""A sentence cut into plain text, causes, cue and effects: what the report and a notebook both show."""

from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from causemine.records import Relation, Sentence

Role = Literal["", "cause", "cue", "effect"]

_LONGEST_QUOTE = 5000  # characters
_CONTEXT = 200  # on each side of the relation, in a longer sentence

# Inline and translucent, because notebooks strip style sheets and come in light and dark.
_STYLES = {
    "cause": "background:#e8930c38;border-bottom:2px solid #e8930c",
    "effect": "background:#3b82f638;border-bottom:2px solid #3b82f6",
    "cue": "background:none;font-weight:700",
}


def excerpt(sentence: "Sentence", relation: "Relation") -> "Sentence":
    """The sentence, or if it is very long, the part around the relation. "…" stands for the rest.

    A text without stops is one sentence with many relations, and quoting all of it for each would grow as its square.
    """
    text = sentence.text
    if len(text) <= _LONGEST_QUOTE:
        return sentence
    spans = (span for each in (relation.cue, *relation.causes, *relation.effects) if each for span in (each, each.via))
    inside = [span for span in spans if span and sentence.start <= span.start < sentence.end]
    if not inside:
        return sentence
    first = max(min(span.start for span in inside) - sentence.start - _CONTEXT, 0)
    last = max(span.end for span in inside) - sentence.start + _CONTEXT
    opening = "…" * (first > 0)
    text = opening + text[first:last] + "…" * (last < len(text))
    start = sentence.start + first - len(opening)
    return replace(sentence, start=start, end=start + len(text), text=text)


def pieces(sentence: "Sentence", relation: "Relation") -> list[tuple[str, Role]]:
    """The sentence's text in order, with any span from a neighbouring sentence before or after it."""
    sentence = excerpt(sentence, relation)
    spans: list[tuple[int, int, str, Role]] = []
    roles: dict[Role, tuple] = {"cause": relation.causes, "effect": relation.effects, "cue": (relation.cue,)}
    for role, group in roles.items():
        for span in filter(None, group):
            spans += [(part.start, part.end, part.text, role) for part in (span, span.via) if part]
    before: list[tuple[str, Role]] = []
    inside: list[tuple[str, Role]] = []
    after: list[tuple[str, Role]] = []
    done = 0
    for start, end, text, role in sorted(spans):
        if end <= sentence.start:
            before += [(text, role), (" … ", "")]
        elif start >= sentence.end:
            after += [(" … ", ""), (text, role)]
        elif end - sentence.start > done:
            first, last = max(start - sentence.start, done), end - sentence.start
            inside += [(sentence.text[done:first], ""), (sentence.text[first:last], role)]
            done = last
    return [piece for piece in (*before, *inside, (sentence.text[done:], ""), *after) if piece[0]]


def relation_html(sentence: "Sentence", relation: "Relation") -> str:
    return "".join(
        f'<mark title="{role}" style="color:inherit;{_STYLES[role]}">{_text(text)}</mark>' if role else _text(text)
        for text, role in pieces(sentence, relation)
    )


def sentence_html(sentence: "Sentence") -> str:
    """One paragraph for each relation, or the bare sentence where there is none."""
    paragraphs = [
        f"{relation_html(sentence, relation)} <small>{_text(f'{relation.status}, {relation.sign}')}</small>"
        for relation in sentence.relations or ()
    ]
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs or [_text(sentence.text)])


def _text(text: str) -> str:
    # Notebooks typeset whatever lies between two dollar signs in one element as mathematics.
    return escape(text).replace("$", "<span>$</span>")
