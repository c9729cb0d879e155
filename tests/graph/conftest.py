import re

import pytest

from causemine.records import Relation, Sentence, Span

BRACKETS = {"[": "causes", "<": "cue", "{": "effects"}


@pytest.fixture(scope="session")
def claim():
    """A sentence from markup: "[cause] <cue> {effect}"."""

    def build(markup, sign="promotes", status="asserted", document="a.txt", page=None):
        text, spans = "", {"causes": [], "cue": [], "effects": []}
        for piece in re.split(r"(\[.*?\]|<.*?>|\{.*?\})", markup):
            if role := BRACKETS.get(piece[:1]):
                piece = piece[1:-1]
                spans[role].append(Span(len(text), len(text) + len(piece), piece))
            text += piece
        cue = spans["cue"][0] if spans["cue"] else None
        relation = Relation(cue, tuple(spans["causes"]), tuple(spans["effects"]), status, sign, 0.9)
        relations = (relation,) if relation.causes or relation.effects else ()
        causal = bool(relations) and status != "denied"
        return Sentence(document, document, page, None, 0, len(text), text, 0.9, causal, False, relations)

    return build
