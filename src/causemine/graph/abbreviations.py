"""Abbreviations that the texts define, as in "methylphenidate (MPH)". Letters must match, in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import dropwhile

from causemine.graph.names import stems
from causemine.graph.words import PREPOSITIONS, QUALIFIERS

Words = tuple[str, ...]

# A capital after the first letter tells "(mRNA)" from "(China)".
_DEFINITION = re.compile(r"""\((?:the )?["“']?((?=\w[\w&/-]{0,8}[A-Z])[A-Za-z][\w&/-]{1,9})["”']?[);,]""")
_WORD = re.compile(r"\w+(?:[-/&']\w+)*|&")
_CLAUSE_END = re.compile(r"[;:()]|\. ")
_NEVER_FIRST = PREPOSITIONS | {"a", "an", "and", "the"}
_CONSENSUS = 0.8  # the share of defining documents that must agree before a meaning is lent to other documents


class Abbreviations:
    """A document's own definition wins. One that has none borrows the meaning that the others agree on."""

    def __init__(self) -> None:
        self._defined: defaultdict[str, dict[Hashable, Words]] = defaultdict(dict)
        self._usual: dict[str, Words | None] = {}

    def learn(self, text: str, document: Hashable) -> None:
        for match in _DEFINITION.finditer(text):
            short = _without_plural(match[1])
            before = _CLAUSE_END.split(text[max(0, match.start() - 160) : match.start()])[-1]
            if long := _long_form(short, _WORD.findall(before)):
                self._defined[short].setdefault(document, long)
                self._usual.pop(short, None)

    def spell_out(self, words: Words, document: Hashable = None) -> Words:
        if "".join(words).islower():
            return words
        spelled: list[str] = []
        for word in words:
            spelled += (not word.islower() and self._meaning(_without_plural(word), document)) or (word,)
        return tuple(spelled)

    def _meaning(self, short: str, document: Hashable) -> Words | None:
        if short not in self._defined:
            return None
        if len(short) < 3:  # one paper's "US" is ultrasound; that says nothing of the next one's
            return self._defined[short].get(document)
        if short not in self._usual:
            self._usual[short] = _consensus(list(self._defined[short].values()))
        usual, own = self._usual[short], self._defined[short].get(document)
        return usual if own is None or (usual and _same_thing(own, usual)) else own


def _without_plural(word: str) -> str:
    return word[:-1] if word.endswith("s") and word[:-1].isupper() else word


def _long_form(short: str, before: list[str]) -> Words | None:
    """The fewest last words that hold the short form's letters in order, the first of them at a word's start."""
    letters = [letter for letter in short.lower() if letter.isalpha()]
    for size in range(1, min(len(letters) + 5, len(letters) * 2, len(before)) + 1):
        candidate = before[-size:]
        text = " ".join(candidate).lower()
        remaining = iter(text)
        if text[0] == letters[0] and len(text) > len(short) + 1 and all(letter in remaining for letter in letters):
            if short in candidate or candidate[0].lower() in _NEVER_FIRST:
                continue
            words = [word.lower() if word[1:].islower() else word for word in candidate]
            return tuple(dropwhile(QUALIFIERS.__contains__, words))  # as they come off the phrase written out
    return None


def _stem_set(words: Words) -> frozenset[str]:
    return frozenset(stem for word in words for stem in stems(word))


def _same_thing(one: Words, other: Words) -> bool:
    """Under one abbreviation, "methylphenidate hydrochloride" is a fuller name for "methylphenidate"."""
    return _stem_set(one) <= _stem_set(other) or _stem_set(other) <= _stem_set(one)


def _consensus(definitions: list[Words]) -> Words | None:
    [(commonest, _)] = Counter(definitions).most_common(1)
    agreeing = sum(_same_thing(commonest, definition) for definition in definitions)
    return commonest if agreeing >= _CONSENSUS * len(definitions) else None
