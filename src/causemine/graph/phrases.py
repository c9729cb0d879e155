"""From a span as written to the concept it speaks of, with the direction and the amount kept apart.

"a 12% drop in the price of fuel" -> price of fuel, down, 12%. A phrase that the rules do not understand stays
whole, as a concept of its own.
"""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from causemine.graph import words as english
from causemine.graph.clauses import read_clause
from causemine.graph.names import singular
from causemine.graph.words import AMOUNT, Move

Direction = Literal["up", "down", "changed"]


class Mention(NamedTuple):
    """`direction` is None where the phrase only names the concept, and "changed" where it moved some way."""

    words: tuple[str, ...]
    direction: Direction | None
    amount: str | None


_NUMBER = r"(?:\d[\d,]{0,20}(?:\.\d{1,9})?)"
_SCALE = r"(?:\s?(?:[mb]illion|trillion|thousand|bn)\b)"
_DOSE = r"(?:mg|mcg|[µμ]g|microg(?:rams?)?)(?:/\w+)*"
_UNIT = rf"(?:%|(?:percent(?:age points?)?|per cent|basis points?|bps|points?|cents?|fold|{_DOSE})\b)"
_AMOUNT = re.compile(
    r"(?=[U$€£¥\dotf])("  # looking at the first character halves the search's time
    rf"(?:US)?[$€£¥]\s?{_NUMBER}(?:{_SCALE}|[mbkMBK]\b)?"
    rf"|(?<![\w.,-])(?:{_NUMBER}|one|two|three|five|ten)(?:[\s-]?{_UNIT}|{_SCALE}))"
)
_ASIDE = re.compile(
    r"\([^()]*(?:\)|$)|\[[^\[\]]*\]|, (?:which|who|including|excluding) [^,]*,(?= \w+(?:ed|ll|se|ew)\b)"
)
_EXPLANATION = re.compile(r" (?:because|due to|driven by|result(?:ing|ed) from|offset by) ")
_TOKEN = re.compile(r"(?:[A-Za-z]\.){2,}|\w+(?:(?:[-/&'.]|(?<=\d),(?=\d))\w+)*\+*|[#,;:&]")
_SECOND_CHANGE = re.compile(
    rf" (?:and|but) (?=(?:an? )?(?:{'|'.join(english.CHANGE_ADJECTIVES)}|(?:in|de)creases) (?!by |to |[$\d]))"
)
_IMPACT = re.compile(
    r"(?i)(?:the )?(?:(?:negative|positive|(?:un)?favou?rable) (?=impact))?(?:impact|effect|benefit)s? of "
)
_PLACE_ADJECTIVES = frozenset({"Greater", "Lower", "High", "Low"})  # as in "Greater China"
_POINTING = english.DETERMINERS - {"a", "an"}
_NO_CONTENT = english.FUNCTION_WORDS.union(english.NEGATIONS, english.CHANGE_ADJECTIVES, english.CHANGE_VERBS)
_NO_CONTENT |= {"positive", "negative"}


def read_mentions(text: str) -> list[Mention]:
    """Usually one; none for a pronoun or a bare "the increase"; two for "lower volume and higher prices"."""
    text = _ASIDE.sub(" ", text.replace("’", "'"))
    parts = _SECOND_CHANGE.split(text)
    if len(parts) > 1 and _EXPLANATION.search(text):  # the second change is a cause of the first, not its peer
        parts = [text]
    return [mention for part in parts if (mention := _read(part))]


def as_effects(text: str, mentions: list[Mention]) -> list[Mention]:
    """As a cause, "the impact of higher prices" is the prices. What softens that impact does not lower them."""
    if not _IMPACT.match(text):
        return mentions
    return [Mention(("effect", "of", *mention.words), None, mention.amount) for mention in mentions]


def read_change(text: str) -> Mention:
    """The direction and amount in words that name no concept, such as "a 4% increase"."""
    moves = {english.CHANGE_NOUNS.get(word) for word in text.lower().split()} & {"up", "down"}
    amount = _AMOUNT.search(text)
    return Mention((), "up" if moves == {"up"} else "down" if moves == {"down"} else None, amount and amount[0])


def settle(move: Move, words: tuple[str, ...]) -> Direction:
    """Better margins are up and better symptoms are down; for other things "better" gives no direction."""
    if move != "better" and move != "worse":
        return move
    phrase = [singular(word.lower()) for word in words]
    end = next((place for place, word in enumerate(phrase) if word in english.PREPOSITIONS), len(phrase))
    head = phrase[end - 1]
    if head in english.UNWANTED:
        return "down" if move == "better" else "up"
    if head in english.WANTED and (head in ("control", "relief") or english.UNWANTED.isdisjoint(phrase[:end])):
        return "up" if move == "better" else "down"
    return "changed"


def _read(text: str) -> Mention | None:
    parts = _AMOUNT.split(text.replace(AMOUNT, " "))  # text, amount, text, ...
    written = _TOKEN.findall(f" {AMOUNT} ".join(parts[::2]))
    shouted = len(written) > 2 and text.isupper()
    # Capitals mark a name, not a function word: "US", "IT", the "A" of "vitamin A".
    lowered = [
        word if word.isupper() and not shouted and (place or len(word) > 1) else word.lower()
        for place, word in enumerate(written)
    ]
    if not _PLACE_ADJECTIVES.isdisjoint(written):
        for place, (word, after) in enumerate(pairwise(written)):
            if word in _PLACE_ADJECTIVES and after.istitle() and (place or word == "Greater"):
                lowered[place] = word
    words, move = read_clause([word for word in lowered if word not in english.ADVERBS])
    if _names_nothing(words, pointing=not _POINTING.isdisjoint(lowered)):
        return None
    spelling = dict(zip(reversed(lowered), reversed(written), strict=True))
    name = tuple([spelling.get(word, word) for word in words])
    return Mention(name, move and settle(move, name), parts[1] if len(parts) > 1 else None)


def _names_nothing(words: list[str], pointing: bool) -> bool:
    if words and (words[0] in ("compared", "versus") or words[-1] in ("quarter", "year", "fiscal")):
        return True  # what is left of "the decrease in 2019 compared to 2018" or "a rise in the last quarter"
    if len(words) == 1 and not english.GENERAL_NOUNS.isdisjoint((words[0], singular(words[0]))):
        return pointing
    content = [word for word in words if word not in _NO_CONTENT and (word[0].isalpha() or word[-1].isalpha())]
    if len(content) == 1:
        return content[0] in english.CHANGE_NOUNS or singular(content[0]) in english.EMPTY_NOUNS
    return not content
