"""The concept in a noun phrase: articles, frames and words of change come off the front, and comments off the back."""

import re
from functools import lru_cache
from itertools import dropwhile

from causemine.graph import words as english
from causemine.graph.names import singular
from causemine.graph.words import AMOUNT, Move

Reading = tuple[list[str], Move | None]

_YEAR = re.compile(r"(?:fy|FY)?(?:19|20)\d\d|Q[1-4]")
_ADJECTIVE = re.compile(r".{2,}(?:al|ive|[^e]ed|(?<!m)ent|ant|[ai]ble|ic|ous|ful|ary|-term)")
_OPPOSITE: dict[Move, Move] = {"up": "down", "down": "up", "better": "worse", "worse": "better", "changed": "changed"}
_PRICES = ("price", "prices")


def read_noun_phrase(words: list[str], move: Move | None) -> Reading:
    """`move` is the verb's, if there is one: in "high costs fell" it has the last word."""
    words, move = _without_front(words, move)
    words = named_part(words)
    end = next((place for place, word in enumerate(words) if word in english.PREPOSITIONS), len(words))
    if end > 1 and move in (None, "up") and _is_trailing_change(words[end - 2], words[end - 1]):
        move, words = english.CHANGE_NOUNS[words[end - 1]], words[: end - 1] + words[end:]
    elif end == len(words) > 1 and words[-1] in english.TRAILING_FRAMES and _is_substance(words[-2]):
        words = words[:-1]
    return trimmed(words), move


def _without_front(words: list[str], move: Move | None) -> Reading:
    start = 0
    padded = [*words, "", ""]
    while start < len(words):
        word, after, third = padded[start : start + 3]
        if word in english.CHANGE_NOUNS or word in english.CHANGE_ADJECTIVES:
            if after == "or" and (third in english.CHANGE_NOUNS or third in english.CHANGE_ADJECTIVES):
                move, start = "changed", start + 3  # "an increase or decrease in"
                continue
            if next(dropwhile(english.SKIPPED.__contains__, padded[start + 1 : start + 9]), "") in english.COMPARISONS:
                return [], None  # "a decrease of 4% compared to 2019", but in what?
        if not after:
            break
        if word in english.CHANGE_NOUNS and after in ("in", "of", "to"):
            if move not in (None, "up"):  # "slower growth in sales" is not a fall in sales
                break
            move = english.CHANGE_NOUNS[word]
        elif word in english.ABSENCE_NOUNS and after == "of" and third != AMOUNT:
            if move not in (None, "up"):
                break
            move = "down"
        elif word in ("more", "less") and (after in english.CHANGE_ADJECTIVES or after in english.PRICE_ADJECTIVES):
            if word == "less" and not move:
                rest, inner = _without_front(words[start + 1 : start + 40], None)
                return rest, inner and _OPPOSITE[inner]
        elif word in english.PRICE_ADJECTIVES:  # cheaper fuel is not less fuel
            return ["price", "of", *words[start + 1 :]], english.PRICE_ADJECTIVES[word]
        elif word in english.CHANGE_ADJECTIVES and singular(after) not in english.NAMED_BY_HEIGHT:
            said = english.CHANGE_ADJECTIVES[word]
            if singular(after) == "dose" and said == "down":  # "the lower dose helped" is not a withdrawal
                move = move or (None if word == "low" else "changed")
            elif after != "than" or third == "expected":  # "more than 600 people" is only a count
                move = move or said
            if after == "than":
                start += 1 + (third == "expected")
        elif _is_frame(word, after):
            move = None if move in ("better", "worse") else move  # "the unfavourable impact of X" is X's doing
            start += 1
        elif not (word in english.SKIPPED or word.replace(",", "").isdecimal() or _only_describes(words, start)):
            break
        start += 1
    return words[start:], move


def _is_frame(word: str, after: str) -> bool:
    if after == "with":
        return word in english.FRAMES_WITH
    return word in english.FRAMES and (after == "of" or (after == "from" and word.startswith(("impact", "benefit"))))


def _only_describes(words: list[str], start: int) -> bool:
    """The adjectives in "a dose-related increase in X" and "long-term use of X", but not in "sedative effects of X"."""
    place = start
    while place < min(start + 3, len(words) - 2) and _is_adjective(words[place]):
        place += 1
        word, after = words[place], words[place + 1]
        if word in english.CHANGE_NOUNS and after == "in" and word != "growth":
            return True
        if _is_frame(word, after) and word in english.DESCRIBED_FRAMES:
            return True
    return False


@lru_cache(maxsize=1 << 16)
def _is_adjective(word: str) -> bool:
    return word in english.PLAIN_ADJECTIVES or bool(_ADJECTIVE.fullmatch(word))


def _is_trailing_change(before: str, word: str) -> bool:
    """True of "price rises"; false of "economic growth" and "climate change", which are names."""
    return (
        word in english.CHANGE_NOUNS
        and (before, singular(word)) not in english.NOT_CHANGES
        and not word.startswith("movement")
        and not _is_adjective(before)
    )


def _is_substance(word: str) -> bool:
    """Tells "clonidine therapy", which is clonidine, from "speech therapy", which is not speech."""
    return word.isupper() or (len(word) > 6 and word.endswith(english.SUBSTANCE_ENDINGS))


def named_part(words: list[str]) -> list[str]:
    """Cut at the first comment, date, amount or study population."""
    for place in range(1, len(words)):
        word = words[place]
        if word == "," and place == 1 and (_is_adjective(words[0]) or words[3:4] == ["and"]):
            continue  # "selling, general and administrative costs"
        after = words[place + 1] if place + 1 < len(words) else ""
        if word in english.COMMENTS and english.COMMENT_PREPOSITIONS.get(word, after) == after:
            if word == "before" and after in ("tax", "taxes", "income", "interest"):  # another measure, not a time
                continue
            return words[:place]
        if word in english.PREPOSITIONS and _is_circumstance(word, words[place + 1 : place + 10]):
            return words[:place]
    return words


def _is_circumstance(preposition: str, following: list[str]) -> bool:
    content = []
    for word in following:
        if word in english.PREPOSITIONS or word in english.COMMENTS:
            break
        if word not in english.SKIPPED:
            content.append(word)
    if not content:
        return True
    if preposition == "per":
        return False
    last = content[-1]
    if last in english.TIMES or _YEAR.fullmatch(last) or (last.isdecimal() and not english.TIMES.isdisjoint(content)):
        return True
    return preposition in ("in", "among", "for") and last in english.POPULATIONS


def trimmed(words: list[str]) -> list[str]:
    kept: list[str] = []
    for place, word in enumerate(words):
        if word in english.DETERMINERS or word in (AMOUNT, ",", ";", ":") or _YEAR.fullmatch(word):
            continue
        # A price is the market's and is per unit: "market price per gallon of fuel" is "price of fuel".
        if word == "market" and not kept and len(words) > place + 2 and words[place + 1] in _PRICES:
            continue
        if kept and kept[-1] in _PRICES and "per" in (word, words[place - 1]) and "of" in words[place:]:
            continue
        kept.append(word)
    while kept and kept[-1] in english.FUNCTION_WORDS:
        kept.pop()
    return kept
