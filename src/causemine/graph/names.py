"""When two wordings are one concept: the same words, whatever their case, number, hyphens or order."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from causemine.graph.words import DETERMINERS, PREPOSITIONS

_IRREGULAR = {"children": "child", "men": "man", "women": "woman", "mice": "mouse", "teeth": "tooth", "feet": "foot"}
_IRREGULAR |= {"lives": "life", "crises": "crisis", "analyses": "analysis", "diagnoses": "diagnosis"}
_IRREGULAR |= {"viruses": "virus", "buses": "bus", "gases": "gas", "bonuses": "bonus", "headaches": "headache"}
_IRREGULAR |= {word: word for word in ("news", "aids", "goods", "futures", "arms", "customs", "diabetes", "gas")}
_JOINS = re.compile(r"'s\b|[-/]")


class Key(NamedTuple):
    """ "price of jet fuel" and "jet fuel prices" share a key; "income tax" and "tax income" differ in their head."""

    head: str
    modifiers: tuple[str, ...]
    complement: tuple[str, ...]

    @property
    def words(self) -> frozenset[str]:
        return frozenset((self.head, *self.modifiers, *self.complement))


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


@lru_cache(maxsize=1 << 16)
def stems(word: str) -> tuple[str, ...]:
    return tuple(singular(part) for part in _JOINS.sub(" ", word.casefold().replace(".", "")).split()) or (word,)


def key_of(words: Iterable[str]) -> Key:
    compound: list[str] = []  # "price of fuel" is turned into "fuel price"
    complement: list[str] = []  # "sales to China" keeps its order and its preposition
    place = 0
    for word in words:
        if word in DETERMINERS:
            continue
        if complement or (compound and word in PREPOSITIONS and word not in ("of", "for")):
            complement += stems(word)
        elif compound and word in ("of", "for"):
            place = 0
        else:
            parts = stems("and" if word == "&" else word)
            compound[place:place] = parts
            place += len(parts)
    if "and" in compound:
        compound.sort()
    *modifiers, head = compound or [""]
    return Key(head, tuple(sorted(modifiers)), tuple(complement))
