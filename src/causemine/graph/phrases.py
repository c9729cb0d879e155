"""From a span as written to the concept it speaks of, with the direction and the amount kept apart.

"a 12% drop in the price of fuel" -> price of fuel, down, 12%. The rules only remove words, so a phrase that they
do not understand stays a concept of its own and never joins a wrong one.
"""

import re
from typing import Literal, NamedTuple

from causemine.graph import words as english
from causemine.graph.names import singular
from causemine.graph.words import Move

Direction = Literal["up", "down", "changed"]


class Mention(NamedTuple):
    """`direction` is None where the phrase only names the concept, and "changed" where it moved some way."""

    words: tuple[str, ...]
    direction: Direction | None
    amount: str | None


_NUMBER = r"(?:\d[\d,]{0,20}(?:\.\d{1,9})?)"
_SCALE = r"(?:\s?(?:[mb]illion|trillion|thousand|bn|[mbk])\b)"
_UNIT = r"(?:%|(?:percent(?:age points?)?|per cent|basis points?|bps|points?|cents?|fold|mg(?:/\w+)*)\b)"
_AMOUNT = re.compile(
    rf"(?:US)?[$€£¥]\s?{_NUMBER}{_SCALE}?|(?<![\w.,-])(?:{_NUMBER}|one|two|three|five|ten)(?:[\s-]?{_UNIT}|{_SCALE})"
)
_ASIDE = re.compile(r"\([^()]*(?:\)|$)|\[[^\[\]]*\]")
_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|\w+(?:(?:[-/&'.]|(?<=\d),(?=\d))\w+)*\+*|[#,;:&]")
_YEAR = re.compile(r"(?:fy)?(?:19|20)\d\d|q[1-4]")
_AMOUNT_MARK = "#"
_SKIPPED = english.DETERMINERS | english.QUALIFIERS | {_AMOUNT_MARK, ",", "and", "or", "but", "to", "in", "of"}
_DANGLING = _SKIPPED | english.PREPOSITIONS | english.AUXILIARIES | english.PRONOUNS
_NOT_AN_OBJECT = (english.PREPOSITIONS | english.COMMENTS | english.QUALIFIERS | {_AMOUNT_MARK, "and", "or"}) - {
    "total"
}
_NOT_AN_OBJECT |= {"last", "this", "next", "more", "less", "faster"}
_CHANGE_WORDS = english.CHANGE_ADJECTIVES.keys() | english.CHANGE_NOUNS.keys() | english.CHANGE_VERBS.keys()
_EMPTY = _DANGLING | (_CHANGE_WORDS - {"growth"}) | english.EMPTY_NOUNS | english.NEGATIONS
_SECOND_CHANGE = re.compile(
    rf",? (?:and|but|with) (?=(?:an? )?(?:{'|'.join(english.CHANGE_ADJECTIVES)}|(?:in|de)creases?) (?!by |to |[$\d]))"
)


def read_mentions(text: str) -> list[Mention]:
    """Usually one; none for a pronoun or a bare "the increase"; two for "lower volume and higher prices"."""
    parts = _SECOND_CHANGE.split(_ASIDE.sub(" ", text.replace("’", "'")))
    return [mention for part in parts if (mention := _read(part))]


def read_direction(text: str) -> Direction | None:
    """The direction in a pointer such as "The increase"."""
    for word in text.lower().split():
        if (move := english.CHANGE_NOUNS.get(word)) in ("up", "down"):
            return move  # type: ignore[return-value]
    return None


def settle(move: Move, words: tuple[str, ...]) -> Direction:
    """Better margins are up and better symptoms are down; for other things "better" gives no direction."""
    if move != "better" and move != "worse":
        return move
    phrase = [singular(word.lower()) for word in words]
    end = next((place for place, word in enumerate(phrase) if word in english.PREPOSITIONS), len(phrase))
    head = phrase[end - 1]
    if head in english.UNWANTED:
        return "down" if move == "better" else "up"
    if head in english.WANTED and (head == "control" or english.UNWANTED.isdisjoint(phrase[:end])):
        return "up" if move == "better" else "down"
    return "changed"


def _read(text: str) -> Mention | None:
    amount = _AMOUNT.search(text)
    text = text.replace(_AMOUNT_MARK, " ")
    written = _TOKEN.findall(_AMOUNT.sub(f" {_AMOUNT_MARK} ", text) if amount else text)
    shouted = len(written) > 2 and text.isupper()
    # Capitals mark a name, not a function word: "US", "IT", the "A" of "vitamin A".
    words = [
        word if word.isupper() and not shouted and (place or len(word) > 1) else word.lower()
        for place, word in enumerate(written)
    ]
    spelling = dict(zip(words, written, strict=True))
    words, move = _clause([word for word in words if word not in english.ADVERBS])
    if all(word in _EMPTY or singular(word) in english.EMPTY_NOUNS or word[0].isdigit() for word in words):
        return None
    first = written[0]
    if first[1:].islower() and (len(written) == 1 or not written[1][0].isupper()):
        spelling[first.lower()] = first.lower()  # a capital that only opens the sentence
    name = tuple([spelling.get(word, word) for word in words])
    return Mention(name, move and settle(move, name), amount and amount.group())


def _clause(words: list[str]) -> tuple[list[str], Move | None]:
    """Find what moves in "sales rose 4%", "demand was weak" or "the airline cut capacity"."""
    words = _without_opening(words)
    for place, word in enumerate(words):
        if word in english.NEGATIONS or word.endswith("n't"):  # "sales did not rise" is not a rise in sales
            return _trimmed(words[:place] + _named_part(words[place:])), None
        if word in english.COMMENTS and word != ",":
            break
        if word in english.AUXILIARIES and place and words[place - 1] not in _SKIPPED:
            subject, rest = words[:place], words[place:]
            while rest and rest[0] in _DANGLING and rest[0] != _AMOUNT_MARK:
                rest = rest[1:]
            said = rest[0] if rest else ""
            if said == _AMOUNT_MARK and not any(word in _CHANGE_WORDS for word in rest[1:2]):
                return _noun_phrase(subject, None)[0], "changed"  # a level, "margin was 12%", gives no direction
            rest = rest[1:] if said == _AMOUNT_MARK else rest
            if rest and (move := english.CHANGE_VERBS.get(rest[0]) or english.CHANGE_ADJECTIVES.get(rest[0])):
                return _noun_phrase(rest[1:] if _has_object(rest) else subject, move)
            if said in english.PRICE_ADJECTIVES:
                return _noun_phrase([said, *subject], None)
        elif word in english.CHANGE_VERBS and place and _is_verb(words, place):
            rest = words[place:]
            return _noun_phrase(rest[1:] if _has_object(rest) else words[:place], english.CHANGE_VERBS[word])
    return _noun_phrase(words, None)


def _without_opening(words: list[str]) -> list[str]:
    """Drop "In 2019," and a pronoun subject."""
    if words and (words[0] in english.PREPOSITIONS or words[0] in english.COMMENTS) and "," in words[:-1]:
        words = words[words.index(",") + 1 :]
    if len(words) > 1 and words[0] in ("we", "they", "it", "he", "she", "i", "you", "us", "there", "which"):
        words = words[1:]
        while words and words[0] in english.AUXILIARIES:
            words = words[1:]
        if words and words[0] in english.CHANGE_VERBS and _has_object(words):
            words = ["one", *words]
    return words


def _is_verb(words: list[str], place: int) -> bool:
    word, before = words[place], words[place - 1]
    after = words[place + 1] if place + 1 < len(words) else ""
    if before == "to":
        return place > 1
    if before == ",":
        return words[:place].count(",") > 1 and not _has_object(words[place:])
    if before in _SKIPPED or before in english.PREPOSITIONS or before in english.CHANGE_ADJECTIVES:
        return False
    if word in ("up", "down"):  # not "follow up"
        return after == _AMOUNT_MARK or before in ("went", "go", "goes", "gone", "going")
    if word in english.CHANGE_NOUNS:
        return after == _AMOUNT_MARK or after in english.DETERMINERS
    return True


def _has_object(verb_onwards: list[str]) -> bool:
    verb, *rest = verb_onwards
    if not rest or rest[0] in _NOT_AN_OBJECT or rest[0][0].isdigit() or rest[0].endswith("ly"):
        return False
    return verb not in english.INTRANSITIVE and english.TIMES.isdisjoint(rest[:2])


def _noun_phrase(words: list[str], move: Move | None) -> tuple[list[str], Move | None]:
    """Peel articles, frames and words of change from the front, and comments from the back."""
    start, priced = 0, False
    while start < len(words) - 1:
        word, after = words[start], words[start + 1]
        if (word in english.CHANGE_NOUNS and after in ("in", "of", "to")) or word in english.ABSENCE_NOUNS:
            rest = words[start + 1 :]
            if word in english.ABSENCE_NOUNS and (after != "of" or _AMOUNT_MARK in rest[:3]):
                break
            if move not in (None, "up"):  # "slower growth in sales" is not a fall in sales
                break
            move = english.CHANGE_NOUNS.get(word, "down")
        elif word in english.CHANGE_NOUNS and after == "or":  # "an increase or decrease in"
            move, start = "changed", start + 2
        elif word in english.PRICE_ADJECTIVES:
            move, priced = english.PRICE_ADJECTIVES[word], True
        elif word in english.CHANGE_ADJECTIVES and singular(after) not in english.NAMED_BY_HEIGHT:
            if after == "or":
                move, start = "changed", start + 2
            elif after not in ("dose", "doses"):
                move = move or english.CHANGE_ADJECTIVES[word]  # in "high costs fell" the verb has the last word
        elif not (
            word in _SKIPPED
            or (word in english.FRAMES and after == "of")
            or (word in english.FRAMES_WITH and after == "with")
            or word in english.COUNTS
            or word.replace(",", "").isdecimal()
        ):
            break
        start += 1
    words = _named_part(words[start:])
    end = next((place for place, word in enumerate(words) if word in english.PREPOSITIONS), len(words))
    if end > 1 and words[end - 1] in english.CHANGE_NOUNS and move in (None, "up"):
        if (words[end - 2], singular(words[end - 1])) not in english.NOT_CHANGES:
            if words[end : end + 1] == ["in"] and words[end - 2] in ("net", "percentage", "dose-dependent"):
                return _noun_phrase(words[end - 1 :], move)
            move = english.CHANGE_NOUNS[words[end - 1]]
            words = words[: end - 1] + words[end:]
    elif end == len(words) > 1 and words[-1] in english.TRAILING_FRAMES and _is_substance(words[-2]):
        words = words[:-1]
    return _trimmed([*words, "price"] if priced else words), move


def _is_substance(word: str) -> bool:
    """Tells "clonidine therapy", which is clonidine, from "speech therapy", which is not speech."""
    return word.isupper() or (len(word) > 6 and word.endswith(english.SUBSTANCE_ENDINGS))


def _named_part(words: list[str]) -> list[str]:
    """Cut at the first comment, date, amount or study population."""
    for place in range(1, len(words)):
        word = words[place]
        if word in english.COMMENTS or (word == "related" and words[place + 1 : place + 2] == ["to"]):
            if word == "," and place == 1 and words[0].endswith(("al", "ive", "er", "ic")):
                continue  # between adjectives
            return words[:place]
        if word in english.PREPOSITIONS:
            governed = []
            for following in words[place + 1 : place + 7]:
                if following in english.PREPOSITIONS or following in english.COMMENTS:
                    break
                governed.append(following)
            if _is_circumstance(word, governed):
                return words[:place]
    return words


def _is_circumstance(preposition: str, governed: list[str]) -> bool:
    content = [word for word in governed if word not in _SKIPPED]
    if not content:
        return True
    if preposition == "per":
        return False
    last = content[-1]
    if last in english.TIMES or _YEAR.fullmatch(last) or (last.isdecimal() and not english.TIMES.isdisjoint(content)):
        return True
    return preposition in ("in", "among", "for") and last in english.POPULATIONS


def _trimmed(words: list[str]) -> list[str]:
    kept = []
    for place, word in enumerate(words):
        if word in english.DETERMINERS or word in (_AMOUNT_MARK, ",") or _YEAR.fullmatch(word):
            continue
        # A price is always the market's and always per unit: "market price per gallon of fuel" is "price of fuel".
        if word == "market" and words[place + 1 : place + 2] in (["price"], ["prices"]) and len(words) > place + 2:
            continue
        if kept and kept[-1] in ("price", "prices") and "per" in (word, words[place - 1]):
            continue
        kept.append(word)
    while kept and kept[-1] in _DANGLING:
        kept.pop()
    return kept
