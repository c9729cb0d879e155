"""Rules that finish decoded spans, so that they read as a person would copy them."""

import re

from causemine.text.words import word_set

Bounds = tuple[int, int]

LOOSE_ENDS = frozenset(",;:.!?-–—•")
BRACKETS = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"'}
DANGLING = word_set("a an the and or but of which who whose")
FILLERS = DANGLING | word_set("to in on at by for with as is are was were be been has have had not also")
REJECTED = re.compile(r"\b(?:not|rather\s+than|instead\s+of|despite)\s+(?:(?:by|to|from|in|of)\s+)?\Z", re.IGNORECASE)
REST_OF_CUE = re.compile(r"(?:\s+(?:\w+ly|in\s+(?:large\s+)?part))*\s+(to|of|by|from|in|on|for)\s+")
NEGATED = re.compile(
    r"\b(?:did|does|do|will|would|has|have|had|is|are|was|were)(?:\s+not|n['’]t)\b"
    r"(?!\s+(?:only|just|merely|simply|solely|until))"
)
NEW_CLAUSE = re.compile(r"[,;]|\b(?:but|because|and)\b")


def trim(text: str, run: list[Bounds]) -> Bounds | None:
    """A run of words without loose punctuation at its ends, or None if nothing of substance is left."""
    words = [text[start:end] for start, end in run]
    first, last = 0, len(words)
    while first < last and is_loose(words[first], words[first + 1 : last]):
        first += 1
    while first < last and (words[last - 1] in DANGLING or is_loose(words[last - 1], words[first : last - 1])):
        last -= 1
    if all(
        (word if word.isupper() else word.lower()) in FILLERS or not any(map(str.isalnum, word))
        for word in words[first:last]
    ):
        return None
    return run[first][0], run[last - 1][1]


def is_loose(word: str, rest: list[str]) -> bool:
    """Whether a span's end word is punctuation, other than a bracket or quote whose partner is in the span."""
    for opening, closing in BRACKETS.items():
        if word in (opening, closing):
            return (closing if word == opening else opening) not in rest
    return word in LOOSE_ENDS


def whole_cue(text: str, cue: Bounds, spans: list[Bounds]) -> Bounds:
    """The labels disagree on "due primarily to", so the tagger stops anywhere in it. Take it up to its argument."""
    following = min((start for start, _ in spans if start >= cue[1]), default=cue[1])
    rest = REST_OF_CUE.fullmatch(text, cue[1], following)
    return (cue[0], rest.end(1)) if rest else cue


def upheld(text: str, spans: list[Bounds]) -> list[Bounds]:
    """In "X, not Y" and "X rather than Y" the tagger can take Y for one more item of a list. It is the opposite."""
    return [span for span in spans if not REJECTED.search(text, max(0, span[0] - 24), span[0])] or spans


def is_negated(text: str, cue: Bounds, spans: list[Bounds]) -> bool:
    """Whether a "did not" that belongs to no argument leads up to the cue. The tagger misses distant ones."""
    start = max((end for _, end in spans if end <= cue[0]), default=cue[0])
    return bool(NEGATED.search(text, start, cue[0])) and not NEW_CLAUSE.search(text, start, cue[0])
