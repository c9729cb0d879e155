"""When two wordings are one concept: the same words, whatever their case, number, hyphens or order."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from causemine.graph.words import DETERMINERS, PREPOSITIONS

_IRREGULAR = {"children": "child", "men": "man", "women": "woman", "mice": "mouse", "teeth": "tooth", "feet": "foot"}
_IRREGULAR |= {"lives": "life", "crises": "crisis", "analyses": "analysis", "diagnoses": "diagnosis"}
_IRREGULAR |= {"viruses": "virus", "buses": "bus", "gases": "gas", "bonuses": "bonus", "headaches": "headache"}
_IRREGULAR |= {word: word for word in ("news", "aids", "goods", "futures", "arms", "customs", "diabetes", "gas")}
_NEGATING_PREFIX = re.compile(r"\b(non|anti|un|ex)-")
_COMPLEMENT_STARTS = (PREPOSITIONS - {"of", "for"}) | {"before"}
_RELATED = (("related", "to"), ("associated", "with"))
_JOINS = re.compile(r"'s\b|[-/]")


class Key(NamedTuple):
    """The same for "price of jet fuel" and "jet fuel prices"; not for "income tax" and "tax income"."""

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
    plain = _NEGATING_PREFIX.sub(r"\1", word.casefold().replace(".", ""))  # "non-fuel" holds no "fuel"
    return tuple(map(singular, _JOINS.sub(" ", plain).split())) or (word,)


def key_of(words: Sequence[str]) -> Key:
    compound: list[str] = []  # "price of fuel" is turned into "fuel price"
    complement: list[str] = []  # "sales to China" keeps its order and its preposition
    place = 0
    for word, after in zip_longest(words, words[1:]):
        if word in DETERMINERS:
            continue
        if complement or (compound and (word in _COMPLEMENT_STARTS or (word, after) in _RELATED)):
            complement += stems(word)
        elif compound and word in ("of", "for"):
            place = 0
        else:
            parts = stems("and" if word == "&" else word)
            compound[place:place] = parts
            place += len(parts)
    if "and" in compound:  # a list has no head
        return Key("and", tuple(sorted(compound)), tuple(complement))
    *modifiers, head = compound or [""]
    # Order is meaning in "debt-to-equity ratio".
    return Key(head, tuple(modifiers if "to" in modifiers else sorted(modifiers)), tuple(complement))
